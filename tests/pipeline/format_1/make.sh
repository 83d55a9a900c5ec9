#!/bin/sh
# Makes case.tar.xz: a small finished case of format 1, with its git history, DVC's cache and a remote.
# Run it in an empty folder, with the `tag` and `dvc` of commit d83d663 on PATH. The mail is made up.
set -eu
mkdir -p case/mail case/more
for n in $(seq 0 59); do
  [ "$n" -lt 50 ] && folder=mail || folder=more
  printf 'From: p%s@firm.example\nTo: p%s@firm.example\nSubject: item%s\nDate: %s\n\nAbout topic%s.\n' \
    $((n % 20)) $(((n * 7 + n / 20 + 1) % 20)) "$n" "Mon, 1 Jan 2024 10:$((n % 50 + 10)):00 +0000" $((n % 5)) \
    > "case/$folder/$n.eml"
done
# Format 1 took the stub for the body, so this mail's words, and with them its id, change in format 2.
printf '%s\n' 'From: p1@firm.example' 'To: p2@firm.example' 'Subject: stub' 'Date: Tue, 2 Jan 2024 09:00:00 +0000' \
  'Content-Type: multipart/alternative; boundary=b' '' '--b' 'Content-Type: text/plain' '' \
  'This message is in HTML format.' '--b' 'Content-Type: text/html' '' \
  '<p>The real words are about the barge, and about who is to buy it back before the end of June.</p>' '--b--' \
  > case/more/stub.eml
printf 'person,label\np1@firm.example,1\np2@firm.example,1\n' > labels.csv
tag init case --source case/mail --source case/more --labels labels.csv --domain firm.example \
  --set embed.model=hashed --set detector=similar --set evaluate.seeds=2 --set calibrate.epsilon_fp=0.2
cd case
sed -i.old '1a # a note of my own' params.yaml && rm params.yaml.old
echo 'p18@firm.example,p19@firm.example,merge' >> merges.csv
dvc remote add -d team ../remote
dvc repro graph
tag label p3@firm.example subject --reason 'read the dossier'
dvc repro
git add -A
git -c user.name=Test -c user.email=test@example.com commit -qm Run
dvc push --run-cache
rm -r stages tag_case tag_core .tag/python .git/hooks .git/logs .dvc/tmp
cd ..
tar --owner=0 --group=0 --numeric-owner -cJf case.tar.xz case remote

import json
import shutil

import pyarrow.parquet as pq


def stored_in(remote):
    return [file for file in remote.rglob("*") if file.is_file()]


def has_text(remote):
    tables = [file for file in stored_in(remote) if file.read_bytes()[:4] == b"PAR1"]
    return any("text" in pq.read_schema(file).names for file in tables)


def test_a_colleague_embeds_nothing_and_the_remote_gets_no_text(finished, case_in, tmp_path, tiny_bert):
    ours, model, remote = finished, tiny_bert(tmp_path / "tiny"), tmp_path / "remote"
    ours.run("dvc", "remote", "add", "-d", "team", remote)
    ours.commit()
    ours.run("dvc", "push", "--run-cache")
    ours.init("--set", f"embed.model={model}")
    assert ours.repro() == ["encoder", "embed", "pretrain", "train", "calibrate", "report", "evaluate"]
    changes = json.loads(ours.run("dvc", "metrics", "diff", "--json"))
    assert changes["metrics/case.json"]["encoder"] == {"old": "hashed", "new": "tiny"}
    assert "embed_seconds" in changes["metrics/case.encoder.json"]
    ours.run("dvc", "push", "--run-cache")

    stored = stored_in(remote)
    tables = [pq.read_table(file) for file in stored if "runs" not in file.parts]
    # The mail's vectors from two encoders, one empty table for attachments, and the time that each took.
    assert (
        sorted(table.column_names for table in tables) == [["key", "vector", "cut"]] * 3 + [["seconds"]] * 3
    )
    assert not [file for file in stored for word in (b"zanzibar", b"@firm") if word in file.read_bytes()]

    theirs = case_in("theirs")
    ours.run("git", "clone", "-q", ours.folder, theirs.folder)
    shutil.copytree(ours.folder / "mail", theirs.folder / "mail")
    theirs.init()
    assert "embed" not in theirs.repro("--pull", "embed")
    theirs.init("--set", f"embed.model={model}")
    assert "embed" not in theirs.repro("--pull", "embed")
    assert len({(case.folder / "data/case/embeddings.parquet").read_bytes() for case in (ours, theirs)}) == 1

    theirs.add_mail()
    theirs.repro("embed")
    assert "Embedded 1 new texts and reused 600" in theirs.output

    tiny_bert(model, seed=1)  # new weights under the old name
    theirs.repro("embed")
    assert "Embedded 601 new texts" in theirs.output
    assert (model / "model.safetensors").is_file()


def test_text_is_pushed_only_while_the_user_opts_in(finished, tmp_path):
    case, remote = finished, tmp_path / "remote"
    case.run("dvc", "remote", "add", "-d", "team", remote)
    case.init("--set=share_text=true")
    case.repro("parse")
    case.run("dvc", "push", "parse")
    assert has_text(remote)
    shutil.rmtree(remote)

    case.edit("params.yaml", "share_text: true", "share_text: false")
    for arguments in ([], ["-r", "team", "parse"], ["read@mail"], ["reports/case"]):
        assert "share_text is now false" in case.run("dvc", "push", *arguments, ok=False)
    case.repro("parse")
    case.run("dvc", "push")
    assert stored_in(remote) and not has_text(remote)

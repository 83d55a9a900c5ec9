"""The synthetic company sample: the firm's mailboxes as a maildir archive."""

import gzip
import io
import tarfile
from collections import Counter
from collections.abc import Iterator
from email.utils import format_datetime
from pathlib import Path
from random import Random

from tag_core.base.store import replacing
from tag_core.samples import company_topics as topics
from tag_core.samples.company_mail import Mail, invent_mail
from tag_core.samples.firm import DOMAIN, Employee, invent_firm
from tag_core.samples.wording import filled

_FEED = f"Order Reports <no-reply@{DOMAIN}>"


def write_company(path: Path, seed: int) -> list[tuple[str, str]]:
    """Write the archive, and return each subject's address and name."""
    random = Random(seed)
    firm = invent_firm(random)
    with (
        replacing(path) as scratch,
        scratch.open("wb") as file,
        gzip.GzipFile("", "wb", 6, file, mtime=0) as packed,
        tarfile.open(fileobj=packed, mode="w", format=tarfile.USTAR_FORMAT) as archive,
    ):
        for name, content in sorted(_files(invent_mail(firm, random), random)):
            member = tarfile.TarInfo(name)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    return [(subject.address, subject.name) for subject in firm.subjects]


def _files(mails: list[Mail], random: Random) -> Iterator[tuple[str, bytes]]:
    """A copy in each collected mailbox that saw the mail, or else one in the server's journal."""
    filed: Counter[str] = Counter()
    for mail in mails:
        content = _rfc822(mail, random)
        parties = [(mail.sender, "sent"), *((person, "inbox") for person in mail.to + mail.cc)]
        folders = [f"{p.address.partition('@')[0]}/{box}" for p, box in parties if p and p.has_mailbox]
        for folder in folders or ["journal"]:
            filed[folder] += 1
            copy = f"Message-ID: <{random.getrandbits(64):016x}@{DOMAIN}>\n{content}"
            yield f"maildir/{folder}/{filed[folder]}.", copy.encode()


def _rfc822(mail: Mail, random: Random) -> str:
    def mailbox(person: Employee) -> str:
        address = person.alias if person.has_alias and random.random() < 0.25 else person.address
        return f"{person.name} <{address}>"

    headers = {
        "Date": format_datetime(mail.date),
        "From": mailbox(mail.sender) if mail.sender else _FEED,
        "To": ",\n\t".join(map(mailbox, mail.to)),
        "Cc": ",\n\t".join(map(mailbox, mail.cc)),
        "Subject": mail.subject,
        "Auto-Submitted": "" if mail.sender else "auto-generated",
    }
    return "".join(f"{name}: {value}\n" for name, value in headers.items() if value) + _content(mail)


def _content(mail: Mail) -> str:
    """The MIME headers and the body, with an attachment where the subject calls for one."""
    body = f"Content-Type: text/plain; charset=us-ascii\n\n{_body(mail)}\n"
    found = [file for ending, file in topics.ATTACHMENTS.items() if mail.subject.endswith(ending)]
    if mail.earlier or not found:
        return body
    name, kind, pattern = found[0]
    text = filled(pattern, topics.WORDS | {"subject": mail.subject}, Random(mail.date.isoformat()))
    file = f'Content-Type: {kind}\nContent-Disposition: attachment; filename="{name}"\n\n{text}\n'
    return f"Content-Type: multipart/mixed; boundary=part\n\n--part\n{body}--part\n{file}--part--\n"


def _body(mail: Mail) -> str:
    earlier = mail.earlier
    if not earlier or not earlier.sender:
        return mail.text
    return (
        f"{mail.text}\n\n-----Original Message-----\nFrom: {earlier.sender.name}\n"
        f"Sent: {format_datetime(earlier.date)}\nTo: {'; '.join(person.name for person in earlier.to)}\n"
        f"Subject: {earlier.subject}\n\n{_body(earlier)}"
    )

"""How long one more mailbox takes to reach the report."""

import re
import tarfile
from io import BytesIO
from itertools import islice
from pathlib import Path

from benchmarks.timed import Cost, run, timed_repro
from tag_core.base.store import read_json
from tag_core.parse.settings import ParseSettings
from tag_core.read.reader import RawMail
from tag_core.read.walk import walk

SHARE = 0.01


def more_mail_costs(case: Path, source: Path) -> dict[str, Cost]:
    """The mailbox is the start of the source under other subject lines, so all of its texts are new."""
    count = round(SHARE * read_json(case / "data/case/intake.json")["read"])
    mails = (item for item in walk(source, ParseSettings()) if isinstance(item, RawMail))
    mailbox = case.with_name("more.tar.gz")
    with tarfile.open(mailbox, "w:gz") as archive:
        for mail in islice(mails, count):
            data = re.sub(rb"(?m)^Subject:", b"Subject: Once more", mail.data, count=1)
            member = tarfile.TarInfo(mail.path)
            member.size = len(data)
            archive.addfile(member, BytesIO(data))
    run(Path(), "tag", "init", case, "--source", mailbox)
    return timed_repro(case, "report@case")

"""Files that hold others: archives, and attached mail."""

from itertools import islice

from tag_core.extract.extraction import MAX_MEMBERS, Extraction, Job, Member
from tag_core.extract.formats.texts import plain
from tag_core.extract.schema import Problem
from tag_core.parse.settings import ParseSettings
from tag_core.read.archives.unpack import DAMAGE, ENCRYPTED, Allowance, contents, in_memory
from tag_core.read.attached_mail import as_forwarded
from tag_core.read.formats.mime import mbox
from tag_core.read.formats.mime.mail import read_attached
from tag_core.read.reader import Attachment, RawMail, Skipped, SourceFile


def archive(job: Job, kind: str) -> Extraction:
    result, left_out = Extraction(), []
    members = contents(in_memory(job.content), Allowance(job.settings.max_file_mb << 20)) or ()
    try:
        for inner in islice(members, MAX_MEMBERS + 1):
            if isinstance(inner, Skipped):
                left_out.append(inner)
            elif isinstance(inner, SourceFile):
                try:
                    result.members.append(Member(inner.path or "content", inner.stream.read()))
                except DAMAGE:
                    left_out.append(Skipped(inner.path or "content", "damaged"))
    except DAMAGE:
        left_out.append(Skipped("the rest", "damaged"))
    if left_out:
        locked = any(item.reason == ENCRYPTED for item in left_out)
        whole = Problem.ENCRYPTED if locked else Problem.DAMAGED
        result.problem = Problem.PARTLY_UNPACKED if result.members else whole
        result.detail = "; ".join(f"{item.path} ({item.reason.partition(':')[0]})" for item in left_out)
    return result


def mail(job: Job, kind: str) -> Extraction:
    declared = "application/vnd.ms-outlook" if kind == "msg" else "message/rfc822"
    if not (parsed := read_attached(Attachment("", declared, job.content))):
        return Extraction(problem=Problem.DAMAGED) if kind == "msg" else plain(job, kind)
    return Extraction(
        as_forwarded(parsed), [Member(file.name, file.content, file.type) for file in parsed.attachments]
    )


def mailbox(job: Job, kind: str) -> Extraction:
    items = mbox.read(in_memory(job.content), ParseSettings(max_message_mb=job.settings.max_file_mb))
    mails = [item.data for item in items if isinstance(item, RawMail)]
    return Extraction(members=[Member(f"{number}.eml", data) for number, data in enumerate(mails, 1)])

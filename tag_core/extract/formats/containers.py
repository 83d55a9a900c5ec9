"""Files that hold others: archives, and attached mail."""

from tag_core.extract.extraction import Extraction, Job, Member
from tag_core.extract.formats.texts import plain
from tag_core.extract.schema import Problem
from tag_core.parse.settings import ParseSettings
from tag_core.read.archives.unpack import ENCRYPTED, Allowance, ExpansionError, contents, in_memory
from tag_core.read.formats.mime import mbox
from tag_core.read.formats.mime.mail import read_attached
from tag_core.read.reader import Attachment, Copy, RawMail, Skipped, SourceFile

MAX_MEMBERS = 20_000  # directly inside one file


def archive(job: Job, kind: str) -> Extraction:
    result, left_out = Extraction(), []
    for inner in contents(in_memory(job.content), Allowance(job.settings.max_file_mb << 20)) or ():
        if isinstance(inner, Skipped):
            left_out.append(inner)
        elif isinstance(inner, SourceFile):
            try:
                result.members.append(Member(inner.path or "content", inner.stream.read()))
            except ExpansionError:
                raise
            except Exception as error:
                left_out.append(Skipped(inner.path, "damaged", str(error)))
        if len(result.members) + len(left_out) > MAX_MEMBERS:
            return Extraction(problem=Problem.UNPACKS_TOO_FAR, detail=f"it holds over {MAX_MEMBERS:,} files")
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
        _as_text(parsed), [Member(file.name, file.content, file.type) for file in parsed.attachments]
    )


def mailbox(job: Job, kind: str) -> Extraction:
    items = mbox.read(in_memory(job.content), ParseSettings(max_message_mb=job.settings.max_file_mb))
    mails = [item.data for item in items if isinstance(item, RawMail)]
    return Extraction(members=[Member(f"{number}.eml", data) for number, data in enumerate(mails, 1)])


def _as_text(mail: Copy) -> str:
    fields = {
        "From": mail.from_header or mail.sender,
        "To": mail.to_header or ", ".join(mail.to),
        "Cc": mail.cc_header or ", ".join(mail.cc),
        "Bcc": ", ".join(mail.bcc),
        "Date": mail.date and mail.date.isoformat(" "),
        "Subject": mail.subject,
    }
    head = "\n".join(f"{name}: {value}" for name, value in fields.items() if value)
    return "\n\n".join([head, mail.text, mail.quoted])

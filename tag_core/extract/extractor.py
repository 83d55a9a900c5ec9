"""The text of one file and the files directly inside it, or the reason why there are none."""

import re
from collections.abc import Callable

from tag_core.base.errors import DiskFull
from tag_core.base.guarded import Crashed, Limits, OutOfMemory, Stopped, TooSlow, guarded
from tag_core.extract.extraction import MAX_MEMBERS, Extraction, Job
from tag_core.extract.formats import containers, office, pdf, scans, texts
from tag_core.extract.kinds import kind_of
from tag_core.extract.schema import Problem
from tag_core.extract.settings import ExtractSettings
from tag_core.read.archives.unpack import ExpansionError

EXTRACTORS: dict[str, Callable[[Job, str], Extraction]] = {
    **dict.fromkeys(["doc", "docx", "xls", "xlsx", "xlsb", "ppt", "pptx"], office.office),
    **dict.fromkeys(["odt", "ods", "odp", "odg"], office.open_document),
    **dict.fromkeys(["zip", "tar", "gz", "bz2", "xz"], containers.archive),
    **dict.fromkeys(["mail", "msg"], containers.mail),
    "mbox": containers.mailbox,
    "pdf": pdf.pdf,
    "image": scans.image,
    "rtf": texts.rtf,
    "html": texts.html,
    "text": texts.plain,
}
_ENCRYPTED = ("encrypted office", "pgp")
_STOPPED = {TooSlow: Problem.TOO_SLOW, OutOfMemory: Problem.OUT_OF_MEMORY, Crashed: Problem.CRASHED}
_UNPRINTABLE = re.compile(r"[\0-\x08\x0e-\x1f\x7f\ud800-\udfff]")
_DETAIL = 500  # characters


def extract_safely(content: bytes, settings: ExtractSettings) -> Extraction:
    """As `extract`, in a process whose time and memory are limited."""
    if len(content) > settings.max_file_mb << 20:
        return Extraction(problem=Problem.TOO_LARGE)
    try:
        return guarded(Limits(settings.max_seconds, settings.max_memory_mb), extract, content, settings)
    except Stopped as stop:
        return Extraction(problem=_STOPPED[type(stop)], detail=str(stop))


def extract(content: bytes, settings: ExtractSettings) -> Extraction:
    kind = ""
    try:
        kind = kind_of(content)
        if kind in EXTRACTORS:
            result = EXTRACTORS[kind](Job(content, settings), kind)
        else:
            result = Extraction(problem=Problem.ENCRYPTED if kind in _ENCRYPTED else Problem.UNKNOWN)
    except (MemoryError, Stopped, DiskFull, ImportError):  # none of these shows that the file is damaged
        raise
    except ExpansionError:
        result = Extraction(problem=Problem.UNPACKS_TOO_FAR)
    except Exception as error:  # each library has errors of its own
        result = Extraction(problem=Problem.DAMAGED, detail=str(error) or type(error).__name__)
    if len(result.members) > MAX_MEMBERS:
        result = Extraction(result.text, problem=Problem.TOO_MANY_FILES)
    elif sum(len(member.content) for member in result.members) > settings.max_file_mb << 20:
        result = Extraction(result.text, problem=Problem.UNPACKS_TOO_FAR)
    elif len(result.text) > settings.max_characters:
        result.problem = Problem.TOO_LONG
    result.kind = kind
    result.text = without_controls(result.text[: settings.max_characters])
    result.detail = without_controls(result.detail[:_DETAIL])
    if not (result.text or result.members or result.problem):
        result.problem = Problem.EMPTY
    return result


def without_controls(text: str) -> str:
    """With one kind of line end, and no control characters."""
    text = text.replace("\r\n", "\n").replace("\r", "\n").replace("\v", "\n").replace("\f", "\n")
    return _UNPRINTABLE.sub(" ", text).strip()

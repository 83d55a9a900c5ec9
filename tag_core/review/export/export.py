"""Writing a matter's export, which appears whole or not at all."""

import hashlib
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from tag_core.base.errors import TagError
from tag_core.base.store import scratch_folder
from tag_core.base.wording import counted, tidy_body, visible
from tag_core.review.export.files import Produced, Sources, write_files
from tag_core.review.export.privilege import withheld
from tag_core.review.export.tables import write_logs, write_produced, write_withheld
from tag_core.review.recall import certify
from tag_core.review.review import Review


@dataclass(frozen=True)
class Exported:
    folder: Path
    produced: int
    withheld: int
    repeating: int  # of the withheld, those that only repeat privileged mail
    without_original: int
    missing_attachments: int
    lost: int  # marked messages that are no longer in the mail

    @property
    def warnings(self) -> list[str]:
        lines = [
            (self.repeating, "Of the withheld, those that only repeat privileged mail"),
            (self.without_original, "Given as text, for lack of an original (messages.csv says why)"),
            (self.missing_attachments, "Attachments whose content is not in the mail (see attachments.csv)"),
            (self.lost, "Marked messages that are no longer in the mail"),
        ]
        return [f"{words}: {count:,}." for count, words in lines if count]

    @property
    def summary(self) -> str:
        done = (
            f"Exported {counted(self.produced, 'message')} to {self.folder}, and withheld {self.withheld:,}."
        )
        return "\n".join([done, *self.warnings])


def export(review: Review, folder: Path, sources: Sources, keep_from_git: bool = False) -> Exported:
    """Write every hot and relevant message that is not withheld to `folder`, which must be new or empty."""
    try:
        target = folder.resolve()
        if target.exists() and (not target.is_dir() or any(target.iterdir())):
            raise TagError(f"{folder} already exists, and an export overwrites nothing: name a new folder")
        if not review.chronology():
            raise TagError(f"nothing in the matter {review.name!r} is marked hot or relevant yet")
        target.parent.mkdir(parents=True, exist_ok=True)
        with scratch_folder(target.parent) as scratch:
            (whole := scratch / "export").mkdir(0o700)
            exported = _write(review.frozen(), whole, sources, folder)
            if keep_from_git:
                (whole / ".gitignore").write_text("*\n")
            whole.rename(target)  # this fails if something was put there meanwhile
    except OSError as error:
        raise TagError(f"{folder} cannot be written ({error.strerror}): nothing was exported") from None
    return exported


def _write(review: Review, folder: Path, sources: Sources, name: Path) -> Exported:
    marks, relevant = review.marks, [row for row, _ in review.chronology()]
    held = withheld(
        review, [row for row, mark in marks.items() if mark.relevant or mark.privileged or mark.notes]
    )
    listed = {row: why for row, why in held.items() if marks[row].relevant or marks[row].privileged}
    rows = [row for row in relevant if row not in held]
    digits = max(len(str(len(rows))), 4)
    produced = [
        Produced(f"M{number:0{digits}}", message)
        for number, message in enumerate(review.collection.index.fetch(rows), 1)
    ]
    write_files(folder, produced, sources)
    entries = [(item, marks[row]) for item, row in zip(produced, rows, strict=True)]
    write_produced(folder, entries)
    write_withheld(folder, review, listed)
    write_logs(folder, review, set(held))
    exported = Exported(
        name,
        len(produced),
        len(listed),
        sum(why.startswith("repeats") for why in listed.values()),
        sum(bool(item.problem) for item in produced),
        sum(len(item.message.attachments) - len(item.attached) for item in produced),
        review.progress().lost,
    )
    statement = certify(review).statement
    (folder / "recall.txt").write_text(statement + "\n", encoding="utf-8")
    page = _chronology(matter=review.matter, entries=entries, statement=statement, exported=exported)
    (folder / "chronology.html").write_text(visible(page), encoding="utf-8", errors="replace")
    _write_sums(folder)
    return exported


def _chronology(**values: object) -> str:
    templates = Environment(
        loader=FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
    )
    templates.filters.update(counted=counted, tidy_body=tidy_body)
    return templates.get_template("chronology.html").render(values, now=datetime.now(UTC))


def _write_sums(folder: Path) -> None:
    """In the form that `sha256sum -c` checks."""
    lines = [
        f"{hashlib.sha256(path.read_bytes()).hexdigest()}  {path.relative_to(folder).as_posix()}\n"
        for path in sorted(folder.rglob("*"))
        if path.is_file()
    ]
    (folder / "SHA256SUMS").write_text("".join(lines), encoding="utf-8")

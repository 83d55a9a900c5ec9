"""Hash one source, so that it is read again only when its mail has changed."""

from tag_case.migrations.message_ids import keep_former_ids
from tag_case.runtime.running import printable
from tag_case.runtime.workspace import LOCAL, case_folder
from tag_case.sources.privacy import keep_dvc_databases_inside
from tag_case.sources.scan import Scan


def main(name: str) -> None:
    # After a case was moved, the DVC that is running still has its database in the old place.
    is_private = not (LOCAL / "python").exists() or keep_dvc_databases_inside(case_folder())
    if (scan := Scan(name)).run(dvc_may_look=is_private):
        keep_former_ids(scan.dataset, name)
    else:
        print(printable(f"The source {scan.source} is missing or empty, so the mail read earlier is used."))

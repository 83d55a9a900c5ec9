"""Import and search beside notmuch, on the same folder of mail."""

import subprocess
import time
from functools import partial
from pathlib import Path

from benchmarks.search.clock import cpu_seconds, print_row
from benchmarks.search.queries import first_page
from benchmarks.timed import run
from tag_core.search.index import MailIndex

QUERIES = ["raptor", "gas AND price", "the", '"off the books"', "hedg*"]  # both programs take these


def compare_with_notmuch(folder: Path, maildir: Path) -> None:
    (folder / "notmuch").mkdir(parents=True)
    config, case = folder / "notmuch.ini", folder / "case"
    config.write_text(f"[database]\npath={folder / 'notmuch'}\nmail_root={maildir}\n")

    def notmuch(*arguments: str) -> None:
        subprocess.run(["notmuch", f"--config={config}", *arguments], check=True, capture_output=True)

    def notmuch_page(query: str) -> None:
        notmuch("count", query)
        notmuch("search", "--limit=20", query)

    run(folder, "tag", "init", case, f"--source={maildir}")
    files = sum(path.is_file() for path in maildir.rglob("*"))
    print(f"{files:,} files\n\n| Import | CPU seconds | Clock seconds |\n|---|---|---|")
    imports = {"TAG": partial(run, case, "dvc", "repro", "index@case"), "notmuch": partial(notmuch, "new")}
    for name, work in imports.items():
        start = time.perf_counter()
        print_row(name, f"{cpu_seconds(work):.1f}", f"{time.perf_counter() - start:.1f}")
    index = MailIndex(case / "data/case/index")
    print("\n| Query | TAG, open index, ms | `tag search`, ms | notmuch, ms |\n|---|---|---|---|")
    for query in QUERIES:
        works: list[partial] = [partial(first_page, index, query), partial(run, case, "tag", "search", query)]
        print_row(f"`{query}`", *(cpu_seconds(work, 3) for work in (*works, partial(notmuch_page, query))))

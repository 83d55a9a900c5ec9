"""Search and import beside their peers, in CPU seconds: python -m benchmarks.search PART ..."""

import argparse
from pathlib import Path

from benchmarks.search.engines import compare_engines
from benchmarks.search.notmuch import compare_with_notmuch
from benchmarks.search.queries import time_queries
from tag_case.runtime.running import one_line_errors


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parts = parser.add_subparsers(dest="part", required=True)
    queries = parts.add_parser("queries", help="queries on a case that has its index")
    queries.add_argument("case", type=Path)
    queries.add_argument("queries", nargs="*", metavar="QUERY", help="default: a list that suits Enron")
    engines = parts.add_parser("engines", help="Tantivy beside SQLite FTS5, on an eighth of a case's mail")
    engines.add_argument("case", type=Path)
    notmuch = parts.add_parser("notmuch", help="import and search beside notmuch, which must be installed")
    notmuch.add_argument("folder", type=Path, help="a new folder for the case and for notmuch's database")
    notmuch.add_argument("maildir", type=Path, help="a folder with one file for each mail")
    args = parser.parse_args()
    if args.part == "queries":
        time_queries(args.case, args.queries)
    elif args.part == "engines":
        compare_engines(args.case / "data/case/messages.parquet")
    else:
        compare_with_notmuch(args.folder.resolve(), args.maildir.resolve())


if __name__ == "__main__":
    with one_line_errors():
        main()

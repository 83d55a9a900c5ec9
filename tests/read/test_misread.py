"""Small inputs, most of them modelled on public bug reports, each with the result that it must give."""

import json
from datetime import datetime
from pathlib import Path

from tag_core.base.store import read_table
from tag_core.extract.extract_files import extract_files
from tag_core.extract.schema import DOCUMENTS_FILE
from tag_core.extract.settings import ExtractSettings
from tag_core.graph.build import build_network
from tag_core.search.arguments import from_arguments
from tag_core.search.build import build_index
from tag_core.search.index import MailIndex
from tag_core.search.search import Search


def matches(message, wanted):
    fields = {key: wanted[key] for key in ("sender", "to", "cc", "bcc", "subject") if key in wanted}
    if "date" in wanted:
        fields["date"] = datetime.fromisoformat(wanted["date"])
    return (
        all(message[key] == value for key, value in fields.items())
        and all(words in message["text"] for words in wanted.get("text_has", []))
        and not any(words in message["text"] for words in wanted.get("text_lacks", []))
    )


def faults(case: Path, parsed):
    expected = json.loads((case / "expected.json").read_bytes())
    result = parsed(case / expected["source"])
    if len(result.messages) != expected["messages"]:
        yield f"{len(result.messages)} messages"
    folder = result.folder
    network = build_network(*(read_table(folder / f"{name}.parquet") for name in ("messages", "edges")))
    if len(network) != expected.get("people", len(network)):
        yield f"the people are {network.people['person'].to_pylist()}"
    yield from (
        f"no message is {mail}"
        for mail in expected["mails"]
        if not any(matches(m, mail) for m in result.messages)
    )
    if queries := [words for wanted in expected["mails"] for words in wanted.get("search", [])]:
        network.save(folder / "graph")
        extract_files([folder / "sources/a"], folder / DOCUMENTS_FILE, ExtractSettings(), None, 1)
        build_index(folder)
        index = MailIndex(folder / "index")
        yield from (words for words in queries if not Search(index, from_arguments([words])).count())


def test_each_input_gives_what_is_expected(shared, parsed):
    cases = sorted(file.parent for file in (shared / "misread").glob("*/expected.json"))
    assert cases
    assert {case.name: found for case in cases if (found := list(faults(case, parsed)))} == {}

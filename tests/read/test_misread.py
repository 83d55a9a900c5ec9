"""Small inputs, most of them modelled on public bug reports, each with the result that it must give."""

import json
from datetime import datetime
from pathlib import Path

from tag_core.base.decoding import decode
from tag_core.base.store import read_table
from tag_core.graph.build import build_network
from tag_core.read.schema import FILES_FILE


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
    stored = [message[key] for message in result.messages for key in ("subject", "text", "quoted")]
    stored += map(decode, read_table(result.folder / "sources/a" / FILES_FILE)["content"].to_pylist())
    for wanted in expected["mails"]:
        if not any(matches(message, wanted) for message in result.messages):
            yield f"no message is {wanted}"
        yield from (words for words in wanted.get("search", []) if not any(words in text for text in stored))
    if "people" in expected:
        network = build_network(
            *(read_table(result.folder / f"{name}.parquet") for name in ("messages", "edges"))
        )
        if len(network) != expected["people"]:
            yield f"the people are {network.people['person'].to_pylist()}"


def test_each_input_gives_what_is_expected(shared, parsed):
    cases = sorted(file.parent for file in (shared / "misread").glob("*/expected.json"))
    assert cases
    assert {case.name: found for case in cases if (found := list(faults(case, parsed)))} == {}

"""Read one source: every copy of every message in it."""

from tag_case.runtime.params import param
from tag_case.runtime.running import printable
from tag_case.runtime.scheduler import named_cluster
from tag_case.sources.scan import Scan
from tag_core.parse.settings import ParseSettings
from tag_core.read.read_source import read_source

REMARKS_SHOWN = 20


def main(name: str) -> None:
    if (scan := Scan(name)).hand_over_held_mail():
        return
    scan.require_unchanged()
    settings = param(ParseSettings, "parse")
    with named_cluster("the mail") as cluster:
        record = read_source(scan.source, scan.read_mail, settings, cluster, scan.recorded_sha256())
    scan.require_unchanged()
    print(f"{name}: {record['read']:,} read, of which {record['skipped']:,} skipped")
    remarks = record.get("remarks", [])
    for remark in remarks[:REMARKS_SHOWN]:
        print(f"  {printable(remark)}")
    if len(remarks) > REMARKS_SHOWN:
        print(f"  and {len(remarks) - REMARKS_SHOWN:,} more in {scan.read_mail / 'source.json'}")

"""How soon `tag serve` answers: python -m benchmarks.workspace CASE

It works on a copy of the case's small files, so it leaves no mark or label behind.
"""

import argparse
import shutil
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path
from urllib.parse import urlencode, urljoin
from urllib.request import urlopen

import lxml.html
import numpy as np
import psutil

QUERIES = [
    "",
    "raptor",
    "LJM OR raptor OR chewco",
    '"off the books"',
    "california NEAR/5 price",
    "hedg*",
    "the",
]
QUERIES += ["from:skilling", "is:private date:2001-10", "gas -is:bulk", "shred*", "subject:confidential"]
ROUNDS = 40


class Visitor:
    def __init__(self, link: str, server: psutil.Process) -> None:
        self.link, self.server = link, server
        self.times: dict[str, list[tuple[float, float]]] = defaultdict(list)

    def open(self, kind: str, address: str, form: dict[str, str] | None = None) -> lxml.html.HtmlElement:
        """For a form, the time runs until the page that it leads to has arrived."""
        data = urlencode(form).encode() if form else None
        began, used = time.perf_counter(), self._cpu()
        with urlopen(urljoin(self.link, address), data) as response:
            page = response.read()
        self.times[kind].append((time.perf_counter() - began, self._cpu() - used))
        return lxml.html.fromstring(page)

    def wait_until_idle(self) -> None:
        while self.server.cpu_percent(1.5) > 5:
            pass

    def _cpu(self) -> float:
        return sum(self.server.cpu_times()[:2])


def work(visitor: Visitor, queries: list[str]) -> None:
    random = np.random.default_rng(0)
    visitor.open("first page", "search")
    visitor.wait_until_idle()
    for query in queries * 2:
        page = visitor.open("search", "search?" + urlencode({"q": query}))
        for kind, path in [
            ("filter", "//aside//a/@href"),
            ("open a message", "//section[@id='list']//li/a/@href"),
        ]:
            for address in random.permutation(page.xpath(path))[:2]:
                visitor.open(kind, address)
    page = visitor.open("start a matter", "matter", {"name": "benchmark", "query": queries[1]})
    for turn in range(ROUNDS):
        form = dict(page.get_element_by_id("marks").form_values())
        page = visitor.open("mark", "mark", form | {"grade": ["relevant", "irrelevant"][turn % 2]})
    for name in ("queue", "people", "chronology", "recall", "coverage", "network", "guarantee") * 6:
        visitor.open("other pages", f"{name}?matter=benchmark")
    people = []
    for order in ("", "sort=Messages&down=1", "sort=Person", "start=2000", "show=outside", "q=john") * 2:
        people += visitor.open("people", f"people?{order}").xpath("//td[@class='name']/a/@href")
    for address in random.choice(people, ROUNDS):
        visitor.open("dossier", address)
    for turn in range(ROUNDS // 2):
        visitor.wait_until_idle()  # as long as it takes to read one exhibit
        address = visitor.open("people", "people").xpath("//td[@class='name']/a/@href")[0]
        form = dict(visitor.open("dossier", address).find_class("decide")[0].form_values())
        visitor.open("label", "label", form | {"decision": ["subject", "cleared"][turn % 2]})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("case", type=Path)
    parser.add_argument(
        "queries", nargs="*", metavar="QUERY", help="at least two; the default ones suit Enron"
    )
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as copy:
        for file in filter(Path.is_file, args.case.iterdir()):
            shutil.copy(file, copy)
        Path(copy, "data").symlink_to(args.case.resolve() / "data")
        command = [sys.executable, "-m", "tag_case.cli", "serve", "--no-browser", "--case", copy]
        with psutil.Popen(command, stdout=subprocess.PIPE, text=True) as server:
            try:
                visitor = Visitor(server.stdout.readline().strip(), server)
                work(visitor, args.queries or QUERIES)
                memory = server.memory_info().rss
            finally:
                server.kill()
    print("| Request | Count | Median, ms | 95th percentile, ms | The server's CPU at the 95th, ms |")
    print("|---|---|---|---|---|")
    for kind, times in visitor.times.items():
        wall, cpu = 1000 * np.array(times).T
        figures = [len(times), np.median(wall), np.percentile(wall, 95), np.percentile(cpu, 95)]
        print(f"| {kind} | {' | '.join(f'{figure:.0f}' for figure in figures)} |")
    print(f"\nThe server held {memory / 1e9:.1f} GB.")


if __name__ == "__main__":
    main()

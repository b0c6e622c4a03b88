"""Each job beside its peer, as whole processes: `python -m benchmarks.peers [WORK...]`.

Needs nginx, and the `benchmarks` extra.
"""

import argparse
import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from benchmarks.antenna_peer import unchanged_pages
from benchmarks.harness import (
    UNTHROTTLED,
    Side,
    count_items,
    crawl,
    manual,
    measure,
    median,
    program,
    scratch,
    served,
)

FINDING = re.compile(r".+:\d+:\d+: ")


def pages(folder: Path) -> str:
    return f"{count_items(folder):,} pages"


@contextmanager
def site(name: str, folder: Path) -> Iterator[tuple[Side, Side]]:
    with served(manual(name)) as url:
        spider = str(Path(__file__).with_name("peer_spider.py"))
        settings = [f"-s{each}" for each in (*UNTHROTTLED, "TELNETCONSOLE_ENABLED=False")]
        peer = [program("scrapy"), "runspider", spider, f"-aurl={url}", "-LWARNING", *settings]
        yield (
            Side("site", crawl("site", f"url={url}"), pages),
            Side("CrawlSpider with trafilatura", [*peer, "-O", "items.jsonl"], pages),
        )


@contextmanager
def on_disk(folder: Path) -> Iterator[tuple[Side, ...]]:
    def listed(folder: Path) -> str:
        return f"{(folder / 'sitemap.xml').read_text().count('<loc>'):,} pages listed"

    def findings(folder: Path) -> str:
        lines = (folder / "output.txt").read_text().splitlines()
        return f"{sum(bool(FINDING.match(line)) for line in lines):,} findings"

    def links(folder: Path) -> str:
        counts = json.loads((folder / "lychee.json").read_text())
        return f"{counts['errors']:,} errors in {counts['total']:,} links"

    root = str(manual("jdk").resolve())
    flags = ["--offline", "--include-fragments", "--no-progress", "-fjson", "-olychee.json"]
    sitemap = partial(crawl, "sitemap", "url=https://docs.example/", f"root={root}")
    yield (
        Side("sitemap", sitemap(), listed),
        Side("sitemap with a report", sitemap("report=report.html"), listed),
        Side("linkcheck", [program("crawlproj"), "linkcheck", root], findings, (0, 3)),
        Side("lychee", [program("lychee"), *flags, "--root-dir", root, root], links, (0, 2)),
    )


WORKS = {
    "postgresql": partial(site, "postgresql"),
    "python": partial(site, "python"),
    "jdk": on_disk,
    "antenna": unchanged_pages,
}


def compare(work: str, rounds: int) -> None:
    with scratch() as folder, WORKS[work](folder) as sides:
        costs: list[list] = [[] for _ in sides]
        found = [""] * len(sides)
        # In turns, so that a busy moment of the machine hits them alike. The peer is last.
        for _ in range(rounds):
            for place, side in enumerate(sides):
                costs[place].append(measure(side.command, folder, statuses=side.statuses))
                found[place] = side.found(folder)
    peer = median(costs[-1])
    print(work)
    for side, cost, result in zip(sides, map(median, costs), found, strict=True):
        print(
            f"  {side.name}: {cost}; {result}; the peer's CPU over this: {peer.cpu / cost.cpu:.2f}"
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", nargs="*", help=f"any of {', '.join(WORKS)}; by default all")
    parser.add_argument("--rounds", type=int, default=3)
    arguments = parser.parse_args()
    for each in arguments.work or WORKS:
        compare(each, arguments.rounds)

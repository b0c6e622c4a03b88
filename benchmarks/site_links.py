"""`site` without extraction beside `wget -r`, and on generated sites of two sizes."""

import random
from pathlib import Path

from benchmarks.harness import count_items, crawl, manual, measure, median, scratch, served

ROUNDS = 5
SIZES = (10_000, 100_000)


def beside_wget() -> None:
    ours, theirs = [], []
    with served(manual("python")) as url:
        for _ in range(ROUNDS):
            with scratch() as folder:
                ours.append(measure(crawl("site", f"url={url}", "engine=none"), folder))
                # wget exits with 8 because the manual has broken links.
                theirs.append(
                    measure(["wget", "-q", "-r", "-l", "inf", url], folder, statuses=(0, 8))
                )
                pages = count_items(folder), len(list(folder.rglob("*.html")))
    print(f"Python manual, site: {pages[0]} pages, {median(ours)}")
    print(f"Python manual, wget: {pages[1]} pages, {median(theirs)}")
    print(f"  CPU time against wget's: {median(ours).cpu / median(theirs).cpu:.2f}")


def generate(root: Path, pages: int) -> None:
    """A tree with ten children a page, and ten more links from each page to anywhere."""
    chance = random.Random(0)
    words = ["".join(chance.choices("abcdefghijklmnop", k=7)) for _ in range(5000)]

    def path(number: int) -> str:
        return f"/{number % 100}/page-{number}.html" if number else "/index.html"

    for number in range(pages):
        targets = [*range(number * 10 + 1, pages)[:10], *chance.choices(range(pages), k=10)]
        links = "".join(f'<li><a href="{path(each)}">Page {each}</a>' for each in targets)
        text = "".join(f"<p>{' '.join(chance.choices(words, k=60))}.</p>" for _ in range(4))
        file = root / path(number)[1:]
        file.parent.mkdir(exist_ok=True)
        file.write_text(f"<!DOCTYPE html><title>Page {number}</title><ul>{links}</ul>{text}")


def at_scale() -> None:
    per_page: dict[str, list[float]] = {"without a state": [], "with a state": []}
    for size in SIZES:
        with scratch() as root, scratch() as folder:
            generate(root, size)
            with served(root) as url:
                for (name, costs), state in zip(per_page.items(), ("", "site.db"), strict=True):
                    cost = measure(
                        crawl("site", f"url={url}", "engine=none", f"state={state}"), folder
                    )
                    costs.append(cost.cpu / size)
                    print(
                        f"Generated site {name}: {count_items(folder):,} pages, {cost}", flush=True
                    )
    for name, (small, large) in per_page.items():
        print(f"  CPU time a page at ten times the size, {name}: {large / small:.2f}")


if __name__ == "__main__":
    beside_wget()
    at_scale()

"""Each job on a generated site, and on one of ten times the size: `python -m benchmarks.scale`."""

import random
import sys
from pathlib import Path

from benchmarks.harness import Cost, count_items, crawl, measure, scratch, served
from tests.documents.files import word_file

SMALL = 5000
PDF = Path(__file__).parents[1] / "tests/documents/pdfs/book.pdf"
FOOTER = "<footer><a href=/index.html>Home</a><p>Everything here is generated.</footer>"


def generate(root: Path, pages: int) -> None:
    """A tree with ten children a page, and ten more links from each page to anywhere.

    One page in fifty links to a document, by turns a Word file and a PDF.
    """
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
        if number % 50 == 1:
            document = file.with_suffix(".docx" if number % 100 == 1 else ".pdf")
            if document.suffix == ".docx":
                document.write_bytes(word_file(" ".join(chance.choices(words, k=600))))
            else:  # Identical bytes would count as one document.
                document.write_bytes(PDF.read_bytes() + b"%%%d\n" % number)
            text += f'<p><a href="{document.name}">The details</a>'
        body = f"<ul>{links}</ul><div id=main><h1>Page {number}</h1>{text}</div>{FOOTER}"
        file.write_text(f"<!DOCTYPE html><title>Page {number}</title>{body}")


def costs_at(size: int) -> dict[str, Cost]:
    costs = {}
    with scratch() as root, scratch() as folder:
        generate(root, size)
        with served(root) as url:
            pages = (file.relative_to(root).as_posix() for file in root.rglob("*.html"))
            (folder / "urls.txt").write_text("".join(f"{url}{page}\n" for page in pages))
            everything = "documents=true", "state=site.db", "index=search.db"
            jobs = {
                "site": ("site", f"url={url}"),
                "site, with documents, a state and an index": ("site", f"url={url}", *everything),
                "antenna, first check": ("antenna", "config=urls.txt"),
                "sitemap on disk": ("sitemap", f"url={url}", f"root={root}", "report=r.html"),
                "sitemap, live": ("sitemap", f"url={url}"),
            }
            for name, arguments in jobs.items():
                costs[name] = measure(crawl(*arguments), folder)
                print(f"{name}: {count_items(folder):,} items, {costs[name]}", flush=True)
    return costs


def main(pages: int) -> None:
    small, large = costs_at(pages), costs_at(10 * pages)
    print("At ten times the size:")
    for name in small:
        cpu, memory = (
            large[name].cpu / small[name].cpu,
            large[name].megabytes / small[name].megabytes,
        )
        print(f"  {name}: {cpu:.1f} times the CPU, {memory:.1f} times the memory")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else SMALL)

"""Measures how much own prose a crawl's pages lose, and how many keep a line of the template.

    crawlproj crawl site -a url=http://127.0.0.1:8000/ -a html=true -O feed.jsonl
    python -m benchmarks.template feed.jsonl --content 'div.body' --tools '.headerlink'

The yardstick is the site's known content container, read with lxml, and none of the project's code.
"""

import argparse
import json
import re
import unicodedata
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

import lxml.html

_BOXES = """address article aside blockquote body br caption dd details div dl dt fieldset
    figcaption figure footer form h1 h2 h3 h4 h5 h6 header hr li main nav ol p pre section summary
    table td th tr ul""".split()
_UNSEEN = "script, style, template, svg, rt, rp, select, textarea"
_SHORTEST_PROSE = 40
_MOST_LOST = 0.1
# A line outside the content is template if this share of the pages has it there.
_REPEATED = 0.3
_SHINGLE = 12


@dataclass
class Page:
    url: str
    text: str
    # The lines in the container, those of them that are not links, and the lines outside it.
    content: list[str]
    prose: list[str]
    outside: list[str]
    tools: set[str]
    lost: float = 0
    missing: list[str] = field(default_factory=list)
    template: list[str] = field(default_factory=list)


def squeezed(text: str) -> str:
    """Letters and digits only, so that no way of laying text out matters."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", text))


def form(line: str) -> str:
    """Lines that differ only by numbers are one, unless numbers are nearly all that they say."""
    text = squeezed(line)
    return re.sub(r"\d+", "0", text) if sum(map(str.isalpha, text)) > 3 else text


def lines_of(elements):
    text = "\ue000".join(element.text_content() for element in elements)
    return [" ".join(line.split()) for line in text.split("\ue000") if squeezed(line)]


def read_page(item, content: str, tools: str | None) -> Page:
    parser = lxml.html.HTMLParser(encoding="utf-8", huge_tree=True)
    body = lxml.html.document_fromstring(item["html"].encode(errors="replace"), parser).body
    for element in body.cssselect(_UNSEEN):
        element.drop_tree()
    for element in body.iter(*_BOXES):
        element.text, element.tail = f"\ue000{element.text or ''}", f"\ue000{element.tail or ''}"
    tool_lines = set()
    for element in body.cssselect(tools) if tools else ():
        tool_lines.update(lines_of([element]))
        element.drop_tree()
    found = body.cssselect(content)
    containers = [each for each in found if not set(each.iterancestors()) & set(found)]
    inside = lines_of(containers)
    links = {line for each in containers for line in lines_of(each.iter("a"))}
    for element in containers:
        element.clear(keep_tail=True)
    prose = [line for line in inside if len(line) >= _SHORTEST_PROSE and line not in links]
    return Page(item["url"], item.get("text") or "", inside, prose, lines_of([body]), tool_lines)


def is_kept(line: str, text: str) -> bool:
    """A renderer may add a mark or an image's text, so most of the line is enough."""
    line = squeezed(line)
    if line in text:
        return True
    parts = [line[start : start + _SHINGLE] for start in range(0, len(line), _SHINGLE)]
    return sum(part in text for part in parts) >= 0.7 * len(parts)


def measure(pages: list[Page]) -> None:
    owners = Counter(line for page in pages for line in set(page.prose))
    outside = Counter(
        each for page in pages for each in {form(line) for line in (*page.outside, *page.tools)}
    )
    template = {each for each, count in outside.items() if count >= max(2, _REPEATED * len(pages))}
    for page in pages:
        text = squeezed(page.text)
        own = [line for line in dict.fromkeys(page.prose) if owners[line] == 1]
        page.missing = [line for line in own if not is_kept(line, text)]
        page.lost = sum(map(len, page.missing)) / max(sum(map(len, own)), 1)
        content = "\n".join(map(form, page.content))
        known = template.intersection(map(form, (*page.outside, *page.tools)))
        lines = re.split(r"[\n\t]", page.text)
        page.template = [
            each for each in lines if form(each) in known and form(each) not in content
        ]
        # A tool link inside a line, such as "[edit]".
        page.template += [
            tool
            for tool in page.tools
            if tool[0] == "[" and tool in page.text and not any(tool in e for e in page.content)
        ]


def report(pages: list[Page], worst: int) -> None:
    losing = sorted((each for each in pages if each.lost > _MOST_LOST), key=lambda e: -e.lost)
    keeping = sorted((each for each in pages if each.template), key=lambda e: -len(e.template))
    print(
        f"{len(pages)} pages ({sum(not page.content for page in pages)} without the container):"
        f" {len(losing)} ({len(losing) / len(pages):.1%}) lose a tenth of their own prose,"
        f" {len(keeping)} ({len(keeping) / len(pages):.1%}) keep a line of the template"
    )
    for page in losing[:worst]:
        print(f"  loses {page.lost:4.0%} {page.url} {page.missing[0][:70]!r}")
    for page in keeping[:worst]:
        print(f"  keeps {len(page.template):4} {page.url} {[e[:40] for e in page.template[:4]]}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("feed", type=Path, help="JSON lines with url, text and html")
    parser.add_argument("--content", required=True, help="a CSS selector for the content")
    parser.add_argument("--tools", help="a CSS selector for template inside the content")
    parser.add_argument("--worst", type=int, default=10, help="how many pages to list")
    arguments = parser.parse_args()
    with arguments.feed.open(encoding="utf-8") as feed:
        items = (item for item in map(json.loads, feed) if item.get("html"))
        pages = [read_page(item, arguments.content, arguments.tools) for item in items]
    if not any(page.content for page in pages):
        parser.error("no item has `html` that --content matches; crawl with -a html=true")
    measure(pages)
    report(pages, arguments.worst)


if __name__ == "__main__":
    main()

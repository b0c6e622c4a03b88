"""Writes a Japanese measuring set: Debian's manuals, labelled by rule from their templates.

Usage: python -m benchmarks.japanese OUT.jsonl

Nobody read these labels, and manuals are tidier than the web: they have menus but no
advertisements or comments.
"""

import json
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from selectolax.lexbor import LexborHTMLParser

from benchmarks.harness import unpacked

MOST_PAGES = 50
# Many pages are translated in part. English has no kana, and Japanese prose is over half kana.
LEAST_KANA_SHARE = 0.2
LEAST_KANA = 50

_KANA = re.compile(r"[ぁ-ヿ]")
_LETTER = re.compile(r"[^\W\d_]")
_BLOCKS = "br, dd, div, dt, h1, h2, h3, h4, h5, h6, li, p, pre, td, th"


class Template(NamedTuple):
    package: str
    folder: str
    pages: str
    content: str
    navigation: str


_DOCBOOK_NAVIGATION = ".navheader, .navfooter, .toc"
TEMPLATES = (
    Template(
        "apache2-doc",
        "doc/apache2-doc/manual/ja",
        "**/*.html",
        "#page-content",
        "#quickview, .toplang, .top, .outofdate, .permalink",
    ),
    Template("aptitude-doc-ja", "doc/aptitude/html/ja", "*.html", "body", _DOCBOOK_NAVIGATION),
    Template("debian-reference-ja", "debian-reference", "*.ja.html", "body", _DOCBOOK_NAVIGATION),
    Template(
        "developers-reference-ja",
        "developers-reference/ja",
        "*.html",
        "div.body",
        ".headerlink, .toctree-wrapper",
    ),
    Template(
        "libreoffice-help-ja",
        "libreoffice/help/ja",
        "text/**/*.html",
        "#DisplayArea",
        ".relatedtopics",
    ),
    Template(
        "lilypond-doc-html-ja",
        "doc/lilypond/html/Documentation",
        "*/*.ja.html",
        "#main",
        ".nav_table, table.menu, #footer, #verifier_texinfo, #languages",
    ),
)


def label(html: str, template: Template) -> str:
    tree = LexborHTMLParser(html)
    # Last first, so that nothing is removed after its ancestor.
    for node in reversed(tree.css(f"script, style, [hidden], {template.navigation}")):
        node.decompose()
    content = tree.css_first(template.content)
    if content is None:
        return ""
    for block in content.css(_BLOCKS):
        block.insert_before("\n")
        block.insert_after("\n")
    lines = (" ".join(line.split()) for line in content.text().splitlines())
    return "\n".join(filter(None, lines))


def is_japanese(text: str) -> bool:
    return len(_KANA.findall(text)) >= max(
        LEAST_KANA, LEAST_KANA_SHARE * len(_LETTER.findall(text))
    )


def japanese_pages(template: Template) -> Iterator[dict[str, str]]:
    root = unpacked(template.package, template.folder)
    for path in sorted(root.glob(template.pages)):
        # Links stand for untranslated pages, and "big-page" repeats a whole manual.
        if path.is_symlink() or "big-page" in path.name:
            continue
        html = path.read_text(encoding="utf-8", errors="replace")
        if is_japanese(text := label(html, template)):
            name = path.relative_to(root).as_posix()
            yield {
                "id": f"{template.package}/{name}",
                "url": f"https://{template.package}.example/{name}",
                "site": template.package,
                "type": "documentation",
                "html": html,
                "text": text,
            }


def main(output: Path) -> None:
    output.parent.mkdir(parents=True, exist_ok=True)
    with output.open("w", encoding="utf-8") as lines:
        for template in TEMPLATES:
            pages = list(japanese_pages(template))
            count = min(MOST_PAGES, len(pages))
            for step in range(count):
                print(json.dumps(pages[step * len(pages) // count], ensure_ascii=False), file=lines)
            print(f"{template.package}: {count} of {len(pages)} Japanese pages")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]))

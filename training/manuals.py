"""Debian's manuals, labelled by rule from their templates. Nobody read these labels."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from selectolax.lexbor import LexborHTMLParser

from benchmarks.harness import unpacked
from training.data import Record

# Many pages are translated in part. English has no kana, and Japanese prose is over half kana.
_LEAST_KANA_SHARE = 0.2
_LEAST_KANA = 50
_SHORTEST_LABEL = 200

_KANA = re.compile(r"[ぁ-ヿ]")
_LETTER = re.compile(r"[^\W\d_]")
_BLOCKS = "br, dd, div, dt, h1, h2, h3, h4, h5, h6, li, p, pre, td, th"


class Manual(NamedTuple):
    package: str
    folder: str
    pages: str
    content: str
    navigation: str
    japanese_only: bool = False


_DOCBOOK = ".navheader, .navfooter, .toc"
_SPHINX = ".headerlink, .toctree-wrapper"
_TEXINFO = ".header, .contents, .Contents_element, .section-toc, .copiable-anchor"

TRAINING = (
    Manual("debian-faq-ja", "doc/debian/FAQ/ja", "*.ja.html", "body", _DOCBOOK),
    Manual("debian-policy-ja", "doc/debian-policy/ja/policy.html", "[acu]*.html", ".body", _SPHINX),
    Manual("exim4-doc-html", "doc/exim4-doc-html/spec_html", "ch*.html", "#chapter", ".toc"),
    Manual("libglib2.0-doc", "gtk-doc/html/glib", "glib-*.html", ".refentry", ".toc"),
    Manual("maint-guide-ja", "doc/maint-guide-ja/html", "*.ja.html", "body", _DOCBOOK),
    Manual("mkdocs-doc", "doc/mkdocs/html", "*/*.html", "[role=main]", _SPHINX),
    Manual("nodejs-doc", "doc/nodejs/api", "[b-z]*.html", "#apicontent", ".mark, button"),
    Manual("postfix-doc", "doc/postfix/html", "*README.html", "body", "nav"),
    Manual("python-django-doc", "doc/python-django-doc/html", "[rt]*/*.html", ".yui-g", _SPHINX),
    Manual("sqlite3-doc", "doc/sqlite3", "[a-j]*.html", "body", ".nosearch:first-child, #toc_sub"),
    Manual("zsh-doc", "doc/zsh-common/html", "[A-Z]*.html", "div.chapter", _TEXINFO),
)
# These two groups are for measuring, and are never trained on.
JAPANESE = (
    Manual(
        "apache2-doc",
        "doc/apache2-doc/manual/ja",
        "**/*.html",
        "#page-content",
        "#quickview, .toplang, .top, .outofdate, .permalink",
        True,
    ),
    Manual("aptitude-doc-ja", "doc/aptitude/html/ja", "*.html", "body", _DOCBOOK, True),
    Manual("debian-reference-ja", "debian-reference", "*.ja.html", "body", _DOCBOOK, True),
    Manual(
        "developers-reference-ja", "developers-reference/ja", "*.html", "div.body", _SPHINX, True
    ),
    Manual(
        "libreoffice-help-ja",
        "libreoffice/help/ja",
        "text/**/*.html",
        "#DisplayArea",
        ".relatedtopics",
        True,
    ),
    Manual(
        "lilypond-doc-html-ja",
        "doc/lilypond/html/Documentation",
        "*/*.ja.html",
        "#main",
        ".nav_table, table.menu, #footer, #verifier_texinfo, #languages",
        True,
    ),
)
LONG = (
    Manual("debian-reference-ja", "debian-reference", "ch*.ja.html", "body", _DOCBOOK),
    Manual("git-doc", "doc/git-doc", "git*.html", "body", "#footer, #toc"),
    Manual("postgresql-doc-15", "doc/postgresql-doc-15/html", "[f-t]*.html", "body", _DOCBOOK),
    Manual("python3.11-doc", "doc/python3.11/html", "library/*.html", "div.body", _SPHINX),
)


def records(manual: Manual, most: int) -> list[Record]:
    """At most so many of a manual's pages, evenly spread. The package is fetched on first use."""
    pages = list(_labelled(manual))
    count = min(most, len(pages))
    return [pages[step * len(pages) // count] for step in range(count)]


def label(html: str, manual: Manual) -> str:
    tree = LexborHTMLParser(html)
    # Last first, so that nothing is removed after its ancestor.
    for node in reversed(tree.css(f"script, style, svg, [hidden], {manual.navigation}")):
        node.decompose()
    content = tree.css_first(manual.content)
    if content is None:
        return ""
    for block in content.css(_BLOCKS):
        block.insert_before("\n")
        block.insert_after("\n")
    lines = (" ".join(line.split()) for line in content.text().splitlines())
    return "\n".join(filter(None, lines))


def is_japanese(text: str) -> bool:
    least = max(_LEAST_KANA, _LEAST_KANA_SHARE * len(_LETTER.findall(text)))
    return len(_KANA.findall(text)) >= least


def _labelled(manual: Manual) -> Iterator[Record]:
    root = unpacked(manual.package, manual.folder)
    for path in sorted(root.glob(manual.pages)):
        # Links stand for untranslated pages, and "big-page" repeats a whole manual.
        if path.is_symlink() or "big-page" in path.name:
            continue
        html = path.read_text(encoding="utf-8", errors="replace")
        text = label(html, manual)
        if is_japanese(text) if manual.japanese_only else len(text) >= _SHORTEST_LABEL:
            name = path.relative_to(root).as_posix()
            yield {
                "id": f"{manual.package}/{name}",
                "url": f"https://{manual.package}.example/{name}",
                "site": manual.package,
                "type": "documentation",
                "html": html,
                "text": text,
            }

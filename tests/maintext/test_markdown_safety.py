"""A real Markdown parser must find in our output the page's text, and no structure of its making.

MARKDOWN_PAGES=100000 makes a long run.
"""

import os
import re
from html import escape
from random import Random

import pytest
from markdown_it import MarkdownIt

from crawlproj.documents.block import Block
from crawlproj.documents.outline import segment
from crawlproj.documents.parse import parse
from crawlproj.maintext import extract, extract_blocks
from crawlproj.maintext.markdown import markdown
from crawlproj.maintext.render import without_controls

PAGES = int(os.environ.get("MARKDOWN_PAGES", "600"))
PARSER = MarkdownIt("commonmark", {"html": True}).enable(["table", "strikethrough"])
BREAKS = ["\n", "\r", "\r\n", "\n\n", "\f", "\v", "\x85", "\u2028", "\u2029", "\x1c"]
HOSTILE = [
    *BREAKS,
    *"#>-+=*_`~[]()<!&;:|\\.1a本 \t\x01\x7f\xad\u200b\ufeff\xa0",
    *"`` ``` ~~~ ~~ ** --- === :-: -|- amp; #35; ]: 1. 2) word <b> <!-- <http://evil.test>".split(),
    *("<img src=x onerror=go()>", "![a](http://evil.test)", "[a](http://evil.test)", "[a]: b"),
    *("a | b", "--- | ---", "# ", " #", "- ", "    "),
]
INLINE = ["b", "i", "code", "code", "kbd", "span", "a href=/a", "a href=/b", "a href=javascript:x"]
INLINE += ["del"]
BOXES = ["blockquote", "div", "ul", "ol", "ol start=7", "table"]
# What may give each of the parser's tokens. Any token that is not here or in PLAIN is a fault.
SOURCES = {
    "heading_open": "h2",
    "blockquote_open": "blockquote",
    "list_item_open": "li",
    "fence": "pre",
    "table_open": "table",
    "link_open": "a[href^='/']",
    "code_inline": "code, kbd",
    "em_open": "i",
    "strong_open": "b",
    "s_open": "del",
}
PLAIN = re.compile(r".*_close|inline|text|hardbreak|(paragraph|\w+_list|t[rhd]|thead|tbody)_open")
KINDS = {"heading": "heading_open", "item": "list_item_open", "quote": "blockquote_open"}
KINDS |= {"code": "fence", "paragraph": "", "cell": ""}


def hostile(random):
    return "".join(random.choices(HOSTILE, k=random.choice([1, 1, 2, 3, 6])))


def element(tag, content):
    return f"<{tag}>{content}</{tag.split()[0]}>"


def inline(random, depth=2):
    def piece():
        if (roll := random.random()) < 0.15:
            return "<br>"
        if roll < 0.6 and depth:
            return element(random.choice(INLINE), inline(random, depth - 1))
        return escape(hostile(random)).replace("\r", random.choice(["\r", "&#13;"]))

    return "".join(piece() for _ in range(random.randint(1, 3)))


def box(random, depth=3):
    def some(tag):
        return "".join(element(tag, box(random, depth - 1)) for _ in range(random.randint(1, 2)))

    if depth <= 0 or random.random() < 0.35:
        return element(random.choice(["p", "p", "span", "pre", "h2"]), inline(random))
    tag = random.choice(BOXES)
    if tag == "table":
        return element(tag, element("tr", some("th")) + element("tr", some("td")))
    return element(tag, some("li" if tag[:2] in ("ul", "ol") else "div"))


def tokens_of(written):
    return [each for token in PARSER.parse(written) for each in (token, *(token.children or ()))]


def text_of(tokens):
    return letters("".join(t.content for t in tokens if t.type in ("text", "code_inline", "fence")))


def letters(text):
    return re.sub(r"[\s\xad\u200b\ufeff]", "", without_controls(text))


def structure(tokens):
    return [token.type for token in tokens if not PLAIN.fullmatch(token.type)]


def check_page(html):
    tree = parse(html)
    blocks = segment(tree)
    written = without_controls(markdown(blocks, "https://a.test/"))
    tokens = tokens_of(written)
    found = structure(tokens)
    for kind in set(found):
        assert kind in SOURCES, (html, written)
        assert tree.css(SOURCES[kind]), (html, written)
    for kind in "list_item_open", "fence":
        assert found.count(kind) <= len(tree.css(SOURCES[kind])), (html, written)
    targets = {token.attrs["href"] for token in tokens if token.type == "link_open"}
    assert targets <= {"https://a.test/a", "https://a.test/b"}, (html, written)
    # A block's text has its own marks around what is struck, so the nodes are asked.
    seen = "".join(block.appearance.text_of(node) for block in blocks for node in block.nodes)
    assert text_of(tokens) == letters(seen), (html, written)
    if "<del>" not in html:
        assert letters(seen) == letters("".join(block.text for block in blocks)), html


def test_generated_pages():
    for seed in range(PAGES):
        check_page(box(Random(seed)))


def test_generated_blocks_of_a_reader():
    for seed in range(PAGES):
        random = Random(seed)
        kinds = random.choices(list(KINDS), k=3)
        blocks = [Block(hostile(random) + hostile(random), kind=kind) for kind in kinds]
        tokens = tokens_of(extract_blocks(blocks, format="markdown").text)
        expected = [KINDS[each.kind] for each in blocks if each.text.strip() and KINDS[each.kind]]
        assert structure(tokens) == expected, blocks
        assert text_of(tokens) == letters("".join(block.text for block in blocks)), blocks


@pytest.mark.parametrize(
    "html",
    [
        "<ul><li><pre>first&#13;&lt;img src=x&gt;</pre></ul>",
        "<blockquote><pre>first&#13;&lt;img src=x&gt;</pre></blockquote>",
        "<p><code>`a</code><b><code>`&lt;img src=x&gt;</code></b>",
        "<p>a | b<br>--- | ---",
        "<pre>`\x01``\n&lt;img src=x&gt;</pre>",
        "<p>\x01# a &amp;\u200bamp;",
        "<p><a href=/a><code>a]: b</code></a>",
        "<ul><li>a<ol start=7><li>b</ol></ul>",
    ],
)
def test_known_ways_in(html):
    check_page(html)
    assert "html_block" not in structure(tokens_of(extract(html, format="markdown").text))

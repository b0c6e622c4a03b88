"""HTML as plain text, with its paragraphs apart."""

import re

from selectolax.lexbor import LexborHTMLParser, LexborNode

_UNSEEN = frozenset({"script", "style", "template", "noscript", "rt", "rp", "svg", "select"})
_BLOCKS = frozenset(
    """address article aside blockquote caption center dd div dl dt figcaption figure footer form
    h1 h2 h3 h4 h5 h6 header hr li main nav ol p section table tr ul""".split()
)
_BLANKS = re.compile(r"[ \t\r\n\f]+")
_WIDE = "\u3000-\u30ff\u3400-\u9fff\uff00-\uffef"
# A line break in the source of a Japanese sentence is no blank.
_WRAPPED = re.compile(rf"(?<=[{_WIDE}])[ \t\r]*\n\s*(?=[{_WIDE}])")


def plain_text(page: LexborHTMLParser) -> str:
    paragraphs: list[str] = []
    lines: list[list[str]] = [[]]
    stack: list[LexborNode | None] = [None, page.body]
    while stack:
        node = stack.pop()
        if node is None or node.tag == "pre":
            tidy = (_BLANKS.sub(" ", _WRAPPED.sub("", "".join(line))).strip() for line in lines)
            paragraphs += ["\n".join(filter(None, tidy)), node.text().strip("\n") if node else ""]
            lines = [[]]
        elif node.is_text_node:
            lines[-1].append(node.text_content or "")
        elif node.tag == "br":
            lines.append([])
        elif node.tag not in _UNSEEN:
            children = reversed(list(node.iter(include_text=True)))
            stack += [None, *children, None] if node.tag in _BLOCKS else children
            lines[-1].append(" " if node.tag in ("td", "th") else "")
    return "\n\n".join(each for each in paragraphs if each.strip())

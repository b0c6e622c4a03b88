"""The URLs that a style sheet refers to."""

import re
from collections.abc import Iterator

_STRING = r"""(?:"(?:[^"\\\n]++|\\.)*"?|'(?:[^'\\\n]++|\\.)*'?)"""
_COMMENT = r"/\*.*?(?:\*/|\Z)"
_TOKEN = re.compile(
    rf"""(?=[/"'@uUiI\\])(?:
        {_COMMENT}
      | (?P<string>{_STRING})
      | (?P<rule>@import(?![\w-])|@namespace(?:\s+(?!url\()[\w-]+)?)(?>(?:\s+|{_COMMENT})*)
      | (?<![\w-])url\(\s*+(?:(?P<quoted>{_STRING})|(?P<bare>(?:[^)\\]++|\\.)*))
      | (?P<set>image-set\()
      | \\.
    )""",
    re.VERBOSE | re.DOTALL | re.IGNORECASE | re.ASCII,
)
_ESCAPE = re.compile(r"\\(?:([0-9A-Fa-f]{1,6})[ \t\n]?|\n|(.))", re.DOTALL)
_BAD_IN_BARE_URL = re.compile(r"""["'(\x00-\x20\x7f]""")
_PARENTHESIS = re.compile(r"[()]")


def css_references(text: str) -> Iterator[tuple[str, str]]:
    """Each reference as ("url" or "import", its unescaped text), in order."""
    text = text.replace("\r\n", "\n").replace("\r", "\n").replace("\f", "\n")
    rule, rule_end = "", -1
    set_depth = position = 0
    for token in _TOKEN.finditer(text):
        if set_depth:
            set_depth = _depth_after(text[position : token.start()], set_depth)
        position = token.end()
        kind = token.lastgroup
        within = rule if token.start() == rule_end else ""
        if kind == "rule":
            rule, rule_end = token["rule"].lower(), position
        elif kind == "set":
            set_depth += 1
        elif kind is not None:
            # A bare string is a URL only after @import and directly inside image-set().
            is_url = kind != "string" or within == "@import" or set_depth == 1
            set_depth += bool(set_depth and kind != "string")
            href = _value(token[kind], kind, position == len(text)) if is_url else ""
            # url(#id) names an element of the page being styled, whatever the base.
            if href and not href.startswith("#") and within in ("", "@import"):
                yield "import" if within else "url", href


def _depth_after(text: str, depth: int) -> int:
    for parenthesis in _PARENTHESIS.findall(text):
        depth += 1 if parenthesis == "(" else -1
        if not depth:
            break
    return depth


def _value(source: str, kind: str, is_last: bool) -> str:
    """The text of a string or a bare URL, or "" if a browser would discard it."""
    if kind == "bare":
        source = source.rstrip(" \t\n")
        if _BAD_IN_BARE_URL.search(_ESCAPE.sub("", source)):
            return ""
    elif len(source) > 1 and source[-1] == source[0]:
        source = source[1:-1]
    else:
        source = source[1:] if is_last else ""
    return _ESCAPE.sub(_unescape, source).strip(" \t\n")


def _unescape(escape: re.Match[str]) -> str:
    if escape[1] is None:
        return escape[2] or ""
    code = int(escape[1], 16)
    return chr(code) if 0 < code <= 0x10FFFF and not 0xD800 <= code <= 0xDFFF else "\ufffd"

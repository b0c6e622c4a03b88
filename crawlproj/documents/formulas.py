"""A formula as one piece of text, though its page holds it in two or three forms."""

from itertools import islice

from selectolax.lexbor import LexborNode

from crawlproj.documents.blanks import tidy
from crawlproj.documents.kinds import FORMULA, SKIP
from crawlproj.documents.patterns import lazy_pattern

FORMULAS = 'math, script[type^="math/tex"]'
_MOST_FORMS, _MOST_WRAPPERS, _DEEPEST = 8, 3, 40
# MediaWiki puts the first around every formula, and kramdown the second around some.
_WRAPPED = lazy_pattern(r"\{\\(?:display|text)style (.*)\}|% <!\[CDATA\[(.*)%\]\]>")
_INVISIBLE_OPERATORS = dict.fromkeys(range(0x2061, 0x2065))
_ONE_TERM = lazy_pattern(r"\w+|\d+\.\d+|.|\([^()]*\)")
# What stands between the parts of a MathML element.
_SIGNS: dict[str | None, str] = {
    "mfrac": "/",
    **dict.fromkeys(("msup", "mover"), "^"),
    **dict.fromkeys(("msub", "munder"), "_"),
    **dict.fromkeys(("msubsup", "munderover"), "_^"),
}
_SEPARATORS: dict[str | None, str] = {"mtable": "; ", "mtr": ", ", "mfenced": ","}


class Formulas:
    """The formulas of one page: the element that stands for each, and its copies to skip."""

    def __init__(self) -> None:
        self._sources: dict[int, LexborNode] = {}

    def add(self, source: LexborNode) -> dict[int, int]:
        """Gives the kinds that the walk must take its elements for, by `mem_id`."""
        whole, kinds = source, {}
        if source.tag == "math":
            whole = _with_other_forms(source)
        else:
            kinds = dict.fromkeys(_drawn_before(source), SKIP)
        self._sources[whole.mem_id] = source
        return kinds | {whole.mem_id: FORMULA}

    def text_of(self, element: LexborNode) -> str:
        """The TeX if the page has it."""
        source = self._sources[element.mem_id]
        get = source.attributes.get
        tex = (
            source if source.tag == "script" else source.css_first('annotation[encoding*="tex" i]')
        )
        text = bare_tex((tex and tex.text()) or get("alttext") or "") or tidy(_linear(source, 0))
        is_apart = get("display") == "block" or "display" in (get("type") or "")
        return f" {text} " if text and is_apart else text


def bare_tex(written: str) -> str:
    tex = tidy(written)
    found = _WRAPPED.fullmatch(tex)
    return (found[1] or found[2] or "").strip() if found else tex


def _with_other_forms(math: LexborNode) -> LexborNode:
    """The widest element that holds nothing but the MathML and drawings of it."""
    whole = math
    for _ in range(_MOST_WRAPPERS):
        if (parent := whole.parent) is None or not _may_wrap(parent):
            break
        parts = list(islice(parent.iter(include_text=True), _MOST_FORMS))
        others = (part for part in parts if part.mem_id != whole.mem_id)
        if len(parts) == _MOST_FORMS or not all(map(_adds_no_text, others)):
            break
        whole = parent
    return whole


def _may_wrap(element: LexborNode) -> bool:
    tag = element.tag or ""
    return tag == "span" or tag.startswith("mjx-") or (tag == "div" and "math" in _names(element))


def _adds_no_text(node: LexborNode) -> bool:
    if not node.is_element_node:
        return not (node.text_content or "").strip()
    return (
        node.tag in ("img", "svg", "meta", "mjx-math")
        or node.attributes.get("aria-hidden") == "true"
        or "katex-html" in _names(node)
    )


def _drawn_before(script: LexborNode) -> list[int]:
    """MathJax 2 puts a preview and a drawing before the script that holds the TeX."""
    found: list[int] = []
    node = script.prev
    while node is not None and (node.is_empty_text_node or _is_drawing(node)):
        found.append(node.mem_id)
        node = node.prev
    return found


def _is_drawing(node: LexborNode) -> bool:
    names = _names(node).split() if node.tag in ("span", "div") else []
    return any(name.startswith(("mathjax", "mjx-", "mjxc-")) for name in names)


def _names(element: LexborNode) -> str:
    return (element.attributes.get("class") or "").lower()


def _linear(element: LexborNode, depth: int) -> str:
    """MathML on one line, so that a half does not read 12."""
    tag = element.tag
    if tag in ("annotation", "annotation-xml", "mphantom", "script", "style", "-comment"):
        return ""
    if element.is_text_node or depth > _DEEPEST:
        return element.text().translate(_INVISIBLE_OPERATORS)
    children = (each for each in element.iter(include_text=True) if not each.is_empty_text_node)
    parts = [_linear(child, depth + 1) for child in children]
    if (signs := _SIGNS.get(tag)) and len(parts) == len(signs) + 1:
        return "".join(a + _term(b) for a, b in zip(("", *signs), parts, strict=True))
    if tag == "mroot" and len(parts) == 2:
        return f"{_term(parts[0])}^(1/{parts[1]})"
    text = _SEPARATORS.get(tag, "").join(parts)
    return f"√({text})" if tag == "msqrt" else f"({text})" if tag == "mfenced" else text


def _term(text: str) -> str:
    return text if _ONE_TERM.fullmatch(text) else f"({text})"

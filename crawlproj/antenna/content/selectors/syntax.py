"""The syntax of a SELECT or a DROP."""

import re
from enum import StrEnum
from typing import NamedTuple

from selectolax.lexbor import LexborHTMLParser, SelectolaxError

from crawlproj.antenna.content.model import ContentError

_XPATH_START = re.compile(
    r"[(\s]*+(?:\.?/|(?:boolean|ceiling|concat|count|floor|id|normalize-space|not|number|round"
    r"|string|string-length|substring(?:-after|-before)?|sum|translate)\()"
)
_CSS_TOKEN = re.compile(r"""\\.|"(?:\\.|[^"\\])*+"|'(?:\\.|[^'\\])*+'|.""", re.S)
_CSS_ENDING = re.compile(
    r"(?:::attr\(\s*+['\"]?(?P<long>[\w:.-]++)['\"]?\s*+\)|(?<!\\)@(?P<short>[\w:-]++)|::text)\Z"
)


class SelectorKind(StrEnum):
    CSS = "a CSS selector"
    XPATH = "an XPath expression"
    JSONPATH = "a JSONPath expression"


class CssPart(NamedTuple):
    css: str
    attribute: str = ""


class Selector(NamedTuple):
    """A selector with the name of its key, SELECT or DROP, which errors mention."""

    key: str
    text: str

    @property
    def kind(self) -> SelectorKind:
        if self.text.startswith("$"):
            return SelectorKind.JSONPATH
        return SelectorKind.XPATH if _XPATH_START.match(self.text) else SelectorKind.CSS

    def error(self, cause: str) -> ContentError:
        return ContentError(" ".join(f"{self.key} {self.text!r} {cause}".split()))

    def invalid(self, cause: object = "") -> ContentError:
        return self.error(f"is not {self.kind}: {cause}" if cause else f"is not {self.kind}")

    def misfit(self, body: str) -> ContentError:
        return self.error(f"is {self.kind}, but the body is {body}")

    def css_parts(self) -> list[CssPart]:
        """The alternatives of a CSS selector, each with the attribute that it picks."""
        parts = []
        alternatives = _alternatives(self.text)
        endings = list(map(_CSS_ENDING.search, alternatives))
        for css, ending in zip(alternatives, endings, strict=True):
            if not ending:
                parts.append(CssPart(css))
            elif ending["short"] and not all(endings):
                raise self.error("is ambiguous: write ::attr(name) after each part that needs it")
            else:
                element = css[: ending.start()].strip() or "*"
                parts.append(CssPart(element, ending["long"] or ending["short"] or ""))
        return parts

    def check_css(self) -> None:
        tree = LexborHTMLParser("")
        for part in self.css_parts():
            try:
                tree.css(part.css or ",")
            except (SelectolaxError, ValueError) as error:
                raise self.invalid() from error


def selector_of(key: str, text: str) -> Selector | None:
    return Selector(key, text.strip()) if text.strip() else None


def _alternatives(css: str) -> list[str]:
    parts, depth = [""], 0
    for token in _CSS_TOKEN.findall(css):
        depth += (token in ("(", "[")) - (token in (")", "]"))
        if token == "," and not depth:
            parts.append("")
        else:
            parts[-1] += token
    return [part.strip() for part in parts]

"""Takes a field's value apart into its alternatives, and puts it together again."""

import re

from crawlproj.antenna.content.selectors.syntax import Selector, SelectorKind

_SELECTOR_TOKEN = re.compile(r"""\\.|"(?:\\.|[^"\\])*+"|'(?:\\.|[^'\\])*+'|.""", re.S)
_PATTERN_TOKEN = re.compile(r"\\.|\[\^?\]?(?:\\.|[^\]\\])*+\]|.", re.S)


def kind_of(selector: str) -> SelectorKind:
    return Selector("", selector.strip()).kind


def parts_of(key: str, value: str) -> list[str]:
    is_pattern = key == "IGNORE"
    separator = "," if not is_pattern and kind_of(value) is SelectorKind.CSS else "|"
    parts, depth = [""], 0
    for token in (_PATTERN_TOKEN if is_pattern else _SELECTOR_TOKEN).findall(value.strip()):
        depth += (token in ("(", "[")) - (token in (")", "]"))
        if token == separator and not depth:
            parts.append("")
        else:
            parts[-1] += token
    return [part if is_pattern else part.strip() for part in parts if part]


def union_of(key: str, parts: list[str]) -> str:
    parts = list(dict.fromkeys(parts))
    if key == "IGNORE" or len(parts) < 2:
        return "|".join(parts)
    if kind_of(parts[0]) is not SelectorKind.CSS:
        return " | ".join(parts)
    # Beside a part with no attribute, the short form is refused as ambiguous.
    return ", ".join(re.sub(r"(?<!\\)@([\w:-]+)\Z", r"::attr(\1)", part) for part in parts)

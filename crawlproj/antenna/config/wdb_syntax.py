"""Group the lines of a config.wdb into blocks.

Every field keeps its line number, so an editor can change one line and leave the others alone.
"""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from crawlproj.antenna.formats.exchange import LINE_END
from crawlproj.utils.text import STRAY_MARKS, similar

_ADDED_PAGE_KEYS = (
    *("SELECT", "DROP", "IGNORE", "WHEN", "HEADER"),
    *("RENDER", "REVERTS", "PRIVATE", "EVERY"),
)
BLOCK_KEYS = {
    "PAGE": ("URI", "TITLE", "AUTHOR", "VIRTUAL", "METHOD", "COMMENT", "KEY", *_ADDED_PAGE_KEYS),
    "REMOTE": ("URI", "TITLE", "AUTHOR", "VIRTUAL", "MARK", "SAVEAS", "TIMEZONE"),
}
REPEATABLE_KEYS = ("HEADER",)
_FIELD_KEYS = frozenset(key for keys in BLOCK_KEYS.values() for key in keys)
_FIELD = re.compile(r"([-\w]++)\s*+[:：](.*)")


@dataclass(frozen=True)
class Field:
    key: str
    value: str
    line: int


@dataclass(frozen=True)
class Remark:
    line: int
    message: str


@dataclass
class WdbBlock:
    kind: str
    name: str
    line: int
    fields: list[Field] = field(default_factory=list)
    """In file order, unknown and repeated keys included."""

    def find(self, key: str) -> Field | None:
        return next((field for field in reversed(self.fields) if field.key == key), None)

    def find_all(self, key: str) -> list[Field]:
        return [field for field in self.fields if field.key == key and field.value]

    def value(self, key: str) -> str:
        found = self.find(key)
        return found.value if found else ""


def as_warnings(remarks: Iterable[Remark], file_name: str) -> list[str]:
    in_order = sorted(remarks, key=lambda remark: remark.line)
    return [f"{file_name}:{remark.line}: {remark.message}" for remark in in_order]


def split_lines(text: str) -> list[str]:
    return LINE_END.split(text)


def suggestion(word: str, choices: Iterable[str]) -> str:
    choice = similar(word, choices)
    return f" (did you mean {choice}?)" if choice else ""


def parse_blocks(lines: Sequence[str]) -> tuple[list[WdbBlock], list[Remark]]:
    """Return the blocks, and remarks on lines that look meant for one but are in none."""
    blocks: list[WdbBlock] = []
    remarks: list[Remark] = []
    block: WdbBlock | None = None
    # Of each paragraph, the fields that are in no block.
    strays: list[list[Field]] = [[]]
    after_blanks = False
    for number, raw in enumerate(lines, 1):
        text = raw.translate(STRAY_MARKS).strip()
        if not text:
            block = block if raw else None
            after_blanks = True
            strays.append([])
            continue
        if text.startswith(("#", "＃")):
            continue
        parsed = _parse_field(text, number)
        if block and after_blanks and not _continues(block, parsed):
            block = None
        after_blanks = False
        if parsed and parsed.key in BLOCK_KEYS:
            block = WdbBlock(parsed.key, parsed.value, number)
            blocks.append(block)
        elif block and parsed:
            block.fields.append(parsed)
        elif block:
            remarks.append(Remark(number, 'ignored: the line is not of the form "KEY: value"'))
        elif parsed:
            strays[-1].append(parsed)
    remarks += filter(None, map(_remark_on_strays, strays))
    return blocks, sorted(remarks, key=lambda remark: remark.line)


def _parse_field(text: str, number: int) -> Field | None:
    match = _FIELD.fullmatch(text)
    if match is None:
        return None
    return Field(unicodedata.normalize("NFKC", match[1]).upper(), match[2].strip(), number)


def _continues(block: WdbBlock, parsed: Field | None) -> bool:
    """A line of only blanks may be meant as the block's end, or be a slip inside it."""
    if parsed is None or parsed.key not in _FIELD_KEYS:
        return False
    return parsed.key in REPEATABLE_KEYS or not block.find(parsed.key)


@lru_cache(maxsize=256)
def _block_suggestion(key: str) -> str:
    """Cached, since every line of a list or of YAML comes here when its kind is found out."""
    return suggestion(key, BLOCK_KEYS)


def _remark_on_strays(strays: list[Field]) -> Remark | None:
    for stray in strays:
        if stray.key in _FIELD_KEYS:
            *others, last = dict.fromkeys(each.key for each in strays if each.key in _FIELD_KEYS)
            keys, whose = (
                (f"{', '.join(others)} and {last} are", "their")
                if others
                else (f"{last} is", "its")
            )
            return Remark(
                stray.line, f"{keys} ignored: no PAGE or REMOTE line opens {whose} paragraph"
            )
        if hint := _block_suggestion(stray.key):
            return Remark(
                stray.line, f"{stray.key} opens no block{hint}, so its paragraph is ignored"
            )
    return None

"""A fetched page, read by whichever rules are being tried on it."""

import re
from collections import Counter
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from difflib import SequenceMatcher
from typing import NamedTuple
from zoneinfo import ZoneInfo

from crawlproj.antenna.checking.copies import Copy
from crawlproj.antenna.checking.reading import read_copy
from crawlproj.antenna.config.model import Target
from crawlproj.antenna.content import Content
from crawlproj.antenna.content.model import Reason
from crawlproj.documents.contents import Contents, ReadError
from crawlproj.documents.document import Document
from crawlproj.documents.readers import Readers

Fields = Mapping[str, str]

LONGEST_QUOTE = 200
_LEAST_LIKENESS, _MOST_LIKENED = 0.7, 3000


class SampleBlock(NamedTuple):
    text: str
    place: str = ""
    # Why it is set aside. None if it is compared.
    reason: Reason | None = None
    # How many blocks before it start with the same text and have the same reason.
    twins: int = 0
    # Why a part of a compared block does not count.
    masked: Reason | None = None


@dataclass
class Sample:
    """One copy of a page. Every rule that is written for the user is verified against it."""

    copy: Copy
    readers: Readers
    read_file: Callable[[Document], Contents | ReadError]
    now: datetime
    zone: ZoneInfo

    def __post_init__(self) -> None:
        self._contents: dict[tuple[str, ...], Content] = {}
        self._files: dict[str, Contents | ReadError] = {}

    def content(self, fields: Fields) -> Content:
        """Raises ContentError."""
        select, drop, ignore = rules = tuple(
            fields.get(key, "").strip() for key in ("SELECT", "DROP", "IGNORE")
        )
        if rules not in self._contents:
            target = Target("", "", select=select, drop=drop, ignore=ignore)
            steps, answer = read_copy(self.copy, target, self.readers, self.now, self.zone), None
            try:
                while isinstance(file := steps.send(answer), Document):
                    if file.url not in self._files:
                        self._files[file.url] = self.read_file(file)
                    answer = self._files[file.url]
            except StopIteration as end:
                self._contents[rules] = end.value
        return self._contents[rules]

    def blocks(self, fields: Fields) -> list[SampleBlock]:
        """Those that are compared, and then those set aside. Raises ContentError."""
        content = self.content(fields)
        places = content.places or [""] * len(content.lines)
        found = [
            SampleBlock(text, place, masked=content.masked.get(number))
            for number, (text, place) in enumerate(zip(content.lines, places, strict=True))
        ]
        found += [SampleBlock(each.text, each.place, each.reason) for each in content.set_aside]
        seen: Counter[object] = Counter()
        for number, block in enumerate(found):
            name = block.text[:LONGEST_QUOTE], block.reason
            found[number] = block._replace(twins=seen[name])
            seen[name] += 1
        return found


def squeezed(text: str) -> str:
    """Without spaces, and without the marks that a reader adds to a page's text."""
    return re.sub(r"\s|\||~~|\((?:hidden|disabled)\)|<[^<>\s]*[./][^<>\s]*>", "", text)


def find_block(
    blocks: list[SampleBlock], quote: str, reason: str, twins: int
) -> SampleBlock | None:
    """The quote may be an excerpt, or an earlier version of the line."""
    blocks = sorted(blocks, key=lambda each: ((each.reason or "") != reason, each.twins != twins))
    part = max(quote.split("…"), key=len)
    shape = _shape(part)
    tests: list[Callable[[str], bool]] = [
        lambda text: text[:LONGEST_QUOTE] == quote,
        lambda text: part != quote and bool(part) and part in text,
    ]
    for test in tests:
        with suppress(StopIteration):
            return next(each for each in blocks if test(each.text))
    # Of several lines that are as alike, none is surely the one.
    alike = [each for each in blocks if _shape(each.text[:LONGEST_QUOTE]) == shape]
    alike = alike or [each for each in blocks[:_MOST_LIKENED] if _is_alike(part, each.text)]
    return alike[0] if len(alike) == 1 else None


def _shape(text: str) -> str:
    return re.sub(r"\d[\d,.]*", "0", text)


def _is_alike(quote: str, text: str) -> bool:
    matcher = SequenceMatcher(None, quote, text[:LONGEST_QUOTE], autojunk=False)
    return matcher.quick_ratio() >= _LEAST_LIKENESS and matcher.ratio() >= _LEAST_LIKENESS

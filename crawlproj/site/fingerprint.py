"""Tells a change of a page from a new view count, and from a change of the site's template."""

import base64
import json
import re
import struct
from collections.abc import Collection
from typing import NamedTuple, Self

from crawlproj.maintext import Extract
from crawlproj.utils.stored import restore
from crawlproj.utils.text import short_hash

# It needs no closing bracket, which it could look for again and again in a long word.
_LINK_TARGET = re.compile(r"\]\(((?:[^\s()]++|\([^\s()]*+\))*+)")


class TextFingerprint(NamedTuple):
    # What it was made of. With another text or other settings it says nothing.
    content_hash: str
    settings: str
    template: str | None
    steady_hash: str
    # As extracted, and with the site's name.
    title: str | None
    full_title: str | None
    link_targets: str
    # Packed hashes of the kept blocks, and of all the page's blocks in their order.
    kept: str
    blocks: str

    @classmethod
    def of(cls, found: Extract, content_hash: str, settings: str, template: str | None) -> Self:
        targets = " ".join(_LINK_TARGET.findall(found.text))
        return cls(
            *(content_hash, short_hash(settings), template, found.steady_hash),
            *(found.title, found.full_title, short_hash(targets)),
            *(_pack(sorted(found.kept_blocks or ())), _pack(found.page_blocks or ())),
        )

    def encode(self) -> str:
        return json.dumps(self, ensure_ascii=False)

    @classmethod
    def decode(cls, text: str | None, content_hash: str) -> Self | None:
        found: Self | None = restore(cls, json.loads(text)) if text else None
        return found if found and found.content_hash == content_hash else None

    def has_text_of(self, other: Self) -> bool:
        if self.settings != other.settings:
            return False
        if self.steady_hash == other.steady_hash:
            return True
        if self.template == other.template or not (self.kept and other.kept):
            return False
        if self.kept == other.kept and self.link_targets != other.link_targets:
            return False
        # Whatever either template keeps stands on both versions of the page, in the same order.
        kept = {*_unpack(self.kept), *_unpack(other.kept)}
        mine, theirs = ([x for x in _unpack(each.blocks) if x in kept] for each in (self, other))
        return mine == theirs

    def explains_titles(self, other: Self, titles: tuple[str | None, str | None]) -> bool:
        """Whether two titles differ only in how much of the site's name they have lost."""
        return titles == (self.title, other.title) and self.full_title == other.full_title


def _pack(hashes: Collection[int]) -> str:
    return base64.b64encode(struct.pack(f"<{len(hashes)}I", *hashes)).decode()


def _unpack(text: str) -> tuple[int, ...]:
    packed = base64.b64decode(text)
    return struct.unpack(f"<{len(packed) // 4}I", packed)

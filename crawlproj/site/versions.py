"""A page as it was reported, and whether another version of it is a change."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from crawlproj.site.fingerprint import TextFingerprint


class PageVersion(NamedTuple):
    content_hash: str
    # The title, and then the other metadata. None if unknown.
    details: Sequence[Any] | None
    fingerprint: str | None

    def is_same_as(self, other: "PageVersion") -> bool:
        if self[:2] == other[:2]:
            return True
        mine, theirs = (
            TextFingerprint.decode(x.fingerprint, x.content_hash) for x in (self, other)
        )
        if self.content_hash != other.content_hash and not (
            mine and theirs and mine.has_text_of(theirs)
        ):
            return False
        if not (self.details and other.details) or self.details == other.details:
            return True
        titles = self.details[0], other.details[0]
        is_same_title = bool(mine and theirs and mine.explains_titles(theirs, titles))
        return is_same_title and self.details[1:] == other.details[1:]

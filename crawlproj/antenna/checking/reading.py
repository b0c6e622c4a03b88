"""Reads a copy by a target's rules, with its frames as parts of one page."""

from dataclasses import replace
from datetime import datetime
from zoneinfo import ZoneInfo

from crawlproj.antenna.checking.copies import Copy
from crawlproj.antenna.checking.fetching import Steps
from crawlproj.antenna.config.model import Target
from crawlproj.antenna.content import Content, ContentError
from crawlproj.antenna.content.model import key_of
from crawlproj.antenna.content.reading import content_of
from crawlproj.documents import media
from crawlproj.documents.contents import Contents
from crawlproj.documents.document import Document
from crawlproj.documents.readers import Readers

FILE_TYPES = media.DOCUMENT_TYPES - media.TEXT_TYPES


def read_copy(
    copy: Copy, target: Target, readers: Readers, now: datetime, zone: ZoneInfo
) -> Steps[Content]:
    """Raises ContentError. A SELECT need match in one of the frames only."""
    parts, errors = {}, []
    for number, document in enumerate(copy.documents):
        try:
            parts[number] = yield from _read(document, target, readers, now, zone)
        except ContentError as error:
            errors.append(error)
    if errors and not (target.select and any(each.lines for each in parts.values())):
        raise errors[0]
    return _joined(parts) if copy.frames else parts[0]


def _read(
    document: Document, target: Target, readers: Readers, now: datetime, zone: ZoneInfo
) -> Steps[Content]:
    rules = (target.select, target.ignore, target.drop)
    if document.media_type not in FILE_TYPES or document.media_type in readers.added:
        return content_of(document, readers, now, zone, *rules)
    contents = yield document
    if not isinstance(contents, Contents):
        return _by_bytes(document, str(contents))
    if not any(block.text.strip() for block in contents.blocks):
        return _by_bytes(document, contents.problem or "it holds no text")
    content = content_of(document, readers, now, zone, *rules, contents)
    if contents.problem:
        # What could not be read may be what changed.
        whole = _by_bytes(document, contents.problem)
        content.lines.append(whole.lines[0])
        content.keys.append(whole.keys[0])
        content.places.append("file")
        content.warning = whole.warning
    return content


def _by_bytes(document: Document, cause: str) -> Content:
    lines, keys = [f"{len(document.body):,} bytes"], [key_of(document.body)]
    return Content("binary", lines, keys, warning=f"compared by its bytes: {cause}")


def _joined(parts: dict[int, Content]) -> Content:
    first = next(iter(parts.values()))
    whole = Content("html", [], [], first.title, first.author)
    for number, part in parts.items():
        places = part.places or [""] * len(part.lines)
        whole.masked |= {len(whole.lines) + at: reason for at, reason in part.masked.items()}
        whole.lines += part.lines
        whole.keys += part.keys
        whole.places += [f"frame:nth-of-type({number}) > {place}" for place in places]
        whole.set_aside += part.set_aside
    times = [part.stated_time for part in parts.values() if part.stated_time]
    return replace(
        whole,
        stated_time=max(times, key=lambda found: found.instant, default=None),
        amounts=[amount for part in parts.values() for amount in part.amounts],
        warning="" if whole.lines else first.warning,
    )

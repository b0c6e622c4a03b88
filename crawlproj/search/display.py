"""How the command and the search page both show a hit."""

import json
import re
from collections.abc import Iterable

from crawlproj.search import Hit

_JSON_FIELDS = ("url", "title", "heading", "snippet", "score")
# JSON may hold these as they are, but a terminal would act on them.
_CONTROL = re.compile(r"[\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_BREAKS = re.compile(r"[ \t\r\n]+")


def hits_as_json(hits: Iterable[Hit]) -> bytes:
    rows = [{name: getattr(hit, name) for name in _JSON_FIELDS} for hit in hits]
    text = json.dumps(rows, ensure_ascii=False, indent=2)
    return _CONTROL.sub(lambda found: f"\\u{ord(found[0]):04x}", text).encode() + b"\n"


def section_name(hit: Hit) -> str:
    """The headings above the hit, less the first if the title already says it."""
    first, _, rest = hit.heading.partition(" > ")
    return rest if first in hit.title else hit.heading


def one_line(text: str) -> str:
    return _BREAKS.sub(" ", text)

"""A link's target without the parts that change while it leads to the same thing."""

import re
from functools import lru_cache
from urllib.parse import unquote

from crawlproj.antenna.content import words

_SCHEME = re.compile(r"^(?:https?:)?//(?:www\.)?", re.I)
_SESSION_IN_PATH = re.compile(r";\w*sess\w*=[^/]*|/\(S\(\w+\)\)", re.I)
_UNIX_TIME = re.compile(r"1\d{9}(?:\d{3})?")
# A short "sid" is the number of a story or a product.
_SHORT_NUMBER = re.compile(r"\d{1,7}")
_LONGEST = 2000


@lru_cache(maxsize=4096)
def target_of(href: str) -> str:
    """Empty for a link that stays on the page."""
    address, _, fragment = href.strip()[:_LONGEST].partition("#")
    if address.lower().startswith(("javascript:", "data:", "blob:")):
        return ""
    path, _, query = address.partition("?")
    path = unquote(_SESSION_IN_PATH.sub("", _SCHEME.sub("//", path)))
    path = path.removeprefix("./").strip("/")
    kept = sorted(each for each in query.split("&") if each and not _is_idle(each, path))
    route = f"#{fragment}" if fragment.startswith(("/", "!")) else ""
    return " ".join((path + (f"?{unquote('&'.join(kept))}" if kept else "") + route).split())


def is_file(target: str) -> bool:
    return bool(words.FILE.search(target.partition("?")[0].lower()))


def _is_idle(parameter: str, path: str) -> bool:
    name, _, value = parameter.lower().partition("=")
    if name == "ref":
        return bool(words.REFERRER.fullmatch(value))
    if words.IDLE_PARAMETER.fullmatch(name):
        return not (name == "sid" and _SHORT_NUMBER.fullmatch(value))
    # A version in the query of a file is often the only sign of a new one, so it is kept.
    is_static = bool(words.PICTURE.search(path.lower()))
    is_cache = bool(words.CACHE_PARAMETER.fullmatch(name))
    return is_cache and (is_static or bool(_UNIX_TIME.fullmatch(value or name)))

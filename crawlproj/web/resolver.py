"""Resolves the references of documents, each once for all the pages of a folder."""

import re
from functools import lru_cache

from crawlproj.web.urls import (
    BLANKS,
    MalformedUrlError,
    is_http,
    normalize,
    resolve,
    split_fragment,
)

LONGEST_CACHED = 400
"""The caches are bounded in entries, so this bounds them in bytes."""

_NAME = r"[\w-][\w.-]*+"
_PLAIN_PATH = re.compile(rf"((?:\.\./)*)((?:{_NAME}/)*{_NAME}|(?:{_NAME}/)+)", re.ASCII)
# What the URL parser would leave as it is.
_PLAIN_URL = re.compile(rf"(https?://[a-z0-9.:-]++/)(?:{_NAME}/)*(?:{_NAME})?", re.ASCII)
_PLAIN_FRAGMENT = re.compile(r"([^#\x00-\x20]*+)#([!#-;=?-_a-~]*+)")


class Resolver:
    """Tells where the references of one document lead."""

    def __init__(self, base: str, encoding: str) -> None:
        self.encoding = encoding
        if (plain := _PLAIN_URL.fullmatch(base)) and _is_normal(plain[1]):
            self.base = self.own_url = base
        else:
            self.base = resolve(base, "#").removesuffix("#")
            self.own_url = normalize(self.base) if is_http(self.base) else ""
        path = self.own_url.partition("?")[0]
        self.folder = path[: path.rfind("/") + 1]

    def locate(self, href: str) -> tuple[str, str]:
        """The normalized URL ("" unless it is http or https) and the fragment."""
        if len(href) <= LONGEST_CACHED:
            if "#" not in href:
                if url := join_in_folder(self.folder, href, self.encoding):
                    return url, ""
            elif parts := _PLAIN_FRAGMENT.fullmatch(href):
                path = parts[1]
                url = join_in_folder(self.folder, path, self.encoding) if path else self.own_url
                if url:
                    return url, parts[2]
        url, fragment = split_fragment(resolve(self.base, href, self.encoding))
        return normalize(url) if is_http(url) else "", fragment


@lru_cache(maxsize=32768)
def join_in_folder(folder: str, reference: str, encoding: str) -> str:
    """The normalized URL. It is "" if it depends on the page's own URL, or is not http(s)."""
    if not folder:
        return ""
    if plain := _PLAIN_PATH.fullmatch(reference):
        # Most references need none of the URL parser's rules but "..", which stops at the root.
        levels = min(plain.end(1) // 3, folder.count("/") - 3)
        return f"{folder.rsplit('/', levels + 1)[0]}/{plain[2]}"
    # "?page=2", "" and the same after "https:" keep the page's file name.
    path = reference.partition("?")[0].strip(BLANKS)
    if not path or path.endswith(":"):
        return ""
    # These lead to the same place from every folder.
    if reference.startswith(("/", "https://", "http://")):
        top = folder[: folder.index("/", len("https://")) + 1]
        if top != folder:
            return join_in_folder(top, reference, encoding)
    try:
        url = resolve(folder, reference, encoding)
    except MalformedUrlError:
        return ""
    return normalize(url) if is_http(url) else ""


@lru_cache(maxsize=256)
def _is_normal(top: str) -> bool:
    return normalize(resolve(top, "")) == top

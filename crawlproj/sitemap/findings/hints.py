"""Says what would mend a broken link, and why a fragment is missing."""

import os
import re
import unicodedata
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path

from crawlproj.sitemap.walk.answer import Cause, Verdict
from crawlproj.sitemap.walk.resource import Resource, anchor_name
from crawlproj.sitemap.walk.traversal import Walk
from crawlproj.utils.text import similar

Names = Callable[[str], Iterable[str]]
"""The names in a folder, whose path is empty or ends in a slash."""

SPELT_DIFFERENTLY = "differs only in"
"""The report tells such a hint by these words, since an item has only the text."""

_LEGACY_ENCODINGS = ("cp932", "euc_jp")
# Only endings that are not also file extensions.
_HOST = re.compile(
    r"www\d?\.[\w-]+\.[\w.-]+|(?:[a-z0-9-]+\.)+(?:com|org|net|edu|gov|info|io|dev|jp|uk|de|fr)",
    re.IGNORECASE | re.ASCII,
)
# Comparing a name with each of a larger folder's would take too long.
_MOST_COMPARED = 1000


def add_hints(walk: Walk, resources: list[Resource], root: Path | None) -> None:
    names = _names_on_disk(root) if root else _names_seen(walk, resources)
    spellings = cache(lambda folder: _by_folded_name(names(folder)))
    near = cache(lambda folder, name: _near_name(name, spellings(folder)))
    for resource in resources:
        answer = resource.answer
        if answer.verdict is Verdict.MISSING and answer.cause is not Cause.MALFORMED:
            path = walk.address.path_of(resource.url)
            resource.hint = (
                _look_alike(path, spellings)
                or _missing_scheme(path, spellings)
                or _mistyped_folder(path, spellings, near)
            )
        elif walk.led_by_base and (missing := resource.missing_fragments()):
            for fragment, pages in resource.wanted_fragments.items():
                for page in pages if anchor_name(fragment) in missing else ():
                    if (page, fragment) in walk.led_by_base:
                        resource.hint = f"the <base> of {page} sends its #fragment links here"


def _look_alike(path: str, spellings: Callable[[str], dict[str, str]]) -> str | None:
    found = ""
    *folders, last = path.split("/")
    for name in folders:
        if (real := spellings(found).get(name) or spellings(found).get(_fold(name))) is None:
            return None
        found += f"{real}/"
    there = spellings(found)
    if last and (real := there.get(last) or there.get(_fold(last))) is None:
        other = there.get(f"{last}.html") or there.get(f"{last}l") or there.get(last[:-1])
        return (
            f"did you mean {found}{other}?" if other and other.endswith(("htm", "html")) else None
        )
    found += real if last and real else ""
    return None if found == path else f"{_readable(found)} {SPELT_DIFFERENTLY} {_how(path, found)}"


def _missing_scheme(path: str, spellings: Callable[[str], dict[str, str]]) -> str | None:
    folder = ""
    for name in path.split("/"):
        if name not in spellings(folder):
            if _HOST.fullmatch(name) and not name.endswith((".html", ".htm")):
                return f"https:// is missing before {path.removeprefix(folder)}"
            is_mail = _HOST.fullmatch(name.partition("@")[2])
            return f"mailto: is missing before {name}" if is_mail else None
        folder += f"{name}/"
    return None


def _mistyped_folder(
    path: str, spellings: Callable[[str], dict[str, str]], near: Callable[[str, str], str | None]
) -> str | None:
    """Only if the rest of the path is there under the near name."""
    found = ""
    *folders, last = path.split("/")
    for name in folders:
        if (real := spellings(found).get(name) or near(found, name)) is None:
            return None
        found += f"{real}/"
    is_there = last in spellings(found) if last else bool(spellings(found))
    return f"did you mean {_readable(found)}{last}?" if is_there and found + last != path else None


def _near_name(name: str, there: dict[str, str]) -> str | None:
    return similar(name, {*there.values()}, cutoff=0.7) if len(there) <= _MOST_COMPARED else None


def _how(path: str, found: str) -> str:
    if _readable(found) != found or _readable(path) != path:
        return "the encoding of its name"
    if _composed(path) == _composed(found):
        form = "NFC" if found == _composed(found) else "NFD"
        return f"Unicode form (the file's name is {form})"
    return "letter case" if path.casefold() == found.casefold() else "letter case or width"


def _by_folded_name(names: Iterable[str]) -> dict[str, str]:
    listed = sorted(names)
    return {_fold(name): name for name in listed} | {name: name for name in listed}


def _fold(name: str) -> str:
    return unicodedata.normalize("NFKC", _readable(name)).casefold()


def _composed(name: str) -> str:
    return unicodedata.normalize("NFC", name)


def _readable(name: str) -> str:
    """A name that was saved in Shift_JIS or EUC-JP, as its owner reads it."""
    for encoding in ("utf-8", *_LEGACY_ENCODINGS):
        with suppress(UnicodeError):
            return os.fsencode(name).decode(encoding)
    return name


def _names_on_disk(root: Path) -> Names:
    def names(folder: str) -> list[str]:
        try:
            return [each.name for each in (root / folder).iterdir()]
        except (OSError, ValueError):
            return []

    return names


def _names_seen(walk: Walk, resources: list[Resource]) -> Names:
    tree: dict[str, set[str]] = {}
    for resource in resources:
        if resource.answer.verdict is Verdict.OK:
            folder = ""
            for name in walk.address.path_of(resource.url).split("/"):
                tree.setdefault(folder, set()).add(name)
                folder += f"{name}/"
    return lambda folder: tree.get(folder, ())

"""Says what would mend a broken link, and why a fragment is missing."""

import os
import unicodedata
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path

from crawlproj.sitemap.walk.answer import Cause, Verdict
from crawlproj.sitemap.walk.resource import Resource
from crawlproj.sitemap.walk.traversal import Walk

Names = Callable[[str], Iterable[str]]
"""The names in a folder, whose path is empty or ends in a slash."""

_LEGACY_ENCODINGS = ("cp932", "euc_jp")


def add_hints(walk: Walk, resources: list[Resource], root: Path | None) -> None:
    names = _names_on_disk(root) if root else _names_seen(walk, resources)
    spellings = cache(lambda folder: _by_folded_name(names(folder)))
    for resource in resources:
        answer = resource.answer
        if answer.verdict is Verdict.MISSING and answer.cause is not Cause.MALFORMED:
            resource.hint = _look_alike(walk.address.path_of(resource.url), spellings)
        elif walk.led_by_base and (missing := resource.missing_fragments().values()):
            for fragment, page in resource.wanted_fragments.items():
                if (page, fragment) in walk.led_by_base and page in missing:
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
    return None if found == path else f"{_readable(found)} differs only in {_how(path, found)}"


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
        except OSError:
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

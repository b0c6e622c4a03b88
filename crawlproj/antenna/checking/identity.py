"""Which row of the state belongs to which target, also after its settings were edited."""

import json
from collections import Counter
from collections.abc import Container, Iterator, Sequence

from crawlproj.antenna.config.model import Target, match_key
from crawlproj.web.routes import with_route
from crawlproj.web.urls import split_fragment

# The parts that every key has: the two addresses, KEY, SELECT and IGNORE.
_FIRST_PARTS = 5


def keys_of(targets: Sequence[Target]) -> Iterator[str]:
    """A key holds the settings that affect the comparison. It omits the name, which may change."""
    used: Counter[str] = Counter()
    for target in targets:
        addresses = [target.match_key, match_key(target.virtual)]
        route = with_route("", split_fragment(target.virtual or target.url)[1])
        later = [route, target.drop, "rendered" if target.render else ""]
        parts = [*addresses, target.key, target.select, target.ignore, *(later * any(later))]
        used[key := json.dumps(parts)] += 1
        yield f"{key}{used[key]}"


def predecessor_of(key: str, unused: Sequence[str], without_copy: Container[str]) -> str | None:
    """The most alike of the stored keys for the same URL that no target has now."""
    own = _parts(key)
    # Routes were not in the keys of the states that kept no copies.
    fitting = [
        each
        for each in unused
        if _route(each) == _route(key) or (not _route(each) and each in without_copy)
    ]
    return min(
        fitting,
        key=lambda each: (sum(map(str.__ne__, own, _parts(each))), _count(each)),
        default=None,
    )


def is_same_page(key: str, other: str) -> bool:
    return _parts(key)[:2] == _parts(other)[:2]


def has_same_rules(key: str, other: str) -> bool:
    return _parts(key)[:_FIRST_PARTS] == _parts(other)[:_FIRST_PARTS]


def _parts(key: str) -> list[str]:
    return [*json.loads(key[: key.rindex("]") + 1]), "", "", ""][: _FIRST_PARTS + 3]


def _route(key: str) -> str:
    return _parts(key)[_FIRST_PARTS]


def _count(key: str) -> int:
    return int(key.rpartition("]")[2])

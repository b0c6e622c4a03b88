"""Finds the site's name at the start or the end of its pages' titles."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping

from crawlproj.maintext.template.sample import Sample, hash_of

_SEPARATOR = re.compile(r"\s+(?:[-–—―|·•»«›<>/~]|::?|--)\s+|\s*[|｜／]\s*|:\s+|：")
_BRACKETED = re.compile(r"\s+(?:\[[^\[\]]{3,}\]|\([^()]{3,}\))$|\s*【[^【】]+】$")
_LONGEST_TITLE = 400
_MOST_SEPARATORS = 6


def splits(title: str) -> Iterator[tuple[int, str, str]]:
    """Each way to cut a name off: its hash, the name and the rest. Shorter names come first."""
    if len(title) > _LONGEST_TITLE:
        return
    cuts = [each for each in _SEPARATOR.finditer(title) if each.start() and each.end() < len(title)]
    if (last := _BRACKETED.search(title)) and last.start():
        name = last[0].strip()[1:-1]
        yield hash_of(f"end {name}"), name, title[: last.start()]
    for cut in reversed(cuts[-_MOST_SEPARATORS:]):
        yield hash_of(f"end {title[cut.end() :]}"), title[cut.end() :], title[: cut.start()]
    for cut in cuts[:_MOST_SEPARATORS]:
        yield hash_of(f"start {title[: cut.start()]}"), title[: cut.start()], title[cut.end() :]


def affixes_of(title: str, headings: list[str]) -> tuple[int, ...]:
    """What a heading says along with the rest of the title is the page's own."""
    return tuple(
        key
        for key, name, rest in splits(title)
        if not any(name in heading and rest in heading for heading in headings)
    )


def site_names(samples: list[Sample]) -> frozenset[int]:
    found: set[int] = set()
    for language in {sample.language for sample in samples} | {None}:
        titles = {each.title: each.affixes for each in samples if language in (None, each.language)}
        counts: Mapping[int, int] = Counter(key for keys in titles.values() for key in set(keys))
        # Two pages of a rare language are too few beside the rest of the site.
        fewest = 2 if language is None else 3
        least = max(fewest, 0.5 * len(titles), 0.85 * max(counts.values(), default=0))
        found |= {key for key, count in counts.items() if count >= least}
    return frozenset(found)


def without_site_name(title: str, names: frozenset[int]) -> str:
    rests = (rest for key, _, rest in splits(title) if key in names)
    return min(rests, key=len, default=title)

"""Decides which samples count as different pages, and which texts they really repeat."""

from collections import Counter, defaultdict

from crawlproj.maintext.template.sample import HEADING, LINKED, POINTER, TITLED, Sample

# The share of a page's unlinked text that a copy of it may add, under the same or another title.
_ADDED_UNDER_SAME_TITLE, _ADDED = 0.25, 0.1
_LONGEST_NOTE = 25


def distinct(samples: list[Sample]) -> list[Sample]:
    """One of each group of copies, such as a page, its print view and its reply forms."""
    kept: list[tuple[Sample, dict[int, int], set[int]]] = []
    pages = [(each, _prose(each), _headlines(each)) for each in sorted(set(samples))]
    for page in sorted(pages, key=lambda each: -len(each[0].lines)):
        if not any(_is_copy(page, other) for other in kept):
            kept.append(page)
    return [sample for sample, _, _ in kept]


def _prose(sample: Sample) -> dict[int, int]:
    return {line.text: line.length for line in sample.lines if not line.flags & (LINKED | POINTER)}


def _headlines(sample: Sample) -> set[int]:
    return {line.text for line in sample.lines if line.flags & TITLED}


def _is_copy(
    page: tuple[Sample, dict[int, int], set[int]], other: tuple[Sample, dict[int, int], set[int]]
) -> bool:
    (sample, prose, headlines), (original, known, known_headlines) = page, other
    added = [
        length for text, length in prose.items() if text not in known and text not in headlines
    ]
    total = sum(prose.values())
    if sample.title == original.title or (headlines and headlines == known_headlines):
        return sum(added) <= _ADDED_UNDER_SAME_TITLE * total
    return sum(added) <= min(_ADDED * total, _LONGEST_NOTE) and total > 0


def own_headlines(samples: list[Sample]) -> set[int]:
    """The headings that belong to the title of one page alone, as the site's name does not."""
    titles: defaultdict[int, set[int]] = defaultdict(set)
    for sample in samples:
        for text in _headlines(sample):
            titles[text].add(sample.title)
    has_titles = len({sample.title for sample in samples}) > 1
    return {text for text, seen in titles.items() if len(seen) == 1 and has_titles}


def repeated_keys(samples: list[Sample], headlines: set[int]) -> set[int]:
    """The keys on two pages or more, except those of a post that listing pages show again.

    Such a text stands under the same page's headline wherever it is found.
    """
    counts: Counter[int] = Counter()
    subjects: defaultdict[int, set[int]] = defaultdict(set)
    for number, sample in enumerate(samples):
        subject, keys = -1 - number, set()
        for line, line_keys in zip(sample.lines, sample.keys, strict=True):
            if line.flags & HEADING and line.text in headlines:
                subject = line.text
            for key in line_keys:
                keys.add(key)
                subjects[key].add(subject)
        counts.update(keys)
    return {key for key, count in counts.items() if count > 1 and len(subjects[key]) > 1}

"""Keys each line by its card and its heading.

So values that trade places are a change, while whole items in another order are not.
"""

from collections import Counter, defaultdict

from crawlproj.antenna.content.line import LABEL_RANK, Line, Lines
from crawlproj.antenna.content.model import key_of


def keys_of(found: Lines) -> list[str]:
    """One for each line that is compared."""
    labels = _card_labels(found.cards)
    # A page's one h1 is over everything, and so tells nothing apart.
    top = 1 if sum(line.rank == 1 for line in found.lines) == 1 else 0
    present = set(map(id, found.lines))
    last_lines = {id(line.last_line) for line in found.lines}
    sections: list[tuple[Line, str]] = []
    keys = []
    for line in found.lines:
        if line.form:
            while line.rank and sections and sections[-1][0].rank >= line.rank:
                sections.pop()
            # A heading that only changes its level is no news, but a card may change its section.
            is_free = 0 < line.rank < LABEL_RANK and id(line) not in labels
            heading = sections[-1][1] if sections and not is_free else ""
            before = line.follows.form if line.follows else ""
            context = f"{heading}{labels.get(id(line), '')}{before}"
            keys.append(key_of(f"{line.form}\0{context}" if context else line.form))
            if line.rank > top and (not line.last_line or id(line.last_line) in present):
                sections.append((line, key_of(f"{heading}{line.form}")))
        if id(line) in last_lines:
            sections = [each for each in sections if each[0].last_line is not line]
    return keys


def _card_labels(rows: list[list[list[Line]]]) -> dict[int, str]:
    """By `id` of a line. A card is known by its first line that no card beside it has."""
    labels: dict[int, str] = defaultdict(str)
    for cards in rows:
        forms = [[line.form for line in card if line.form] for card in cards]
        counts = Counter(form for card in forms for form in set(card))
        for card, own in zip(cards, forms, strict=True):
            if len(own) > 1:
                label = next((form for form in own if counts[form] == 1), "\0".join(sorted(own)))
                for line in card:
                    labels[id(line)] += key_of(label)
    return labels

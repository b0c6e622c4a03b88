"""What pointing at a block does to an entry's fields."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from selectolax.lexbor import LexborNode

from crawlproj.admin.picking.json_paths import json_paths
from crawlproj.admin.picking.paths import Markup, groups_around, lineage, narrowed, written
from crawlproj.admin.picking.patterns import keys_for, line_pattern
from crawlproj.admin.picking.sample import LONGEST_QUOTE, Fields, Sample, SampleBlock, squeezed
from crawlproj.admin.picking.unions import kind_of, parts_of, union_of
from crawlproj.antenna.content import ContentError
from crawlproj.antenna.content.model import Reason
from crawlproj.antenna.content.pages.places import is_stable
from crawlproj.antenna.content.selectors.syntax import SelectorKind
from crawlproj.antenna.content.structured.reading import parse_json
from crawlproj.antenna.dates.finding import find_time
from crawlproj.documents.parse import TooCostlyError

_BY_POSITION = (Reason.FRAME, Reason.ADVERTISING, Reason.HIDDEN)
RESTORABLE = (Reason.DROP, Reason.IGNORE, Reason.NOT_SELECTED, *_BY_POSITION)
_ALL_BUT = "^(?!"
_MOST_GROUPS, _MOST_PARTS = 3, 8


class Choice(NamedTuple):
    key: str
    # The field's whole new value.
    value: str
    # block, like, list, table, section, text or date.
    scope: str = "block"
    by_position: bool = False


class Picker:
    """Gives the choices for one block: the narrowest, and then wider ones.

    Each was tried on the sample, and does to the block what was asked.
    """

    def __init__(self, sample: Sample, fields: Fields, block: SampleBlock) -> None:
        self._sample, self._fields, self._block = sample, fields, block
        self._kind = sample.content({}).kind
        self._before = self._compared(fields) or Counter()

    def ignore(self) -> list[Choice]:
        choices = list(self._selectors("DROP", self._parts("DROP")))
        if choices and self._takes_others(choices[0]):
            # Its element holds other lines too, which nobody asked to lose.
            value = union_of("IGNORE", [*self._parts("IGNORE"), f"^{self._patterns()[0]}$"])
            choices[:1] = [Choice("IGNORE", value), choices[0]._replace(scope="section")]
        elif not choices or choices[0].by_position:
            scope = "text" if choices else "block"
            for pattern in self._patterns():
                value = union_of("IGNORE", [*self._parts("IGNORE"), f"^{pattern}$"])
                choices.append(Choice("IGNORE", value, scope))
                if scope == "text":
                    break
                scope = "like"
        text = self._block.text
        return [
            choice
            for choice in choices
            if (after := self._after(choice)) is not None
            and (self._block.reason or after[text] < self._before[text])
        ]

    def only(self) -> list[Choice]:
        """A part of SELECT that holds the block gives way to it. So does a SELECT that fails."""
        parts = self._parts("SELECT") if self._compared(self._fields) is not None else []
        kept = [part for part in parts if not self._holds(part)]
        choices = list(self._selectors("SELECT", kept))
        if not choices and self._kind == "text":
            others = [part for part in self._parts("IGNORE") if not part.startswith(_ALL_BUT)]
            for pattern, scope in zip(self._patterns(), ("block", "like"), strict=False):
                value = union_of("IGNORE", [f"{_ALL_BUT}{pattern}$).*", *others])
                choices.append(Choice("IGNORE", value, scope))
        return [choice for choice in choices if self._has_block(self._after(choice))]

    def restore(self) -> list[Choice]:
        reason = self._block.reason
        if reason in (Reason.DROP, Reason.IGNORE):
            return list(islice(filter(self._gives_back, self._without(reason.name)), 1))
        parts = self._parts("SELECT")
        for start in [parts] if parts else self._own_parts():
            if choices := list(filter(self._gives_back, self._selectors("SELECT", start))):
                return choices
        return []

    def key(self) -> list[Choice]:
        sample, text = self._sample, self._block.text[:LONGEST_QUOTE]
        texts = [each.text for each in sample.blocks({})]
        at = texts.index(self._block.text) if self._block.text in texts else 0
        names: list[str] = []
        if self._element:
            for node in reversed(list(self._element[1].traverse())):
                if find_time(node.text()[:LONGEST_QUOTE], sample.now, sample.zone):
                    names += filter(is_stable, (node.attributes.get("class") or "").split())
        keys = keys_for(sample, text, texts[at - 1] if at else "", names)
        return [Choice("KEY", key, "date") for key in dict.fromkeys(keys)]

    def _parts(self, key: str) -> list[str]:
        return parts_of(key, self._fields.get(key, ""))

    def _compared(self, fields: Fields) -> Counter[str] | None:
        try:
            return Counter(self._sample.content(fields).lines)
        except ContentError:
            return None

    def _after(self, choice: Choice) -> Counter[str] | None:
        return self._compared({**self._fields, choice.key: choice.value})

    def _takes_others(self, choice: Choice) -> bool:
        after = self._after(choice)
        return after is not None and self._before.total() - after.total() > 1

    def _has_block(self, lines: Counter[str] | None) -> bool:
        """A value that is selected alone loses its label, and a cell joins its row."""
        own = squeezed(self._block.text)
        return any(own in each or each in own for each in map(squeezed, lines or ()) if each)

    def _holds(self, part: str) -> bool:
        if self._element:
            markup, node = self._element
            return not markup.matched(part).isdisjoint(each.mem_id for each in lineage(node))
        return not self._block.reason and self._has_block(self._compared({"SELECT": part}))

    def _gives_back(self, choice: Choice) -> bool:
        if (after := self._after(choice)) is None:
            return False
        if choice.key == "SELECT":
            whole = squeezed("".join(after))
            is_kept = all(squeezed(line) in whole for line in self._before - after)
            return self._has_block(after - self._before) and (is_kept or not self._element)

        def count(fields: Fields) -> int:
            blocks = self._sample.blocks(fields)
            return sum((x.text, x.reason) == (self._block.text, self._block.reason) for x in blocks)

        return count({**self._fields, choice.key: choice.value}) < count(self._fields) and (
            choice.key != "IGNORE" or self._has_block(after - self._before)
        )

    def _without(self, key: str) -> Iterator[Choice]:
        parts = self._parts(key)
        for part in parts:
            others = [each for each in parts if each != part]
            if key == "IGNORE" and part.startswith(_ALL_BUT):
                spared = f"{_ALL_BUT}{self._patterns()[0]}$|{part.removeprefix(_ALL_BUT)}"
                yield Choice(key, union_of(key, [spared, *others]))
            yield Choice(key, union_of(key, others))
        # Several parts may match it.
        harmless = [part for part in parts if self._gives_back(Choice(key, part))]
        yield Choice(key, union_of(key, harmless))

    def _patterns(self) -> list[str]:
        """A pattern with any numbers comes first only if it catches no other line."""
        exact, loose = (line_pattern(self._block.text, loose=each) for each in (False, True))
        lost = self._before - (self._after(Choice("IGNORE", f"^{loose}$")) or Counter())
        # A feed's next entry may differ from this one by its number alone.
        is_safe = self._kind != "feed" and set(lost) <= {self._block.text}
        return [loose] if is_safe else list(dict.fromkeys([exact, loose]))

    @cached_property
    def _element(self) -> tuple[Markup, LexborNode] | None:
        # A SELECT that finds nothing is shown as if it were not there.
        fields = self._fields if self._compared(self._fields) is not None else {}
        for document in self._sample.copy.documents if self._kind == "html" else ():
            with suppress(TooCostlyError, ContentError):
                markup = Markup(document.text)
                if self._sample.copy.frames and not markup.has_text(self._block.text):
                    continue
                if (node := markup.find(self._block, fields)) is not None:
                    return markup, node
        return None

    def _selectors(self, key: str, parts: list[str]) -> Iterator[Choice]:
        """Each is added to `parts`, in their kind of selector."""
        found: list[tuple[str, str, bool]] = []
        if self._element:
            kind = kind_of(parts[0]) if parts else SelectorKind.CSS
            markup, node = self._element
            groups = islice(groups_around(node), _MOST_GROUPS)
            paths = [("block", markup.path(node)), ("like", markup.like(node))]
            found = [
                (scope, written(path, kind), any(step.position for step in path))
                for scope, path in paths + [(scope, markup.path(each)) for scope, each in groups]
                if path
            ]
        elif self._kind == "text" and (data := parse_json(self._sample.copy.page.text)):
            with suppress(ContentError):
                found = list(islice(json_paths(data, self._block), _MOST_GROUPS + 2))
        for scope, selector, by_position in found:
            yield Choice(key, union_of(key, [*parts, selector]), scope, by_position)

    def _own_parts(self) -> Iterator[list[str]]:
        """Selectors for what is compared without a SELECT, from the closest fit to the body."""
        if not self._element:
            return
        markup, _ = self._element
        own: list[list[LexborNode]] = []
        mixed: set[int] = set()
        for block in self._sample.blocks({}):
            node = markup.at(block.place)
            above = [] if node is None else list(lineage(narrowed(node, block)))
            if block.reason in _BY_POSITION:
                mixed.update(each.mem_id for each in above)
            elif above:
                own.append(above[::-1])
        widest = [
            next((x for x in line if x.mem_id not in mixed or x.tag == "main"), line[-1])
            for line in own
        ]
        paths = [markup.path(node) for node in {x.mem_id: x for x in widest}.values()]
        if len(paths) <= _MOST_PARTS and not any(x.position for path in paths for x in path):
            yield [written(path) for path in paths]
        levels = zip(*own, strict=False)
        if shared := [level[0] for level in levels if len({x.mem_id for x in level}) == 1]:
            yield [written(markup.path(shared[-1]))]
        yield ["body"]

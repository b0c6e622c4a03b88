"""A trial's blocks as its page lists them, each with the buttons that fit it."""

import json
from dataclasses import dataclass, field

from crawlproj.admin.picking.choices import RESTORABLE
from crawlproj.admin.picking.sample import LONGEST_QUOTE, Fields, Sample, SampleBlock
from crawlproj.antenna.checking.condition import UndecidedError, is_met
from crawlproj.antenna.content import ContentError
from crawlproj.antenna.content.model import Reason
from crawlproj.antenna.dates.finding import find_time
from crawlproj.antenna.dates.grammar import scan


def pick_value(verb: str, source: str, text: str, reason: str | None = "", twins: int = 0) -> str:
    """What a button posts. `source` names the copy of the page that the text is from."""
    return json.dumps([verb, source, text[:LONGEST_QUOTE], reason or "", twins], ensure_ascii=False)


def verbs_for_past(text: str, reason: str = "") -> list[str]:
    """For a line in the history. Whether they can be done shows when the line is looked up."""
    verbs = [] if reason in (Reason.DROP, Reason.IGNORE) else ["ignore", "only"]
    verbs += ["restore"] if reason in RESTORABLE else []
    return verbs + (["key"] if any(scan(text[:LONGEST_QUOTE])) else [])


@dataclass
class Blocks:
    sample: Sample
    fields: Fields
    compared: list[SampleBlock] = field(default_factory=list)
    set_aside: dict[Reason, list[SampleBlock]] = field(default_factory=dict)
    # Why the rules cannot be applied. All of the page is then listed as left out.
    problem: str = ""

    def __post_init__(self) -> None:
        try:
            self._kind = self.sample.content({}).kind
        except ContentError as error:
            self._kind, self.problem = "binary", str(error)
            return
        try:
            blocks = self.sample.blocks(self.fields)
        except ContentError as error:
            self.problem = str(error)
            blocks = [x._replace(reason=Reason.NOT_SELECTED) for x in self.sample.blocks({})]
        for block in blocks:
            if block.reason:
                self.set_aside.setdefault(block.reason, []).append(block)
            else:
                self.compared.append(block)

    @property
    def aside_count(self) -> int:
        return sum(map(len, self.set_aside.values()))

    @property
    def is_feed(self) -> bool:
        return self._kind == "feed"

    @property
    def warning(self) -> str:
        return "" if self.problem else self.sample.content(self.fields).warning

    def verbs(self, block: SampleBlock) -> list[str]:
        if self._kind == "binary":
            return []
        verbs = [] if block.reason else ["ignore"]
        if block.reason in RESTORABLE and not self.problem:
            verbs.append("restore")
        if self.is_feed:
            return verbs
        if block.reason not in (Reason.DROP, Reason.IGNORE) and (
            self.problem or block.reason is not Reason.NOT_SELECTED
        ):
            verbs.append("only")
        if find_time(block.text[:LONGEST_QUOTE], self.sample.now, self.sample.zone):
            verbs.append("key")
        return verbs

    @property
    def condition(self) -> str:
        """met, unmet or undecided: what WHEN would say if all of the compared text were new."""
        if self.problem or not (when := self.fields.get("WHEN", "").strip()):
            return ""
        content = self.sample.content(self.fields)
        try:
            return "met" if is_met(when, content.lines, content.amounts) else "unmet"
        except UndecidedError:
            return "undecided"

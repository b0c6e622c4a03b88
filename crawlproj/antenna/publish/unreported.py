"""Changes that are in the history, but that no successful run has had in its items."""

from collections import Counter
from collections.abc import Mapping
from typing import Any, NamedTuple

_MOST_LINES = 1000


class Unreported(NamedTuple):
    """The diff of a page's last item, as the spider sent it and as the pipelines left it."""

    diff: str
    edited_diff: str

    def add_to(self, fields: Mapping[str, Any]) -> dict[str, Any]:
        lines = [*_lines(self.diff)[-_MOST_LINES:], *_lines(fields["diff"])]
        return {**fields, "changed": True, "diff": "\n".join(lines) or None}

    def remove_from(self, fields: Mapping[str, Any], *, changed_again: bool) -> dict[str, Any]:
        """Leaves what is new to the history and the notices, which have the rest already."""
        if not changed_again:
            return {**fields, "changed": False, "diff": None}
        known = Counter(_lines(self.diff)[-_MOST_LINES:])
        known |= Counter(_lines(self.edited_diff)[-_MOST_LINES:])
        new = []
        for line in _lines(fields.get("diff")):
            known[line] -= 1
            if known[line] < 0:
                new.append(line)
        return {**fields, "diff": "\n".join(new) or None}


def _lines(diff: object) -> list[str]:
    return str(diff).split("\n") if diff else []

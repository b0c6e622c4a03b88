"""The part of the antenna's state that its pipelines see."""

from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from crawlproj.antenna.checking.check import Check, Record
from crawlproj.antenna.config.model import AntennaConfig, Remote, Target
from crawlproj.antenna.config.sources import config_now, read_config_bytes
from crawlproj.antenna.publish.items import Fields, apply_edits, check_of, edit_history, edits_of
from crawlproj.antenna.publish.unreported import Unreported
from crawlproj.antenna.store import AntennaStore, keys_of
from crawlproj.utils import times


class _SentItem(NamedTuple):
    item: object  # held so that its id is not used again
    target: Target
    # Of this run's check alone. The item also repeats what is unreported.
    fields: Fields
    unreported: Unreported | None

    def news_in(self, fields: Fields) -> Fields:
        if self.unreported is None:
            return fields
        return self.unreported.remove_from(fields, changed_again=self.fields["changed"])


class ItemStore:
    """Stores what the pipelines made of each page's item, and lists the pages to publish.

    Edits are kept beside the page's record, so that they never affect the next comparison.
    """

    def __init__(
        self, state: AntennaStore, config: AntennaConfig, own_url: str, own_remote: Remote | None
    ) -> None:
        self.own_url = own_url
        # By the id of the target, since a page may be listed twice.
        self._keys = dict(zip(map(id, config.targets), keys_of(config.targets), strict=True))
        self.keys_in_use = set(self._keys.values())
        self._state, self._config, self._own_remote = state, config, own_remote
        self._remotes = {each.name: each for each in config.remotes if each is not own_remote}
        # Both by the id of the item.
        self._pending: dict[int, _SentItem] = {}
        self._arrived: dict[int, _SentItem] = {}
        self._added: list[Check] = []
        # The ids of the targets whose items arrived with a change, new or repeated.
        self._changed: set[int] = set()

    def key_of(self, target: Target) -> str:
        return self._keys[id(target)]

    def expect(
        self, item: object, target: Target, fields: Fields, unreported: Unreported | None = None
    ) -> None:
        """The spider is sending an item into the pipelines: these fields and what is unreported."""
        self._pending[id(item)] = _SentItem(item, target, fields, unreported)

    def accept(self, item: object, fields: Fields) -> None:
        """The item has passed the user's pipelines."""
        if sent := self._pending.get(id(item)) or self._original_of(fields):
            del self._pending[id(sent.item)]
            self._arrived[id(item)] = sent._replace(item=item)
            self._note_change(sent, fields)
            if edits := edits_of(sent.news_in(fields), sent.fields):
                self._amend(sent.target, edits)
        else:
            self._added.append(check_of(fields))

    def drop_pending(self) -> None:
        """The items that have not arrived by the end were dropped."""
        for sent in self._pending.values():
            self._amend(sent.target, None)
            if sent.target.private:  # an added item may be a renamed copy of this one
                self._added.clear()

    def news_in(self, item: object, fields: Fields) -> Fields:
        """The item's fields, without the changes that it repeats from a run that failed."""
        sent = self._arrived.get(id(item))
        return sent.news_in(fields) if sent else fields

    def check_for(self, item: object, fields: Fields) -> Check:
        sent = self._arrived.get(id(item))
        if not (sent and (check := self._state.last_check(self.key_of(sent.target), sent.target))):
            return check_of(fields)
        apply_edits(check, edits_of(fields, sent.fields))
        return check

    @cached_property
    def checks(self) -> list[Check]:
        """At the end of a run: every page whose last item was not dropped, in the given order."""
        checks = []
        for target in self._config.targets:
            key = self.key_of(target)
            if (edits := self._state.edits(key)) is not None:
                unchecked = Check(target, Record(), times.now(), is_pending=True)
                check = self._state.last_check(key, target) or unchecked
                check.changed = id(target) in self._changed and bool(check.record.changes)
                apply_edits(check, edits)
                self.link_remotes(check)
                checks.append(check)
        return checks + self._added

    def checks_if_edited(self, path: Path) -> list[Check] | None:
        """By the configuration as it is now. None if it is still the one that the run read."""
        if read_config_bytes(path) == self._config.data:
            return None
        if (config := config_now(path)).targets == self._config.targets:
            return None
        return stored_checks(self._state, config, self._own_remote)

    def link_remotes(self, check: Check) -> None:
        check.remote = self._remotes.get(check.record.source or "")
        check.own_remote = self._own_remote

    def _note_change(self, sent: _SentItem, fields: Fields) -> None:
        if fields.get("changed"):
            self._changed.add(id(sent.target))
            original = sent.unreported.add_to(sent.fields) if sent.unreported else sent.fields
            edited = str(fields.get("diff") or "")
            diff = (original["diff"] or "") if original["changed"] else edited
            self._state.keep_unreported(self.key_of(sent.target), Unreported(diff, edited))

    def _original_of(self, fields: Fields) -> _SentItem | None:
        """A pipeline may return a new item in place of the one that it got."""
        related = (
            sent
            for sent in self._pending.values()
            if any(fields.get(name) == sent.fields[name] for name in ("name", "url"))
        )
        return max(
            related,
            key=lambda sent: sum(fields.get(name) == value for name, value in sent.fields.items()),
            default=None,
        )

    def _amend(self, target: Target, edits: Fields | None) -> None:
        if check := self._state.last_check(key := self.key_of(target), target):
            edit_history(check, {"changed": False, "ignored": None} if edits is None else edits)
            self._state.amend(key, check, edits)


def stored_checks(state: AntennaStore, config: AntennaConfig, own: Remote | None) -> list[Check]:
    """Like `ItemStore.checks`, but from the state alone, which may predate the configuration."""
    items, checks = ItemStore(state, config, "", own), []
    for target in config.targets:
        if (edits := state.edits(key := items.key_of(target))) is None:
            continue
        if (check := state.last_check(key, target)) is None:
            record = state.predecessor(target, items.keys_in_use) or Record()
            at = record.detected or times.now()
            check = Check(target, record, at, is_pending=record.detected is None)
        check.changed = check.changed and bool(check.record.changes)
        apply_edits(check, edits)
        items.link_remotes(check)
        checks.append(check)
    return checks

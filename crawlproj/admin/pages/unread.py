"""Which changes this browser's reader has not seen. A cookie for each antenna holds one time."""

from dataclasses import dataclass
from functools import partial

from flask import after_this_request, request

from crawlproj.admin.cookies import set_lasting_cookie
from crawlproj.admin.pages.rows import Row, View
from crawlproj.antenna.checking.check import FAR_AHEAD, RECENT, Change


@dataclass(frozen=True)
class ReadMark:
    """The reader has seen every change that was noticed up to this time, by the antenna's clock."""

    read_until: float

    def unread(self, row: Row) -> list[Change]:
        return [each for each in row.changes if each.noticed.timestamp() > self.read_until]


def read_mark_of(antenna_id: str, view: View) -> ReadMark:
    """For a new reader, the changes of the last days are unread, and stay so."""
    stored = request.cookies.get(_cookie(antenna_id), type=float)
    # A time from a clock that was far ahead would hide every later change.
    if stored is not None and (not view.checked or stored <= _latest_credible(view)):
        return ReadMark(stored)
    start = (view.checked - RECENT).timestamp() if view.checked else 0
    if not view.state_problem:
        _remember(antenna_id, start)
    return ReadMark(start)


def mark_read(antenna_id: str, view: View, until: float) -> None:
    """A list that was left open in another tab brings no marks back."""
    if read_mark_of(antenna_id, view).read_until < until <= _latest_credible(view):
        _remember(antenna_id, until)


def _latest_credible(view: View) -> float:
    return (view.checked + FAR_AHEAD).timestamp() if view.checked else 0


def _cookie(antenna_id: str) -> str:
    return f"crawlproj_read_{antenna_id}"


def _remember(antenna_id: str, until: float) -> None:
    after_this_request(partial(set_lasting_cookie, name=_cookie(antenna_id), value=repr(until)))

"""Turns what was typed on the settings screen into settings. Stored secrets are never shown."""

import re
from collections.abc import Callable, Mapping
from typing import Any
from urllib.parse import urlsplit

from werkzeug.datastructures import MultiDict

from crawlproj.admin.setup import SECRETS
from crawlproj.antenna.notify.services import Service
from crawlproj.options import values
from crawlproj.options.antenna import AntennaOptions
from crawlproj.utils.errors import InputError, RunError
from crawlproj.utils.text import text_hash

_PLAIN = (
    *("ANTENNA_EVERY", "ANTENNA_TITLE", "ANTENNA_LANGUAGE", "ANTENNA_URL", "ANTENNA_MAIL_TO"),
    *("MAIL_FROM", "MAIL_HOST", "MAIL_PORT", "MAIL_USER"),
)
_SECURITY = ("MAIL_TLS", "MAIL_SSL")


def _host(value: str) -> None:
    if not re.fullmatch(r"[\w.-]+|[0-9a-fA-F]*:[0-9a-fA-F]*:[0-9a-fA-F:.]*", value):
        raise ValueError("not a host name")


_MAIL_CHECKS: dict[str, Callable[[str], object]] = {
    "MAIL_FROM": values.mail_address,
    "MAIL_HOST": _host,
    "MAIL_PORT": values.whole_number(1, 65535),
}


class SettingsForm:
    """The screen's values and problems. `changes` holds what a save would store."""

    def __init__(self, saved: Mapping[str, str], fixed: Mapping[str, Any]) -> None:
        self.fixed = {name: _as_text(value) for name, value in fixed.items()}
        self._current = current = {**saved, **self.fixed}
        self.shown = {name: current.get(name, "") for name in _PLAIN}
        on = (name for name in _SECURITY if current.get(name, "").lower() in ("1", "true"))
        self.shown["security"] = next(on, "")
        if self.fixed.keys() & set(_SECURITY):
            self.fixed["security"] = self.shown["security"]
        self.removed: list[str] = []
        self.changes: dict[str, str] = {}
        # By field: the key of its words, and a library's reason.
        self.problems: dict[str, tuple[str, str]] = {}

    def stored(self, name: str) -> dict[str, str]:
        """The field's secrets, by an id for the box that removes one, as they may be shown."""
        return {_id_of(name, each): _masked(name, each) for each in self._secrets(name)}

    def take(self, typed: MultiDict[str, str]) -> None:
        self.removed = typed.getlist("remove")
        for name in (*_PLAIN, *SECRETS, "security"):
            if name not in self.fixed:
                text = typed.get(name, self.shown.get(name, ""))
                self.shown[name] = text if name == "MAIL_PASS" else text.strip()
        self.changes = {name: self.shown[name] for name in _PLAIN if name not in self.fixed}
        if "security" not in self.fixed:
            self.changes |= {name: "True" * (self.shown["security"] == name) for name in _SECURITY}
        for name in SECRETS:
            if name not in self.fixed:
                self.changes[name] = self._merged(name)
        for name, value in self.changes.items():
            if value:
                self._check(name, value)
        is_moved = self.shown["MAIL_HOST"] != self._current.get("MAIL_HOST", "")
        if is_moved and self.changes.get("MAIL_PASS") and not self.shown["MAIL_PASS"]:
            self.problems["MAIL_PASS"] = ("invalid.other_server", "")

    def _secrets(self, name: str) -> list[str]:
        value = self._current.get(name, "")
        return _services(value) if name == "ANTENNA_NOTIFY" else [value] * bool(value)

    def _merged(self, name: str) -> str:
        kept = [each for each in self._secrets(name) if _id_of(name, each) not in self.removed]
        if name == "ANTENNA_NOTIFY":
            return " ".join(dict.fromkeys([*kept, *_services(self.shown[name])]))
        return self.shown[name] or "".join(kept)

    def _check(self, name: str, value: str) -> None:
        try:
            AntennaOptions.read({name: value})
            _MAIL_CHECKS.get(name, str)(value)
            if name not in SECRETS and len(value.splitlines()) > 1:
                raise ValueError("more than one line")
        except (InputError, ValueError):
            self.problems[name] = (f"invalid.{name}", "")
        if name == "ANTENNA_NOTIFY":
            try:
                for number, url in enumerate(_services(value), 1):
                    Service(url, number, timeout=1)
            except (InputError, RunError, ValueError) as error:
                self.problems[name] = (f"invalid.{name}", str(error))


def _as_text(value: Any) -> str:
    if isinstance(value, list | tuple):
        return ", ".join(map(str, value))
    return "" if value is None else str(value)


def _services(text: str) -> list[str]:
    return list(AntennaOptions.read({"ANTENNA_NOTIFY": text}).notify)


def _id_of(name: str, secret: str) -> str:
    """A notify URL is named by its hash, since another tab may have reordered the list."""
    if name != "ANTENNA_NOTIFY":
        return name
    return text_hash(secret)[:6]


def _masked(name: str, secret: str) -> str:
    """An Apprise URL may have its token where others have a host."""
    if name == "MAIL_PASS" or "://" not in secret:
        return "••••••••"
    scheme = secret.partition("://")[0]
    if name == "ANTENNA_WEBHOOK":
        return f"{scheme}://{urlsplit(secret).netloc.rpartition('@')[2]}/••••"
    return f"{scheme}://••••"

"""Reads the cookies that a browser or a program has saved. No message quotes a value."""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from crawlproj.utils.errors import InputError
from crawlproj.utils.text import STRAY_MARKS
from crawlproj.utils.times import parse_http_date
from crawlproj.web.cookies import Cookie
from crawlproj.web.input_files import read_input

# Domain, for subdomains, path, secure, expiry, name and value. Pasting turns tabs into blanks, and
# for a session's expiry exporters write 0, nothing, or a word such as "undefined".
_LINE = re.compile(
    r"(?i)(?:#HttpOnly_)?(\S+)\s+(TRUE|FALSE)\s+(\S+)\s+(TRUE|FALSE)"
    r"(?:\t([^\t]*)\t *|\s+(-?[0-9][0-9.e+]*|undefined|null|nan|session)\s+| {2,}(?!\S+ +\S+ ))"
    r"(\S*)(?:[\t ]+(.*))?"
)
# What Playwright, Selenium, PowerShell and browser extensions call each field, in lower case.
_KEYS = {
    "name": ("name", "name raw"),
    "value": ("value", "content raw"),
    "domain": ("domain", "host", "url", "host raw"),
    "path": ("path", "path raw"),
    "host_only": ("hostonly", "this domain only raw"),
    "secure": ("secure", "issecure", "send for raw"),
    "expiry": ("expires raw", "expires", "expirationdate", "expiry"),
}
_PORT = re.compile(r"(?<=[^:]):[0-9]+$")
_MILLISECONDS = (1e12, 1e13)  # an expiry in this range is not in seconds


def read_cookie_file(path: Path, urls: Sequence[str]) -> list[Cookie]:
    """The cookies that are still valid and are for the sites of `urls`."""
    text = read_input(path).text.translate(STRAY_MARKS)
    is_json = text.lstrip().startswith(("{", "["))
    cookies = list(_from_json(text, path) if is_json else _from_lines(text, path))
    if not cookies:
        raise InputError(f"{path} holds no cookies; log in with a browser and export them")
    hosts = {host for url in urls for host in hosts_of(url)}
    ours = [each for each in cookies if each.is_well_formed and any(map(each.is_for_host, hosts))]
    site = urlsplit(urls[0]).hostname
    if not ours:
        raise InputError(f"{path} has no cookie for {site}; export them while on that site")
    valid = [cookie for cookie in ours if not cookie.has_expired]
    if not valid:
        last = datetime.fromtimestamp(max(cookie.expires or 0 for cookie in ours), UTC)
        raise InputError(
            f"the cookies for {site} in {path} expired on {last:%Y-%m-%d}; "
            "log in again and export them anew"
        )
    if all(cookie.is_secure for cookie in valid) and not any(map(_may_be_secure, urls)):
        raise InputError(f"the cookies for {site} in {path} are for https alone; start there")
    return valid


def hosts_of(url: str) -> tuple[str, str]:
    """With and without "www.", since a start URL often redirects from one to the other."""
    host = (urlsplit(url).hostname or "").removeprefix("www.")
    return host, f"www.{host}"


def _may_be_secure(url: str) -> bool:
    parts = urlsplit(url)
    return parts.scheme == "https" or parts.port is None or parts.hostname == "localhost"


def _from_lines(text: str, path: Path) -> Iterator[Cookie]:
    first_bad, has_cookies = None, False
    for number, line in enumerate(map(str.strip, re.split(r"\r\n?|\n", text)), 1):
        if not line or (line.startswith("#") and not line.lower().startswith("#httponly_")):
            continue
        if found := _LINE.fullmatch(line):
            domain, subdomains, folder, secure, expiry, pasted_expiry, name, value = found.groups(
                ""
            )
            has_cookies = True
            flags = _is_true(subdomains), _is_true(secure)
            yield _cookie(name, value, domain, folder, *flags, expiry or pasted_expiry)
        else:
            first_bad = first_bad or number
    if first_bad and not has_cookies:
        raise InputError(
            f"{path} is neither a cookies.txt nor a Playwright storage state (line {first_bad}); "
            "a Cookie header goes in SITE_HEADERS"
        )


def _from_json(text: str, path: Path) -> list[Cookie]:
    try:
        found = json.loads(text, parse_int=str, parse_float=str)
    except (ValueError, RecursionError) as error:
        line = f" (line {error.lineno})" if isinstance(error, json.JSONDecodeError) else ""
        raise InputError(f"{path} is not valid JSON{line}; export the cookies anew") from None
    entries = found.get("cookies", [found]) if isinstance(found, dict) else found
    with suppress(ValueError, KeyError, TypeError, AttributeError):
        return [_from_entry(entry) for entry in entries]
    raise InputError(f"{path} is not a Playwright storage state or a JSON list of cookies")


def _from_entry(entry: dict[str, Any]) -> Cookie:
    given = {key.lower(): str(value or "") for key, value in entry.items() if value is not None}
    fields = {
        name: given[key] for name, keys in _KEYS.items() for key in keys[::-1] if key in given
    }
    domain = fields["domain"] or given["url"]
    domain = (urlsplit(domain).hostname or "") if "://" in domain else domain
    flags = not _is_true(fields.get("host_only", "true")), _is_true(fields.get("secure", ""))
    name, value, folder = fields["name"], fields.get("value", ""), fields.get("path") or "/"
    return _cookie(name, value, domain, folder, *flags, fields.get("expiry", ""))


def _cookie(
    name: str, value: str, domain: str, path: str, subdomains: bool, secure: bool, expiry: str
) -> Cookie:
    # A browser marks a cookie for subdomains by this dot, and some exporters get the flag wrong.
    subdomains |= domain.startswith(".")
    # wget adds the port, and Python's cookiejar adds ".local" to a name without a dot.
    domain = _PORT.sub("", domain.lower().removeprefix(".")).strip("[]")
    domain = "localhost" if domain == "localhost.local" else domain
    name, value = (each.encode(errors="replace").decode("latin-1") for each in (name, value))
    return Cookie(name, value, domain, path, subdomains, secure, _timestamp(expiry))


def _is_true(text: str) -> bool:
    return text.lower() in ("true", "1")


def _timestamp(expiry: str) -> float | None:
    """None for a session's cookie. The server can judge one whose expiry cannot be read."""
    try:
        seconds = float(expiry)
    except ValueError:
        seconds = _time_of_date(expiry)
    seconds = seconds / 1000 if _MILLISECONDS[0] < seconds < _MILLISECONDS[1] else seconds
    return seconds if seconds > 0 else None


def _time_of_date(text: str) -> float:
    with suppress(ValueError, OverflowError):
        return (parse_http_date(text) or datetime.fromisoformat(text)).timestamp()
    return 0

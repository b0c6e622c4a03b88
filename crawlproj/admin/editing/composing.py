"""Turns what was typed into the item that a given file will hold."""

import re
from collections.abc import Collection, Mapping
from itertools import count
from urllib.parse import urlsplit

from crawlproj.admin.editing.checks import problems_of
from crawlproj.admin.editing.document import address_of
from crawlproj.admin.editing.model import ConfigEntry, Item, Snapshot
from crawlproj.admin.editing.problems import Code, FieldError, Problem
from crawlproj.admin.editing.splicing import as_stored
from crawlproj.antenna.config.model import without_login
from crawlproj.antenna.config.wdb_syntax import REPEATABLE_KEYS
from crawlproj.web.urls import MalformedUrlError, is_http, parse_typed

_LONGEST_MADE_NAME = 40
_LABELS = ("TITLE", "AUTHOR", "COMMENT")
_JIS = ("Shift_JIS", "EUC-JP", "ISO-2022-JP")


def compose(
    snapshot: Snapshot,
    kind: str,
    name: str,
    fields: Mapping[str, str],
    existing: ConfigEntry | None,
) -> Item:
    if snapshot.read_only:
        raise FieldError([Problem("", Code.READ_ONLY)])
    is_named = snapshot.kind == "wdb"
    name = name if is_named else ""
    problems = problems_of(kind, name, fields, existing)
    if not (keys := snapshot.editable_keys(kind)):
        raise FieldError([Problem("", Code.UNSUPPORTED, kind)])
    values = {**existing.fields, "NAME": existing.name} if existing else {}
    refused = {problem.key for problem in problems}
    for key, typed in {**fields, "NAME": name}.items():
        if key in refused or typed == values.get(key, ""):
            continue
        if typed.strip() and key not in (*keys, "NAME"):
            problems.append(Problem(key, Code.UNSUPPORTED))
            continue
        try:
            values[key] = stored_value(snapshot, key, typed)
        except UnicodeEncodeError as error:
            detail = f"{error.object[error.start]} ({snapshot.encoding})"
            problems.append(Problem(key, Code.UNENCODABLE, detail))
    name = values.pop("NAME", "")
    values = {key: value for key, value in values.items() if value}
    others = [each for each in snapshot.entries if each is not existing and each.kind == kind]
    taken = {each.name for each in others}
    if is_named and name in taken and not (existing and name == existing.name):
        problems.append(Problem("NAME", Code.DUPLICATE_NAME, name))
    is_moved = not existing or _watched(values) != _watched(existing.fields)
    # A second entry for one page is allowed if the user gave it a new name.
    is_newly_named = name and not (existing and name == existing.name)
    if (
        not is_newly_named
        and is_moved
        and _watched(values) in (_watched(each.fields) for each in others)
    ):
        problems.append(Problem("URI", Code.DUPLICATE_URL))
    if problems:
        raise FieldError(problems)
    if not is_named:
        return Item(kind, "", values)
    if kind == "PAGE" and not existing:
        values.setdefault("METHOD", "GET")  # a HEAD would bring neither title nor text
    return Item(kind, name or name_for(values["URI"], taken), values)


def stored_value(snapshot: Snapshot, key: str, typed: str) -> str:
    """The value must already have passed its checks."""
    value = typed.strip()
    if key in ("URI", "VIRTUAL") and value:
        if snapshot.kind == "list" or not (is_http(value) and value.isascii()):
            value = parse_typed(value)
    elif key in REPEATABLE_KEYS:
        value = "\n".join(filter(None, map(str.strip, value.split("\n"))))
    elif snapshot.kind != "wdb" and key in _LABELS:
        value = " ".join(value.split())
    # The narrow yen sign would read back as a backslash. Only a label may use the wide one.
    if snapshot.encoding in _JIS and (yen := value.find("¥")) >= 0:
        if key not in _LABELS:
            raise UnicodeEncodeError(snapshot.encoding, value, yen, yen + 1, "no such character")
        value = value.replace("¥", "￥")
    return as_stored(value, snapshot.encoding)


def name_for(url: str, taken: Collection[str]) -> str:
    """WDB allows only the characters of a file name."""
    try:
        parts = urlsplit(without_login(parse_typed(url)))
        place = (parts.hostname or "").removeprefix("www.") + parts.path
    except MalformedUrlError:
        place = ""
    words = re.sub(r"(?:%[0-9A-Fa-f]{2}|[^A-Za-z0-9._])+", "-", place)
    stem = words[:_LONGEST_MADE_NAME].strip("-.") or "page"
    names = (f"{stem}-{number}" if number > 1 else stem for number in count(1))
    return next(name for name in names if name not in taken)


def _watched(fields: Mapping[str, str]) -> tuple[str, ...]:
    parts = (fields.get(key, "") for key in ("KEY", "SELECT", "DROP", "IGNORE", "WHEN", "HEADER"))
    return (*address_of(fields.get("URI", ""), fields.get("VIRTUAL", "")), *parts)

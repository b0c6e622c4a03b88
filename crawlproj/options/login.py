"""Reads the values of the options for a form login. No message quotes a field's value."""

import json
import re
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

from crawlproj.options import values
from crawlproj.utils.errors import InputError
from crawlproj.utils.text import STRAY_MARKS
from crawlproj.web.input_files import read_input

_LINE = re.compile(r"([^\s=:]+)\s*=[ \t]*(.*)|([^\s=]+?):[ \t]+(.*)")
_NEXT_PAIR = re.compile(r"[&;,\s][\w.\[\]%-]+=")
_EXAMPLE = '{"user": "ann", "password": "..."}'


def url(value: Any) -> str:
    return values.url(value)


def form_fields(value: Any) -> tuple[tuple[str, str], ...]:
    """A mapping, a JSON object, or `@file` with a JSON object or `name=value` lines."""
    if isinstance(value, str):
        value = value.strip()
        value = _from_file(values.path(value[1:])) if value.startswith("@") else _from_json(value)
    if not isinstance(value, Mapping) or not value:
        raise ValueError(f"write it as a JSON object, like {_EXAMPLE}, or as @file")
    return tuple((str(name), _typed(name, each)) for name, each in value.items())


def _typed(name: str, value: Any) -> str:
    if isinstance(value, bool):
        return "on" if value else ""
    if not isinstance(value, str | int | float):
        raise ValueError(f"the value of {name!r} must be a string")
    if re.search(r"[\b\f\n\r\t]", str(value)):  # as JSON reads CORP\tanaka
        raise ValueError(
            f"the value of {name!r} holds a control character; in JSON, write a backslash twice"
        )
    return str(value)


def _from_json(text: str) -> Any:
    try:
        return json.loads(text, parse_float=str, parse_int=str)
    except json.JSONDecodeError as error:
        place = f"line {error.lineno}, column {error.colno}"
    raise ValueError(f"not valid JSON at {place}; write it like {_EXAMPLE}, or as @file")


def _from_file(path: Path) -> Any:
    try:
        text = read_input(path).text if path.is_file() else _read_once(path)
    except InputError as error:
        raise ValueError(str(error)) from None
    text = text.translate(STRAY_MARKS)
    if text.lstrip().startswith(("{", "[")):
        return _from_json(text)
    fields = {}
    for number, line in enumerate(map(str.strip, text.splitlines()), 1):
        if not line or line.startswith("#"):
            continue
        if not (found := _LINE.fullmatch(line)):
            raise ValueError(
                f"line {number} of {path} is not of the form name=value; "
                "a name with a colon or a blank needs JSON"
            )
        value = found[2] if found[1] else found[4]
        is_quoted = len(value) > 1 and value[0] == value[-1] and value[0] in "\"'"
        if not is_quoted and line == text.strip() and _NEXT_PAIR.search(value):
            raise ValueError(
                f"{path} seems to hold several fields on one line; "
                "write each on its own, or put the value in quotes"
            )
        fields[found[1] or found[3]] = value[1:-1] if is_quoted else value
    return fields


@cache
def _read_once(pipe: Path) -> str:
    """The options are read several times, and a pipe is empty after the first."""
    return read_input(pipe).text

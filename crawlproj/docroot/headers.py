"""Header lines (mod_headers), of which only X-Robots-Tag matters to a sitemap."""

import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass

from crawlproj.docroot.expressions import parse_expression
from crawlproj.docroot.judgement import UnknowableError
from crawlproj.docroot.octets import readable
from crawlproj.docroot.patterns import ApachePattern
from crawlproj.docroot.request import Request
from crawlproj.docroot.syntax import Directive

_VALUE_COUNTS = {
    **dict.fromkeys(("set", "setifempty", "add", "append", "merge", "note"), 1),
    **dict.fromkeys(("unset", "echo"), 0),
    **dict.fromkeys(("edit", "edit*"), 2),
}
_FIELD_NAME = re.compile(r"[-!#$%&'*+.^_`|~0-9A-Za-z]+")
_FORMAT = re.compile(r"%(?:\{[^}]*\}(?=.))?(.?)")


@dataclass(frozen=True, slots=True)
class RobotsHeader:
    always: bool
    action: str
    value: str
    variable: str
    """From "env=name" or "env=!name"; empty if the line has no condition."""


def parse_header(line: Directive) -> RobotsHeader | None:
    words = line.take(2)
    always = words[0].lower() == "always"
    if line.name == "header" and words[0].lower() in ("always", "onsuccess"):
        del words[0]
    action = words[0].lower()
    count = _VALUE_COUNTS.get(action)
    if count is None or not 2 + count <= len(words) <= 3 + count:
        raise line.invalid("unknown action or wrong number of arguments")
    value = words[2] if count == 1 else ""
    condition = "".join(words[2 + count :]).lower()
    _check_condition("".join(words[2 + count :]), line)
    _check_header(action, words[1], words[2 : 2 + count], line)
    is_robots = line.name == "header" and words[1].lower().removesuffix(":") == "x-robots-tag"
    if not is_robots or condition.startswith("expr=") or action in ("note", "echo") or count == 2:
        return None
    return RobotsHeader(always, action, value, condition.partition("=")[2])


def _check_condition(condition: str, line: Directive) -> None:
    if condition.lower().startswith("expr="):
        # Only a mistake matters here, not the value.
        with suppress(UnknowableError):
            parse_expression(condition[5:], line)
    elif not re.fullmatch(r"|early|env=!?[^!].*", condition, re.IGNORECASE):
        raise line.invalid("unknown condition")


def _check_header(action: str, name: str, values: list[str], line: Directive) -> None:
    if action.startswith("edit"):
        ApachePattern(values[0], line)
    elif values and line.name == "header" and not _FIELD_NAME.fullmatch(name.partition(":")[0]):
        raise line.invalid("bad header name")
    value = values[-1] if values else ""
    if not value.startswith("expr=") and not set(_FORMAT.findall(value)) <= {"%", *"tDlibes", ""}:
        raise line.invalid("unknown % format")


def robots_tag(headers: Iterable[RobotsHeader], request: Request) -> str:
    # "always" lines fill a table of their own; the response carries both.
    tables: dict[bool, list[str]] = {True: [], False: []}
    for header in headers:
        name = header.variable
        if name and (name.removeprefix("!") in request.env) == name.startswith("!"):
            continue
        values = tables[header.always]
        if header.action in ("set", "unset"):
            values.clear()
        if header.value not in ("", *values) and not (header.action == "setifempty" and values):
            values.append(header.value)
    return readable(", ".join(tables[True] + tables[False]))

"""Reads sitemapgen's sitemap.conf. It is Python, but only its literals are taken: nothing runs."""

import ast
import re
import warnings
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any
from urllib.parse import quote

from crawlproj.options import values
from crawlproj.utils.errors import InputError
from crawlproj.utils.text import nearest
from crawlproj.web.input_files import read_input

_DEFAULTS = {
    "SITEMAP_ACCEPT": ("*",),
    "SITEMAP_ELEMENTS": (
        "a:href",
        "area:href",
        "img:src",
        "embed:src",
        "iframe:src",
        "object:data",
    ),
}
_SETTINGS = {
    "urlbase": "SITEMAP_URL",
    "docroot": "SITEMAP_ROOT",
    "default": "SITEMAP_DIRECTORY_INDEX",
    "chkdir": None,  # whether a link names a folder is always examined
    "root": "SITEMAP_START",
    "exclude": "SITEMAP_EXCLUDE",
    "expose": "SITEMAP_EXPOSE",
}
_INDENTED_ASSIGNMENT = re.compile(r"^[^\S\n]+(?=\w+\s*=|#|$)", re.MULTILINE)
_PYTHON_2_RAW = re.compile(r"""((?:^|[=(\[,])[^\S\n]*)u(?=r["'])""", re.IGNORECASE | re.MULTILINE)
# What "\b" or "C:\new" becomes. A verbose pattern may be laid out with tabs and line breaks.
_ESCAPED_BY_MISTAKE = re.compile(r"[\x00-\x08\x0b\x0c]|\A(?!\s*\(\?\w*x).*?[\t\n\r]", re.DOTALL)
_BACKSLASH_ADVICE = 'a backslash is read as an escape; put r before the string, as in r"a\\b"'
_REGEX_SIGN = re.compile(r"[\\^$*+?()\[\]{}|]")


def settings_in(path: Path, *, overridden: Mapping[str, Any]) -> dict[str, Any]:
    """The file's SITEMAP_* settings. Values that `overridden` replaces go unchecked."""
    parsers: dict[str, Callable[[Any], Any]] = {
        "urlbase": lambda value: values.url(_string(value)),
        "docroot": lambda value: values.folder(path.parent / values.path(_string(value))),
        "default": _strings,
        "root": lambda value: tuple(f"./{quote(page.lstrip('/'))}" for page in _strings(value)),
        "exclude": _exclusion,
        "expose": _strings,
    }
    settings: dict[str, Any] = dict(_DEFAULTS)
    # As in Python, the last assignment to a name counts.
    last = {name: (line, value) for name, line, value in _assignments(path)}
    for name, (line, value) in last.items():
        setting = _SETTINGS[name]
        if setting and setting not in overridden and value not in (None, ""):
            try:
                settings[setting] = parsers[name](value)
            except ValueError as error:
                raise InputError(f"{path}:{line}: {name}: {error}") from error
            except OSError as error:
                raise InputError(f"{path}:{line}: {name}: {error.strerror}") from error
    for name, example in (("urlbase", "https://example.com"), ("docroot", "/var/www/html")):
        if _SETTINGS[name] not in {*settings, *overridden}:
            raise InputError(f'{path}: {name} is not set; add a line like {name}="{example}"')
    return settings


def _assignments(path: Path) -> Iterator[tuple[str, int, Any]]:
    for statement in _parse(path).body:
        place = f"{path}:{statement.lineno}"
        match statement:
            case ast.Expr(ast.Constant(str())):
                pass  # a docstring
            case ast.Assign(targets, value) if all(isinstance(each, ast.Name) for each in targets):
                for name in map(ast.unparse, targets):
                    if name not in _SETTINGS:
                        hint = f"the nearest is {nearest(name, _SETTINGS)!r}"
                        raise InputError(f"{place}: unknown name {name!r}; {hint}")
                    yield name, statement.lineno, _literal(value, f"{place}: {name}")
            case _:
                raise InputError(f"{place}: expected name=value; code is not run")


def _parse(path: Path) -> ast.Module:
    source = re.sub(r"\r\n?", "\n", read_input(path)[0]).replace("\ufeff", "").rstrip("\x1a")
    source = _PYTHON_2_RAW.sub(r"\1", _INDENTED_ASSIGNMENT.sub("", source))
    try:
        with warnings.catch_warnings(action="ignore"):  # "\." was a fine string in Python 2
            return ast.parse(source)
    except SyntaxError as error:
        cause = _BACKSLASH_ADVICE if "unicodeescape" in error.msg else error.msg
        raise InputError(f"{path}:{error.lineno or 1}: {cause}") from error
    except (ValueError, RecursionError, MemoryError) as error:
        raise InputError(f"{path}:1: not a sitemap.conf ({error})") from error


def _literal(node: ast.expr, place: str) -> Any:
    try:
        return ast.literal_eval(node)
    except (ValueError, TypeError, OverflowError, RecursionError) as error:
        wanted = "a quoted string, a tuple of them, True, False or None"
        raise InputError(f"{place}: expected {wanted}; code is not run") from error


def _string(value: Any) -> str:
    if not isinstance(value, str):
        raise ValueError(f"{value!r} is not a quoted string")
    if _ESCAPED_BY_MISTAKE.search(value.rstrip("\n")):
        raise ValueError(f"{value!r} holds a control character: {_BACKSLASH_ADVICE}")
    return value


def _strings(value: Any) -> tuple[str, ...]:
    """`("a")` lacks the comma that makes a tuple, but means one."""
    parts = value if isinstance(value, tuple | list) else [value]
    return tuple(filter(None, map(_string, parts)))


def _exclusion(value: Any) -> str:
    if isinstance(value, str):
        return values.pattern(_string(value)).source
    return values.pattern("|".join(map(_excluded_entry, _strings(value)))).source


def _excluded_entry(entry: str) -> str:
    """Before version 1.4 the entries were files, and a file's name can look like a pattern."""
    as_file = f"^{re.escape(entry.removeprefix('./').strip('/'))}(?:/|$)"
    if not _REGEX_SIGN.search(entry):
        return as_file
    try:
        return f"{as_file}|(?:{values.pattern(entry).source})"
    except ValueError:
        if entry.startswith(("^", "*")) or entry.endswith("$") or "\\" in entry:
            raise
        return as_file

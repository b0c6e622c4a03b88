"""Netlify, with its Pretty URLs setting on, as it is by default."""

import re
import tomllib
from collections.abc import Iterator
from itertools import takewhile
from typing import Any
from urllib.parse import parse_qs

from crawlproj.docroot.hosts.redirecting import (
    ABSOLUTE_URL,
    BadRuleError,
    RedirectingHost,
    check_target,
    shown_line,
)
from crawlproj.docroot.hosts.rules import REDIRECT_STATUSES, Rule, Rules
from crawlproj.docroot.judgement import Judgement

_SETTINGS_FILES = ("_redirects", "_headers", "netlify.toml")
_DOT_NAME = re.compile(r"(?:^|/)\.(?!well-known(?:/|$))")
_STATUS = re.compile(r"([0-9]{3})(!?)")
_PAIR = re.compile(r"[^/=]+=.*")
_TABLE_HEADER = re.compile(r"[ \t]*\[\[[ \t]*redirects[ \t]*\]\]")


class Netlify(RedirectingHost):
    ignores_case = True

    def _read_settings(self) -> None:
        rules = [*self._read_redirects(_from_words), *self._read_toml()]
        own = (rule for rule in rules if rule.origin in ("", self._origin))
        self._rules = Rules(own, ignores_last_slash=True)

    def _read_toml(self) -> Iterator[Rule]:
        text = self._files.text("netlify.toml", self.warnings)
        try:
            tables = tomllib.loads(text).get("redirects", [])
        except (ValueError, RecursionError) as error:
            self.warnings.append(f"netlify.toml: {error}")
            return
        lines = enumerate(text.split("\n"), 1)
        places = (f"netlify.toml:{number}" for number, line in lines if _TABLE_HEADER.match(line))
        for table in tables if isinstance(tables, list) else [tables]:
            place = next(places, "netlify.toml")
            try:
                yield _from_table(place, table)
            except BadRuleError as error:
                self.warnings.append(f"{place}: [[redirects]] ({error})")

    def _answer(self, path: str, query: str) -> Judgement:
        if path.startswith(".netlify/"):
            return Judgement(None, "answered by one of Netlify's services", path)
        judgement = self._from_files(path, query)
        is_shadowed = judgement.status != 404
        doubt = None
        for rule, values in self._rules.matching(self._prefix + path):
            if is_shadowed and not rule.is_forced:
                continue
            if rule.parameters and not parse_qs(query, True).keys() >= set(rule.parameters):
                continue
            if rule.parameters or "role" in rule.conditions:
                asked = "query" if rule.parameters else "visitor"
                return Judgement(None, f"{rule.line} (depends on the {asked})", path)
            if not rule.conditions:
                judgement = self._apply(rule, values, path, query)
                break
            doubt = doubt or Judgement(None, f"{rule.line} (depends on the visitor)", path)
        # What the other visitors get stands if it works, or a rule for `/` would end every walk.
        return doubt if doubt and (judgement.status or 0) >= 400 else judgement

    def _at_folder(self, path: str, query: str) -> Judgement | None:
        # about.html wins over about/index.html.
        return self._without_slash(path, query) or super()._at_folder(path, query)

    def _why_unpublished(self, path: str) -> str | None:
        if path in _SETTINGS_FILES:
            return f"Netlify reads {path} and does not serve it"
        if _DOT_NAME.search(path):
            return "Netlify does not publish names that start with a dot"
        return None


def _from_words(line: str, words: list[str]) -> Rule:
    """source [name=value ...] target [status[!]] [Condition=value ...]"""
    source, *rest = words
    parameters = list(takewhile(_PAIR.fullmatch, rest))
    rest = rest[len(parameters) :]
    if not rest:
        raise BadRuleError("the target is missing")
    # A rule that only asks for a role leaves its target out.
    is_guard = rest[0] in ("200", "200!") and len(rest) > 1
    target = source.replace("*", ":splat") if is_guard else rest.pop(0)
    status = _STATUS.fullmatch(rest[0]) if rest else None
    conditions = rest[1:] if status else rest
    if stray := [word for word in conditions if not _PAIR.fullmatch(word)]:
        raise BadRuleError(f"{stray[0][:40]!r} is neither a status nor a condition")
    return _rule(
        line,
        source,
        target,
        int(status[1]) if status else 301,
        is_forced=bool(status and status[2]),
        parameters=[each.partition("=")[0] for each in parameters],
        conditions=[each.partition("=")[0] for each in conditions],
    )


def _from_table(place: str, table: Any) -> Rule:
    defaults = {"from": "", "to": "", "status": 301, "force": False, "query": {}, "conditions": {}}
    if not isinstance(table, dict):
        raise BadRuleError("not a table")
    given: dict[str, Any] = defaults | table
    for name, default in defaults.items():
        if type(given[name]) is not type(default):
            raise BadRuleError(f"{name} has the wrong type")
    return _rule(
        shown_line(place, f"{given['from']} {given['to']} {given['status']}"),
        given["from"],
        given["to"] or (given["from"].replace("*", ":splat") if given["conditions"] else ""),
        given["status"],
        is_forced=given["force"],
        parameters=list(given["query"]),
        conditions=list(given["conditions"]),
    )


def _rule(
    line: str,
    source: str,
    target: str,
    status: int,
    *,
    is_forced: bool,
    parameters: list[str],
    conditions: list[str],
) -> Rule:
    origin = ""
    if url := ABSOLUTE_URL.match(source):
        origin, source = url[1].lower(), url[2] or "/"
    if not source.startswith("/"):
        raise BadRuleError("the source must start with /, http:// or https://")
    if "*" in source.removesuffix("/")[:-1]:
        raise BadRuleError("Netlify takes * only at the end of the source")
    check_target(target)
    if status not in (200, *REDIRECT_STATUSES) and not 400 <= status < 600:
        raise BadRuleError(f"{status} is not a status for a rule")
    # Signed= adds a signature to a proxied request and asks nothing of the visitor.
    asked = tuple(name.lower() for name in conditions if name.lower() not in ("sign", "signed"))
    return Rule(line, source, target, status, is_forced, origin, tuple(parameters), asked)

"""Runs one folder's rewrite rules on one request."""

import re
from dataclasses import dataclass

from crawlproj.docroot.expressions import ORDERINGS, leading_integer
from crawlproj.docroot.file_tests import FILE_TESTS, passes_file_test
from crawlproj.docroot.judgement import StatusError
from crawlproj.docroot.octets import escape
from crawlproj.docroot.patterns import Groups, group
from crawlproj.docroot.redirects import is_redirect
from crawlproj.docroot.request import Request
from crawlproj.docroot.rewrite_rules import Condition, Rewriting, Rule
from crawlproj.docroot.syntax import Directive

_MAX_ROUNDS = 200
_MAX_LENGTH = 16380
_REFERENCE = re.compile(r"\\(.)|([$%])([0-9])|([$%])\{([^{}]*)\}|[$%]\{")
_ABSOLUTE_URL = re.compile(r"(?:https?|ftp|wss?)://|mailto:|news:", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class InternalRedirect:
    target: str
    line: Directive


class Rewriter:
    """Applies one set of mod_rewrite rules to one request."""

    def __init__(self, rewriting: Rewriting, request: Request) -> None:
        self._rewriting = rewriting
        self._request = request
        folder = rewriting.folder
        self._prefix = "" if folder is None else request.site.root + folder
        self._rule_groups: Groups = ()
        self._condition_groups: Groups = ()
        self._redirect_status = 302
        self._redirecting = False
        self._original_query = request.query

    def run(self) -> InternalRedirect | None:
        """Raises StatusError for a refusal or a redirect that the browser sees."""
        request = self._request
        original = request.filename
        try:
            rule = self._last_rewriting_rule()
            result = request.filename
        finally:
            request.filename = original
        if rule is None:
            return None
        if re.search(r"[\x00-\x20\x7f]", request.query or "") and not (
            _ABSOLUTE_URL.match(result) and "ne" not in rule.flags
        ):
            raise StatusError(403, f"{rule.line} (the new query holds a blank)")
        if _ABSOLUTE_URL.match(result):
            raise StatusError(self._redirect_status, str(rule.line), self._location(result, rule))
        if self._redirecting:
            raise rule.line.unknowable("rewrites a redirect back into a local path")
        if result == original:
            return None
        site = request.site
        if self._prefix and result.startswith(self._prefix):
            base = self._rewriting.base or site.prefix + self._prefix.removeprefix(site.root)
            result = base.removesuffix("/") + "/" + result.removeprefix(self._prefix)
        elif result.startswith(site.root):
            result = site.prefix + result.removeprefix(site.root)
        query = "" if request.query is None else "?" + request.query
        return InternalRedirect(result + query, rule.line)

    def _last_rewriting_rule(self) -> Rule | None:
        rules = self._rewriting.rules
        last = None
        position = rounds = 0
        while position < len(rules):
            rule = rules[position]
            position += 1
            if self._request.is_subrequest and ("ns" in rule.flags or "r" in rule.flags):
                continue
            if not self._matches(rule):
                while position < len(rules) and "c" in rules[position - 1].flags:
                    position += 1
                continue
            if self._apply(rule):
                last = rule
            if rule.flags.keys() & {"l", "end", "pt"}:
                self._request.rewriting_ended = "end" in rule.flags
                break
            if "n" in rule.flags:
                position, rounds = 0, rounds + 1
                if rounds > _MAX_ROUNDS:
                    raise rule.line.unknowable(f"still rewriting after {_MAX_ROUNDS} rounds")
            else:
                position += max(0, leading_integer(rule.flags.get("s", "")))
        return last

    def _matches(self, rule: Rule) -> bool:
        request = self._request
        groups = rule.pattern.search(
            (request.filename + request.path_info).removeprefix(self._prefix)
        )
        if (groups is None) != rule.negated:
            return False
        self._rule_groups, self._condition_groups = groups or (), ()
        alternative_held = False
        for condition in rule.conditions:
            if "or" in condition.flags:
                alternative_held = alternative_held or self._holds(condition)
            elif alternative_held:
                alternative_held = False
            elif not self._holds(condition):
                return False
        return True

    def _holds(self, condition: Condition) -> bool:
        if condition.expression:
            return condition.expression(self._request) != condition.negated
        subject = self._expand(condition.subject, condition.line)
        if condition.pattern:
            groups = condition.pattern.search(subject)
            if groups and not condition.negated:
                self._condition_groups = groups
            held = groups is not None
        elif condition.source in FILE_TESTS:
            held = passes_file_test(condition.source, subject, self._request.site, condition.line)
        else:
            held = _compare(subject, condition)
        return held != condition.negated

    def _apply(self, rule: Rule) -> bool:
        """True if the rule changes the URL."""
        request, line = self._request, rule.line
        result = self._expand(rule.substitution, line, escaping="b" in rule.flags)
        for assignment in rule.assignments:
            name, _, value = self._expand(assignment, line).partition(":")
            if name.startswith("!"):
                request.env.pop(name[1:].lower(), None)
            else:
                request.env[name.lower()] = value
        if "p" in rule.flags or rule.flags.get("h") == "type-map" or (rule.status or 300) < 300:
            raise line.unknowable("the answer does not come from a file")
        if rule.status and not is_redirect(rule.status):
            raise StatusError(rule.status, str(line))
        if rule.substitution == "-":
            return False
        result = self._split_off_query(result, rule)
        if not result.startswith("/") and not _ABSOLUTE_URL.match(result):
            if not self._prefix:
                raise line.unknowable("a relative target inside <Files> or <If>")
            result = self._prefix + result
        if rule.status and not _ABSOLUTE_URL.match(result):
            result = request.site.origin + result
        self._redirect_status = rule.status or 302
        self._redirecting |= _ABSOLUTE_URL.match(result) is not None
        if len(result) > _MAX_LENGTH:
            raise line.invalid("the URL grows without end")
        request.filename = result
        if "dpi" in rule.flags:
            request.path_info = ""
        return True

    def _split_off_query(self, result: str, rule: Rule) -> str:
        request = self._request
        if "qsd" in rule.flags:
            request.query = None
        if "?" not in result:
            return result
        if "?" not in rule.substitution and "unsafeallow3f" not in rule.flags:
            raise StatusError(403, f"{rule.line} (an encoded question mark would start a query)")
        path, _, query = result.rpartition("?") if "qsl" in rule.flags else result.partition("?")
        if "qsa" in rule.flags:
            query = "&".join(filter(None, (query, request.query)))
        request.query = query.removesuffix("&") or None
        return path

    def _location(self, url: str, rule: Rule) -> str:
        site, query = self._request.site, self._request.query
        base = self._rewriting.base
        if base and self._prefix:
            url = url.replace(site.origin + self._prefix, site.origin + base.rstrip("/") + "/", 1)
        if url.startswith(site.origin + site.root):
            # Apache really sends the folder's path on the server's disk, which we cannot know.
            url = f"{site.origin}/DOCUMENT_ROOT/{url.removeprefix(site.origin + site.root)}"
        if "ne" not in rule.flags:
            url = escape(url, "[]")
            if query and query != self._original_query:
                query = escape(query)
        return f"{url}?{query}" if query else url

    def _expand(self, template: str, line: Directive, *, escaping: bool = False) -> str:
        def value(reference: re.Match[str]) -> str:
            if reference[1]:
                return reference[1]
            if reference[2]:
                groups = self._rule_groups if reference[2] == "$" else self._condition_groups
                text = group(groups, reference[3])
                return _escape_all(text) if escaping else text
            if reference[4] != "%":
                raise line.unknowable("rewrite maps and nested variables are not supported")
            return self._variable(reference[5], line)

        return _REFERENCE.sub(value, template)

    def _variable(self, name: str, line: Directive) -> str:
        kind, colon, key = name.upper().partition(":")
        if colon and kind == "HTTP":
            return self._request.header(key, line)
        if colon and kind == "ENV":
            return self._request.environment(key, line)
        return self._request.variable(kind, line) or ""


def _escape_all(text: str) -> str:
    return re.sub(r"[^A-Za-z0-9_]", lambda m: "+" if m[0] == " " else f"%{ord(m[0]):02x}", text)


def _compare(subject: str, condition: Condition) -> bool:
    source = condition.source
    if source in ("-F", "-U"):
        raise condition.line.unknowable("look-ahead conditions are not supported")
    if source.startswith("-"):
        compare = ORDERINGS[source[1:3]]
        return compare(leading_integer(subject), leading_integer(source[3:]))
    sign = next(sign for sign in ("<=", ">=", "<", ">", "=") if source.startswith(sign))
    compare = ORDERINGS[sign]
    other = "" if source == '=""' else source.removeprefix(sign)
    if "nc" in condition.flags:
        return compare(subject.lower(), other.lower())
    # Without [NC] the shorter string is the lesser one.
    return compare((len(subject), subject), (len(other), other))

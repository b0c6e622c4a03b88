"""Cloudflare Pages."""

import re
from collections import Counter
from dataclasses import replace

from crawlproj.docroot.hosts.host import served
from crawlproj.docroot.hosts.redirecting import BadRuleError, RedirectingHost, check_target
from crawlproj.docroot.hosts.rules import REDIRECT_STATUSES, Rule, Rules
from crawlproj.docroot.judgement import Judgement

_NOT_UPLOADED = re.compile(
    r"^(_redirects|_headers|_routes\.json|_worker\.js)(?:/|$)"
    r"|(?:^|/)(\.git|\.DS_Store|node_modules)(?:/|$)"
)
_STATUSES = [str(status) for status in (200, *REDIRECT_STATUSES)]
_LONGEST_RULE = 1000
_MOST_RULES = {"static": 2000, "dynamic": 100}


class Cloudflare(RedirectingHost):
    respelling_status = 308

    def _read_settings(self) -> None:
        self._counts: Counter[str] = Counter()
        self._rules = Rules(self._read_redirects(self._counted_rule), ignores_last_slash=False)
        self._has_worker = self._files.has("_worker.js")
        self._is_single_page = self._files.has("index.html") and not self._files.has("404.html")

    def _counted_rule(self, line: str, words: list[str]) -> Rule:
        rule = _from_words(line, words)
        kind = "dynamic" if rule.is_dynamic else "static"
        self._counts[kind] += 1
        if self._counts[kind] > _MOST_RULES[kind]:
            raise BadRuleError(f"Cloudflare takes only {_MOST_RULES[kind]} {kind} rules")
        return rule

    def _answer(self, path: str, query: str) -> Judgement:
        if path.startswith("cdn-cgi/"):
            return Judgement(None, "answered by one of Cloudflare's services", path)
        for rule, values in self._rules.matching(self._prefix + path):
            return self._apply(rule, values, path, query)
        judgement = self._from_files(path, query)
        if judgement.status == 404 and self._has_worker:
            return Judgement(None, "only _worker.js knows if it exists", path)
        if judgement.status == 404 and self._is_single_page:
            reason = f"{judgement.reason}; with no 404.html, visitors get the home page instead"
            return replace(judgement, reason=reason)
        return judgement

    def _at_folder(self, path: str, query: str) -> Judgement | None:
        return super()._at_folder(path, query) or self._without_slash(path, query)

    def _at_file(self, file: str, path: str, query: str) -> Judgement:
        spelling = self._spelling(file)
        return served(file) if spelling == path else self._respell(path, spelling, query)

    def _spelling(self, file: str) -> str:
        if file.rpartition("/")[2] == "index.html":
            return file.removesuffix("index.html")
        short = file.removesuffix(".html")
        is_free = short != file and short[-1:] not in "/." and not self._files.file(short)
        return short if is_free else file

    def _why_unpublished(self, path: str) -> str | None:
        found = _NOT_UPLOADED.search(path)
        return f"Cloudflare Pages does not serve {found[1] or found[2]}" if found else None


def _from_words(line: str, words: list[str]) -> Rule:
    if len(words) not in (2, 3):
        raise BadRuleError("Cloudflare takes a source, a target and a status, and no conditions")
    source, target, status = (*words, "302")[:3]
    if len(" ".join(words)) > _LONGEST_RULE:
        raise BadRuleError(f"longer than {_LONGEST_RULE} characters")
    if not source.startswith("/") or "?" in source:
        raise BadRuleError("the source must be a path that starts with / and has no query")
    if source.count("*") > 1:
        raise BadRuleError("the source has more than one *")
    check_target(target)
    if status not in _STATUSES:
        raise BadRuleError(f"Cloudflare takes only the statuses {', '.join(_STATUSES)}")
    if status == "200" and not target.startswith("/"):
        raise BadRuleError("Cloudflare does not proxy another site")
    if source.endswith("/*") and target.startswith("/") and re.search(r"/index(\.html)?$", target):
        raise BadRuleError("Cloudflare takes this for an endless loop")
    return Rule(line, source.partition("#")[0], target, int(status))

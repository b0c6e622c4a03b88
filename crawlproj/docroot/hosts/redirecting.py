"""What Netlify and Cloudflare Pages share: a _redirects file, and the effect of its rules."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import takewhile

from crawlproj.docroot.hosts.host import Host
from crawlproj.docroot.hosts.paths import normalized
from crawlproj.docroot.hosts.rules import REDIRECT_STATUSES, Rule
from crawlproj.docroot.judgement import Judgement
from crawlproj.utils.text import MERGE_MARKER

ABSOLUTE_URL = re.compile(r"(https?://[^/?#]+)(.*)", re.IGNORECASE)
# At the edge of a field. Inside one it may belong to a page's name.
_ODD_BLANK = re.compile(r"(?<![^ ])[\u3000\xa0]|[\u3000\xa0](?: |$|/|#|https?:|[0-9]{3}\b)")
_LONGEST_SHOWN = 200
_ASSET = re.compile(r"\.(?!html?$)[A-Za-z][A-Za-z0-9]{1,4}$")


class BadRuleError(Exception):
    """The host passes over this rule."""


class RedirectingHost(Host):
    def _read_redirects(self, parse: Callable[[str, list[str]], Rule]) -> Iterator[Rule]:
        lines = re.split(r"\r\n?|\n", self._files.text("_redirects", self.warnings))
        for number, text in enumerate(lines, 1):
            words = list(takewhile(lambda word: word[0] != "#", re.findall(r"[^ \t]+", text)))
            if words and not text.strip().startswith("#") and not text.isspace():
                line = shown_line(f"_redirects:{number}", " ".join(words))
                try:
                    _check_as_saved(" ".join(words))
                    yield parse(line, words)
                except BadRuleError as error:
                    self.warnings.append(f"{line} ({error})")

    def _apply(self, rule: Rule, values: dict[str, str], path: str, query: str) -> Judgement:
        target = rule.target_for(values)
        if rule.status in REDIRECT_STATUSES:
            address, mark, fragment = target.partition("#")
            if query and "?" not in address:
                address += f"?{query}"
            origin = self._origin if address.startswith("/") else ""
            if rule.target.startswith("//"):
                origin = origin.partition("//")[0]
            return Judgement(rule.status, rule.line, path, origin + address + mark + fragment)
        if rule.status != 200:
            return Judgement(rule.status, rule.line, path)
        if not target.startswith("/"):
            return Judgement(None, f"{rule.line} (another server answers)", path)
        page = self._rewritten(target)
        if page.status != 200:
            status = page.status and 404
            return Judgement(status, f"{rule.line} ({target}: {page.reason})", path)
        if rule.is_fallback and self._from_files(path, "").status == 404:
            return self._fallen_back(rule, path, page.path)
        return replace(page, reason=rule.line)

    def _rewritten(self, target: str) -> Judgement:
        """No rule applies to a rewrite's target, and any spelling of a page will do."""
        whole = normalized(re.split(r"[?#]", target)[0])
        if not f"{whole}/".startswith(self._prefix):
            return Judgement(None, "outside the root")
        path = whole[len(self._prefix) :]
        page = self._from_files(path, "")
        if page.location:
            return self._rewritten(page.location.removeprefix(self._origin))
        return page

    def _fallen_back(self, rule: Rule, path: str, page: str) -> Judgement:
        """The host says 200 whatever is asked, which must not pass for a working link."""
        if rule.source in ("/*", f"{self._prefix}*") or _ASSET.search(path):
            reason = f"no such file; visitors get {page} instead ({rule.line})"
            return Judgement(404, reason, path)
        return Judgement(None, f"{rule.line} (only {page} knows if it exists)", path)


def shown_line(place: str, text: str) -> str:
    shown = "".join(
        each if each.isprintable() else ascii(each)[1:-1] for each in text[:_LONGEST_SHOWN]
    )
    return f"{place}: {shown}{'…' if len(text) > _LONGEST_SHOWN else ''}"


def _check_as_saved(text: str) -> None:
    if MERGE_MARKER.match(text):
        raise BadRuleError("left by an unfinished merge")
    if _ODD_BLANK.search(text):
        raise BadRuleError("write a plain space in place of the full-width or no-break one")


def check_target(target: str) -> None:
    if not target.startswith("/") and not ABSOLUTE_URL.match(target):
        raise BadRuleError("the target must start with /, http:// or https://")

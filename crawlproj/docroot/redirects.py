"""Redirect and RedirectMatch (mod_alias)."""

import re

from crawlproj.docroot.expressions import leading_integer
from crawlproj.docroot.judgement import StatusError
from crawlproj.docroot.octets import escape
from crawlproj.docroot.patterns import ApachePattern, substitute
from crawlproj.docroot.request import Request
from crawlproj.docroot.syntax import Directive

STATUS_WORDS = {"permanent": 301, "temp": 302, "seeother": 303, "gone": 410}
STATUSES = frozenset(
    {100, 101, 102, 103, *range(200, 209), 226, *range(300, 306), 307, 308, *range(400, 418)}
    | {*range(421, 425), 426, 428, 429, 431, 451, *range(500, 509), 510, 511}
)


def is_url(text: str) -> bool:
    return re.match(r"[A-Za-z0-9+.-]+:", text) is not None


def is_redirect(status: int | None) -> bool:
    return status is not None and 300 <= status < 400


class Redirect:
    def __init__(self, line: Directive) -> None:
        self._line = line
        words = line.take(1, 3) if line.name in ("redirect", "redirectmatch") else line.take(2, 2)
        status = STATUS_WORDS.get(words[0].lower())
        if words[0][:1].isdecimal():
            status = leading_integer(words[0])
        if status is not None:
            del words[0]
        self._status = status or (301 if line.name == "redirectpermanent" else 302)
        expected = 2 if is_redirect(self._status) else 1
        if len(words) == expected - 1 and line.name in ("redirect", "redirectmatch"):
            # The form without a path covers the whole folder and takes an expression.
            self._source, self._target = None, "".join(words)
        elif len(words) == expected:
            self._source, self._target = words[0], "".join(words[1:])
        else:
            raise line.invalid("wrong number of arguments")
        self._pattern: ApachePattern | None = None
        if line.name == "redirectmatch" and self._source is not None:
            self._pattern = ApachePattern(self._source, line)
        if self._source and self._target and not self._pattern:
            self._check_target(self._target)

    @property
    def covers_folder(self) -> bool:
        return self._source is None

    def apply(self, request: Request) -> None:
        """Raises StatusError with the redirect, if the line applies to this request."""
        target = self._target_for(request.uri)
        if target is None:
            return
        if not 300 <= self._status < 600 or self._status not in STATUSES:
            raise self._line.unknowable("unusual status")
        if not is_redirect(self._status):
            raise StatusError(self._status, str(self._line))
        self._check_target(target)
        if target.startswith("/"):
            target = request.site.origin + target
        if request.query is not None and "?" not in target:
            target += "?" + request.query
        raise StatusError(self._status, str(self._line), target)

    def _check_target(self, target: str) -> None:
        if not target.startswith("/") and not is_url(target):
            raise self._line.invalid("the target is neither a URL nor an absolute path")

    def _target_for(self, uri: str) -> str | None:
        if self._source is None:
            if "%{" in self._target:
                raise self._line.unknowable("the target is an expression")
            return self._target
        if self._pattern:
            groups = self._pattern.search(uri)
            if groups is None:
                return None
            path, *tail = re.split(r"([?#])", substitute(self._target, groups), maxsplit=1)
            return escape(path) + "".join(tail)
        source = re.sub("/+", "/", self._source)
        if source and (uri + "/").startswith(source.removesuffix("/") + "/"):
            return self._target + escape(uri[len(source) :]) if uri.startswith(source) else None
        return None

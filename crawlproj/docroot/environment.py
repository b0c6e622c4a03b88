"""SetEnvIf and its relatives (mod_setenvif)."""

import re

from crawlproj.docroot.expressions import parse_expression
from crawlproj.docroot.patterns import ApachePattern, Groups, substitute
from crawlproj.docroot.request import Request
from crawlproj.docroot.syntax import Directive

_ATTRIBUTES = {
    "remote_addr": "REMOTE_ADDR",
    "remote_host": "REMOTE_HOST",
    "request_method": "REQUEST_METHOD",
    "request_protocol": "SERVER_PROTOCOL",
    "request_uri": "REQUEST_URI",
    "server_addr": "SERVER_ADDR",
}


class EnvironmentRule:
    def __init__(self, line: Directive) -> None:
        self._line = line
        self._test = self._header_names = None
        if line.name == "setenvifexpr":
            source, *self._assignments = line.take(2)
            self._test = parse_expression(source, line)
            return
        words = ["User-Agent", *line.take(2)] if line.name.startswith("browser") else line.take(3)
        self._attribute, source, *self._assignments = words
        ignore_case = line.name.endswith("nocase")
        self._pattern = ApachePattern(source, line, ignore_case=ignore_case)
        if not re.fullmatch(r"[-A-Za-z0-9_]*", self._attribute):
            self._header_names = ApachePattern(self._attribute, line, ignore_case=ignore_case)

    def apply(self, request: Request) -> None:
        groups = self._match(request)
        if groups is None:
            return
        for assignment in self._assignments:
            name, equals, value = assignment.partition("=")
            if name.startswith("!") and not equals:
                request.env.pop(name[1:].lower(), None)
            else:
                request.env[name.lower()] = substitute(value, groups) if equals else "1"

    def _match(self, request: Request) -> Groups | None:
        if self._test:
            return () if self._test(request) else None
        name = self._attribute.lower()
        if name in _ATTRIBUTES:
            subject = request.variable(_ATTRIBUTES[name], self._line) or ""
        else:
            if pattern := self._header_names:
                name = next((h for h in request.site.headers if pattern.search(h.title())), "")
            subject = request.header(name, self._line) or request.environment(name, self._line)
        return self._pattern.search(subject)

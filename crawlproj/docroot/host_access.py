"""Order, Allow, Deny and Satisfy (mod_access_compat)."""

from dataclasses import dataclass, field
from itertools import takewhile

from crawlproj.docroot.client import parse_subnet
from crawlproj.docroot.expressions import Test
from crawlproj.docroot.request import Request
from crawlproj.docroot.syntax import Directive


@dataclass(slots=True)
class HostAccess:
    """Never merged: any one of the four directives discards all that a parent said with them."""

    closing_order: Directive | None = None
    """The Order line that makes refusal the default."""
    satisfy_any: bool = False
    allows: list[tuple[Test, Directive]] = field(default_factory=list)
    denies: list[tuple[Test, Directive]] = field(default_factory=list)

    def read(self, line: Directive) -> None:
        if line.name == "order":
            order = line.choice("deny,allow", "allow,deny", "mutual-failure")
            self.closing_order = None if order == "deny,allow" else line
        elif line.name == "satisfy":
            self.satisfy_any = line.choice("all", "any") == "any"
        else:
            keyword, *words = line.take(2)
            if keyword.lower() != "from":
                raise line.invalid('"from" is missing')
            entries = self.allows if line.name == "allow" else self.denies
            entries.extend((_client_test(word, line), line) for word in takewhile(bool, words))

    def refusal(self, request: Request) -> Directive | None:
        allowed = any(test(request) for test, _ in self.allows)
        denial = next((line for test, line in self.denies if test(request)), None)
        if self.closing_order:
            return denial or (None if allowed else self.closing_order)
        return None if allowed else denial


def _client_test(word: str, line: Directive) -> Test:
    word = word.lower()
    if word.startswith("env=!"):
        return lambda request: word[5:] not in request.env
    if word.startswith("env="):
        return lambda request: word[4:] in request.env
    if word == "all":
        return lambda request: True
    if subnet := parse_subnet(word, line):
        return lambda request: request.client.in_subnet(subnet)
    if "#" in word:
        raise line.invalid("not a host name")
    return lambda request: request.client.in_domain(word)

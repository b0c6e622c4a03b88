"""Require and its containers (mod_authz_core), for a visitor with no password."""

from dataclasses import dataclass, field
from enum import Enum, auto
from itertools import takewhile

from crawlproj.docroot.client import parse_subnet
from crawlproj.docroot.expressions import Test, parse_expression
from crawlproj.docroot.modules import Modules
from crawlproj.docroot.request import Request
from crawlproj.docroot.syntax import Directive, split_first_word, split_words

METHODS = frozenset(
    """GET HEAD PUT POST DELETE CONNECT OPTIONS TRACE PATCH PROPFIND PROPPATCH MKCOL COPY MOVE LOCK
    UNLOCK VERSION-CONTROL CHECKOUT UNCHECKOUT CHECKIN UPDATE LABEL REPORT MKWORKSPACE MKACTIVITY
    BASELINE-CONTROL MERGE""".split()
)
_PROVIDER_MODULES = {
    **dict.fromkeys(("all", "env", "method", "expr"), "authz_core"),
    **dict.fromkeys(("ip", "host", "local", "forward-dns"), "authz_host"),
    **dict.fromkeys(("user", "valid-user"), "authz_user"),
    **dict.fromkeys(("group", "file-group"), "authz_groupfile"),
}


class Access(Enum):
    GRANTED = auto()
    DENIED = auto()
    NEEDS_USER = auto()
    NEUTRAL = auto()


_ALL_PRECEDENCE = (Access.DENIED, Access.NEEDS_USER, Access.GRANTED, Access.NEUTRAL)
_ANY_PRECEDENCE = (Access.GRANTED, Access.NEEDS_USER, Access.DENIED, Access.NEUTRAL)


@dataclass(slots=True)
class Requirement:
    """One Require line, or a container of `members`. A line with no `test` needs a login."""

    line: Directive
    test: Test | None = None
    members: list["Requirement"] = field(default_factory=list)
    needs_all: bool = False
    negated: bool = False
    covers_get: bool = True

    def add(self, member: "Requirement") -> None:
        if member.negated and not self.needs_all:
            raise member.line.invalid("a negation belongs inside <RequireAll>")
        self.members.append(member)
        self.covers_get = any(member.covers_get for member in self.members)

    def decide(self, request: Request, *, within_all: bool = True) -> tuple[Access, Directive]:
        if not self.covers_get:
            return (Access.GRANTED if within_all else Access.NEUTRAL), self.line
        line = self.line
        if self.members:
            precedence = _ALL_PRECEDENCE if self.needs_all else _ANY_PRECEDENCE
            access, line = min(
                (member.decide(request, within_all=self.needs_all) for member in self.members),
                key=lambda decision: precedence.index(decision[0]),
            )
        elif self.test is None:
            access = Access.NEEDS_USER
        else:
            access = Access.GRANTED if self.test(request) else Access.DENIED
        if self.negated:
            access = Access.DENIED if access is Access.GRANTED else Access.NEUTRAL
        return access, line


def parse_require(line: Directive, modules: Modules, *, covers_get: bool) -> Requirement:
    provider, rest = split_first_word(line.rest)
    negated = provider.lower() == "not"
    if negated:
        provider, rest = split_first_word(rest)
    module = _PROVIDER_MODULES.get(provider)
    if module is None and not modules.all_familiar and provider.lower() not in _PROVIDER_MODULES:
        raise line.unknowable("needs another module")
    if module is None or module not in modules:
        raise line.invalid("no loaded module knows this kind of requirement")
    needs_user = module in ("authz_user", "authz_groupfile")
    test = None if needs_user else _test(provider, rest, line)
    return Requirement(line, test, negated=negated, covers_get=covers_get)


def _test(provider: str, rest: str, line: Directive) -> Test:
    words = split_words(rest)
    match provider:
        case "all" if rest.lower() in ("granted", "denied"):
            return lambda request: rest.lower() == "granted"
        case "env":
            return lambda request: any(word.lower() in request.env for word in words)
        case "method" if METHODS.issuperset(words):
            return lambda request: "GET" in words or "HEAD" in words
        case "expr":
            quoted = rest.startswith('"') and rest.endswith('"')
            return parse_expression(rest[1:-1] if quoted else rest, line)
        case "local":
            return lambda request: request.client.is_local
        case "host" | "forward-dns":
            names = list(takewhile(lambda word: not word.startswith("#"), words))
            if provider == "host":
                return lambda request: any(request.client.in_domain(name) for name in names)
            return lambda request: request.client.host in [name.lower() for name in names]
        case "ip" if words:
            subnets = [subnet for word in words if (subnet := parse_subnet(word, line))]
            if len(subnets) == len(words):
                return lambda request: any(map(request.client.in_subnet, subnets))
    raise line.invalid("bad argument")

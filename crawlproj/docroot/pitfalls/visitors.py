"""Trial visitors, made up to fit the lines that name them."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from ipaddress import IPv4Address, IPv6Address

from crawlproj.docroot.client import parse_subnet
from crawlproj.docroot.syntax import Directive

# A block list may have thousands of entries, and each trial reads them all.
_MAX_VISITORS = 20


@dataclass(frozen=True, slots=True)
class Visitor:
    ip: str | None = None
    host: str | None = None
    variable: str | None = None


OUTSIDER = Visitor()


def words_of(line: Directive) -> list[str]:
    return [word.lower() for word in line.arguments]


def says(line: Directive, phrase: str) -> bool:
    return [line.name, *words_of(line)] == phrase.split()


def grants_all(line: Directive) -> bool:
    return says(line, "require all granted") or (line.name == "allow" and "all" in words_of(line))


def restricts(line: Directive) -> bool:
    return says(line, "order allow,deny") or (
        line.name in ("deny", "require") and not grants_all(line)
    )


def needs_user(line: Directive) -> bool:
    return line.name == "require" and words_of(line)[:1] in (["valid-user"], ["user"], ["group"])


def visitors_for(lines: Iterable[Directive]) -> list[Visitor]:
    named = [visitor for line in lines for visitor in _named_by(line)]
    return list(dict.fromkeys([OUTSIDER, *named]))[:_MAX_VISITORS]


def _named_by(line: Directive) -> Iterator[Visitor]:
    if line.name not in ("deny", "require"):
        return
    kind, *words = [word for word in words_of(line) if word != "not"] or [""]
    for word in words if kind in ("from", "ip", "host", "env") else ():
        if kind == "env" or word.startswith("env="):
            yield Visitor(variable=word.removeprefix("env="))
        elif kind != "host" and (subnet := parse_subnet(word, line)):
            yield Visitor(
                str((IPv4Address if subnet.version == 4 else IPv6Address)(subnet.address))
            )
        elif word != "all":
            yield Visitor(host="www" + word if word.startswith(".") else word)

"""The rules of one robots.txt, as RFC 9309 reads them."""

import re
from collections.abc import Iterator
from functools import cached_property

from protego import Protego

from crawlproj.web.decoding import decode

OWN_ROBOT, SEARCH_ROBOT = "crawlproj", "googlebot"
PARSED_BYTES = 1024 * 1024  # RFC 9309 asks for at least 500 KiB
_AGENT_LINE = re.compile(r"\s*+user[- ]?agent(?:\s*+:|\s)\s*+([\w*-]*)", re.I)
# With the misspellings that Protego obeys.
_RULE_LINE = re.compile(r"\s*+(?:allow|diss?all?ow|diasllow|disallaw)(?:[\s:]|$)", re.I)
# In X-Robots-Tag, any other word before a colon names a robot.
_DIRECTIVES_WITH_VALUES = ("max-", "unavailable_after")
_EVERY_ROBOT = ("robots", "*")
_SITEMAP_LINE = re.compile(r"\s*+site-?map", re.I)
# A BOM turns up inside a file that was joined from two; Ctrl-Z ends an MS-DOS file.
_STRAY_MARKS = str.maketrans("", "", "\ufeff\x1a")
# Typed with a Japanese input method. The owner's wish is plain, so it is obeyed.
_WIDE_COLON = re.compile(r"^([ \t]*+[A-Za-z-]++[ \t]*+)：", re.M)
_PRODUCT_TOKEN = re.compile(r"\S+://\S+|\S+@\S+|/[\w.-]+|([\w-]+)")
_COMPATIBLE = re.compile(r"\bcompatible;\s*([\w-]+)")
_COMMENT = re.compile(r"\([^()]*\)")
# What browsers say of themselves, and robots repeat.
_GENERIC_TOKEN = re.compile(
    r"mozilla|compatible|applewebkit|khtml|like|gecko|(?:headless)?chrome|chromium|safari|firefox"
    r"|edge?|opera|opr|msie|trident|version|mobile|windows|nt|win64|wow64|x64|x11|linux|x86_64"
    r"|ubuntu|android|macintosh|intel|mac|os|x|iphone|ipad|cpu|rv|[\d_]+"
)


class RobotRules:
    """What one robots.txt asks of one user agent. We choose the groups; Protego matches paths."""

    def __init__(self, body: bytes, user_agent: str) -> None:
        self._body = body[:PARSED_BYTES]
        text = "\n".join(decode(self._body, "text/plain").text.splitlines())
        lines = _WIDE_COLON.sub(r"\1:", text.translate(_STRAY_MARKS)).split("\n")
        named = {agent[1].lower() for line in lines if (agent := _AGENT_LINE.match(line))}
        name = next((name for name in _names_in(user_agent) if name in named), "*")
        self._rules = Protego.parse("\n".join(["User-agent: *", *_lines_for(name, lines)]))

    def allows(self, url: str) -> bool:
        return self._rules.can_fetch(url, "*")

    @cached_property
    def for_search_engines(self) -> "RobotRules":
        """What the same file asks of Googlebot, or else of every robot."""
        return RobotRules(self._body, SEARCH_ROBOT)

    @property
    def crawl_delay(self) -> float:
        return self._rules.crawl_delay("*") or 0.0

    @property
    def sitemaps(self) -> list[str]:
        return list(self._rules.sitemaps)


def _names_in(user_agent: str) -> list[str]:
    """The product tokens, the likeliest name first. A browser's count only if there is no other."""
    agent = user_agent.lower()
    ranked = " ".join([*_COMPATIBLE.findall(agent), _COMMENT.sub(" ", agent), agent])
    tokens = [token for token in _PRODUCT_TOKEN.findall(ranked) if token]
    return [token for token in tokens if not _GENERIC_TOKEN.fullmatch(token)] or tokens


def _lines_for(name: str, lines: list[str]) -> Iterator[str]:
    """The lines of every group with this name, and all Sitemap lines.

    Only a rule ends a group's User-agent lines: other records must not (RFC 9309, 2.2.4).
    """
    applies = has_rules = False
    for line in lines:
        if agent := _AGENT_LINE.match(line):
            applies = agent[1].lower() == name or (applies and not has_rules)
            has_rules = False
        else:
            has_rules = has_rules or bool(_RULE_LINE.match(line))
            if applies or _SITEMAP_LINE.match(line):
                yield line


def header_directives(values: list[str], robot: str = OWN_ROBOT) -> frozenset[str]:
    """What X-Robots-Tag headers ask of a robot. "googlebot: noindex" speaks to Google alone."""
    found = set()
    for value in values:
        applies = True
        for directive in value.lower().split(","):
            name, colon, rest = (part.strip() for part in directive.partition(":"))
            if colon and not name.startswith(_DIRECTIVES_WITH_VALUES) and " " not in name:
                applies, name = name in (robot, *_EVERY_ROBOT), rest
            if applies:
                found.update(name.split())
    return frozenset(found | {"noindex", "nofollow"} if "none" in found else found)

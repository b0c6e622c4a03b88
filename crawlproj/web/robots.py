"""The rules of one robots.txt, as RFC 9309 reads them."""

import re

from protego import Protego

from crawlproj.web.decoding import decode

PARSED_BYTES = 1024 * 1024  # RFC 9309 asks for at least 500 KiB
_AGENT_LINE = re.compile(r"^[ \t]*user[- ]?agent[ \t]*:[ \t]*([\w*-]+).*", re.I | re.M)
# A BOM turns up inside a file that was joined from two; Ctrl-Z ends an MS-DOS file.
_STRAY_MARKS = str.maketrans("", "", "\ufeff\x1a")
# Typed with a Japanese input method. The owner's wish is plain, so it is obeyed.
_WIDE_COLON = re.compile(r"^([ \t]*+[A-Za-z-]++[ \t]*+)：", re.M)
_PRODUCT_TOKEN = re.compile(r"\S+://\S+|\S+@\S+|([\w-]+)")


class RobotRules:
    def __init__(self, body: bytes, user_agent: str) -> None:
        self._user_agent = user_agent
        names = {"*", *(name.lower() for name in _PRODUCT_TOKEN.findall(user_agent))}
        text = "\n".join(decode(body[:PARSED_BYTES], "text/plain").text.splitlines())
        text = _WIDE_COLON.sub(r"\1:", text.translate(_STRAY_MARKS))
        # Protego would give us the group of "crawl" and miss that of "crawlproj/1.0".
        self._rules = Protego.parse(
            _AGENT_LINE.sub(
                lambda line: f"User-agent: {line[1] if line[1].lower() in names else '(other)'}",
                text,
            )
        )

    def allows(self, url: str) -> bool:
        return self._rules.can_fetch(url, self._user_agent)

    @property
    def crawl_delay(self) -> float:
        return self._rules.crawl_delay(self._user_agent) or 0.0

    @property
    def sitemaps(self) -> list[str]:
        return list(self._rules.sitemaps)


def header_directives(values: list[str]) -> frozenset[str]:
    """What X-Robots-Tag headers ask of us. "googlebot: noindex" speaks to Google alone."""
    found = set()
    for value in values:
        applies = True
        for directive in value.lower().split(","):
            name, colon, rest = (part.strip() for part in directive.partition(":"))
            if colon and not name.startswith(("max-", "unavailable_after")) and " " not in name:
                applies, name = name in ("crawlproj", "robots", "*"), rest
            if applies:
                found.update(name.split())
    return frozenset(found | {"noindex", "nofollow"} if "none" in found else found)

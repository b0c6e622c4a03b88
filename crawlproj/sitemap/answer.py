"""What a visitor gets at one URL, whether the disk or the live server was asked."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

from crawlproj.web.decoding import decode
from crawlproj.web.links import PageLinks, scan_css, scan_html
from crawlproj.web.reply import describe_status, is_passing_failure


class Verdict(StrEnum):
    OK = "ok"
    MISSING = "missing"
    DENIED = "denied"
    UNKNOWN = "unknown"
    REDIRECT = "redirect"
    EXCLUDED = "excluded"
    ERROR = "error"
    UNLINKED = "unlinked"


@dataclass(slots=True)
class Answer:
    verdict: Verdict
    reason: str | None = None
    path: str | None = None
    redirect: str | None = None
    # Lower case, without the dot; "html" for whatever counts as a page.
    extension: str = ""
    lastmod: datetime | None = None
    noindex: bool = False
    canonical: str | None = None
    # None if the resource was not read as a page, so that its fragments cannot be checked.
    anchors: frozenset[str] | None = None
    # Tells live URLs with one body apart from others; on disk the path does.
    digest: bytes | None = None
    links: PageLinks | None = None

    def read_html(self, url: str, body: bytes, content_type: str = "") -> None:
        text, encoding = decode(body, content_type)
        self.links = found = scan_html(text, url, encoding, anchors=True)
        self.anchors, self.canonical = found.anchors, found.canonical
        self.noindex |= "noindex" in found.robots
        if (refresh := found.refresh) and refresh.delay == 0 and refresh.url not in (None, url):
            self.verdict, self.redirect = Verdict.REDIRECT, refresh.url
            self.reason = f"meta refresh to {refresh.url}"

    def read_css(self, url: str, body: bytes, content_type: str = "text/css") -> None:
        text, encoding = decode(body, content_type)
        self.links = scan_css(text, url, encoding)


def answer_for_status(status: int) -> Answer:
    """For a status that is neither a success nor a redirect."""
    if status in (401, 403, 407, 451):
        verdict = Verdict.DENIED
    elif is_passing_failure(status):
        verdict = Verdict.ERROR
    else:
        verdict = Verdict.MISSING
    return Answer(verdict, describe_status(status))


def extension_of(path: str) -> str:
    name = path.partition("?")[0].rpartition("/")[2]
    return name.rpartition(".")[2].lower() if "." in name else ""

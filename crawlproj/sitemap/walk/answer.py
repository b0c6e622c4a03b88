"""What a visitor gets at one URL, whether the disk or the live server was asked."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

from crawlproj.web.links import PageLinks
from crawlproj.web.statuses import describe_status, is_transient_status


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
    # Why it is missing, if not simply for lack of a file.
    lacks_index: bool = False
    dangling: bool = False
    # The server's own list of a folder's files.
    is_listing: bool = False
    # The .htaccess line that was meant to close it, on a server that ignores .htaccess.
    exposed: str | None = None
    # The line that closes the file which this symbolic link leads to.
    closed_elsewhere: str | None = None
    # Too large to be read for links.
    unread: bool = False
    canonical: str | None = None
    # None if the resource was not read as a page, so that its fragments cannot be checked.
    anchors: frozenset[str] | None = None
    images: tuple[str, ...] = ()
    # (hreflang, URL)
    alternates: tuple[tuple[str, str], ...] = ()
    # Tells live URLs with one body apart from others; on disk the path does.
    digest: bytes | None = None
    # Of what a reader would call the content; only for lastmod=content.
    fingerprint: str | None = None
    # The walk takes these two away. The text is given where the site could be endless.
    links: PageLinks | None = None
    text: str | None = None


def answer_for_status(status: int) -> Answer:
    """For a status that is neither a success nor a redirect."""
    if status in (401, 403, 407, 451):
        verdict = Verdict.DENIED
    elif is_transient_status(status):
        verdict = Verdict.ERROR
    else:
        verdict = Verdict.MISSING
    return Answer(verdict, describe_status(status))


def extension_of(url: str) -> str:
    return file_extension(url.partition("?")[0])


def file_extension(path: str) -> str:
    name = path.rpartition("/")[2]
    return name.rpartition(".")[2].lower() if "." in name else ""

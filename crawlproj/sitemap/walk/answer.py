"""What a visitor gets at one URL, whether the disk or the live server was asked."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum, auto

from crawlproj.web.links import PageLinks
from crawlproj.web.not_found import Hint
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


class Cause(StrEnum):
    """Why a URL has its verdict, or is not listed. Code tests this and never the reason's words."""

    NOT_FOUND = auto()
    MALFORMED = auto()
    BAD_REDIRECT = auto()
    NO_INDEX = auto()
    DANGLING = auto()
    SERVER_FAILS = auto()
    TOO_DEEP = auto()
    TOO_LONG = auto()
    PATTERN = auto()
    OUT_OF_BOUNDS = auto()
    TRAP = auto()
    SYMLINK_LOOP = auto()
    DROPPED = auto()
    GIVEN_UP = auto()
    DISALLOWED = auto()
    EXPOSED = auto()
    NOINDEX = auto()
    FOLDER_LISTING = auto()
    EXTENSION = auto()
    NOT_CANONICAL = auto()
    SAME_FILE = auto()
    ERROR_PAGE = auto()


# The reason for one of these is its heading, a colon and a detail.
HEADINGS: dict[Cause | None, str] = {
    Cause.PATTERN: "matched by SITEMAP_EXCLUDE",
    Cause.EXPOSED: "exposed, as this server ignores .htaccess",
    Cause.NOT_CANONICAL: "not canonical",
    Cause.SAME_FILE: "the same file as another URL",
}


@dataclass(slots=True)
class Answer:
    """The verdict on one URL, its reason in words, and what was read there."""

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
    # A hash of the content, to find live URLs that give the same page. On disk the path shows that.
    digest: bytes | None = None
    # A hash of the main content; only for lastmod=content.
    fingerprint: str | None = None
    # The walk clears these two to save memory. The text is set only where traps are possible.
    links: PageLinks | None = None
    text: str | None = None
    # None if the verdict is all that code needs to know.
    cause: Cause | None = None
    # Of a redirect: its Location's own fragment, and whether it sets a cookie.
    redirect_fragment: str = ""
    sets_cookie: bool = False
    # Of a live page, as `not_found.judge` gives them.
    missing_hint: Hint = Hint.NONE
    signature: str | None = None
    # For finding the places of its links: the page's <base>, and whether it includes other files.
    base: str | None = None
    has_includes: bool = False


def answer_for_status(status: int) -> Answer:
    """For a status that is neither a success nor a redirect."""
    if status in (401, 403, 407, 451):
        verdict = Verdict.DENIED
    elif status == 405:  # it exists, but takes only a POST
        verdict = Verdict.UNKNOWN
    elif is_transient_status(status):
        verdict = Verdict.ERROR
    else:
        verdict = Verdict.MISSING
    return Answer(
        verdict, describe_status(status), cause=Cause.NOT_FOUND if status == 404 else None
    )


def extension_of(url: str) -> str:
    return file_extension(url.partition("?")[0])


def file_extension(path: str) -> str:
    name = path.rpartition("/")[2]
    return name.rpartition(".")[2].lower() if "." in name else ""

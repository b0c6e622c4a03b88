"""The requests for one copy of a page: its meta refreshes and its frames."""

from collections import deque
from collections.abc import Callable, Generator, Mapping, Sequence
from datetime import datetime
from typing import Any, NamedTuple, TypeVar
from urllib.parse import urlsplit

from crawlproj.antenna.checking.baseline import credible_header
from crawlproj.antenna.checking.copies import Copy
from crawlproj.antenna.checking.elsewhere import look_elsewhere
from crawlproj.documents.document import Document
from crawlproj.web.fault import TOO_MANY_REDIRECTS, Fault, FaultKind
from crawlproj.web.shells import script_redirect
from crawlproj.web.statuses import describe_status
from crawlproj.web.urls import normalize
from crawlproj.web.validators import conditions

_MOST_REFRESHES = 5
_MOST_FRAMES, _DEEPEST_FRAME = 12, 3
_LETTERS = {FaultKind.TIMEOUT: "T", FaultKind.CONNECT: "C"}


class PageRequest(NamedTuple):
    method: str
    # Empty for the target's own address.
    url: str = ""
    conditions: Mapping[str, bytes] = {}
    # Whether the answer is the check's own, and not a frame's or a second one.
    is_main: bool = True


class Fetched(NamedTuple):
    # It may be a 304.
    page: Document
    # Where meta refreshes led. Empty if there was none.
    forwarded_to: str
    frames: tuple[str, ...] = ()
    is_known: bool = False


_T = TypeVar("_T")
# It yields a request and is sent a Document or a Fault; or it yields a PDF or Office file and is
# sent its Contents or a ReadError.
Steps = Generator[PageRequest | Document, Any, _T]


class FailedCheckError(Exception):
    def __init__(self, letter: str, message: str) -> None:
        super().__init__(message)
        self.letter = letter

    @classmethod
    def of(cls, answer: Document | Fault) -> "FailedCheckError":
        if isinstance(answer, Fault):
            return cls(_LETTERS.get(answer.after or answer.kind, "E"), answer.message)
        return cls("N" if answer.status in (404, 410) else "E", describe_status(answer.status))


def fetch_page(
    url: str,
    conditions_for: Callable[[str], Mapping[str, bytes]],
    *,
    is_main: bool,
    is_known: Callable[[Document, str], bool] = lambda reply, url: False,
) -> Steps[Fetched]:
    """`is_known` says that an answer at a URL is the stored page, which need not be looked into."""
    for _ in range(_MOST_REFRESHES + 1):
        request = PageRequest("GET", url, conditions_for(url), is_main)
        reply = yield request
        if isinstance(reply, Document) and reply.status == 304 and request.conditions:
            return Fetched(reply, url)
        if isinstance(reply, Fault) or not reply.succeeded:
            raise FailedCheckError.of(reply)
        if is_known(reply, url):
            return Fetched(reply, url, is_known=True)
        refresh, frames = look_elsewhere(reply)
        if reply.is_rendered:
            refresh = script_redirect(reply.url, reply.header("refresh")) or refresh
        if not refresh:
            return Fetched(reply, url, frames)
        url = refresh
    raise FailedCheckError("E", TOO_MANY_REDIRECTS.message)


def fetch_frames(
    page: Document,
    frames: Sequence[str],
    stored: Callable[[], Copy | None],
    now: datetime,
    *,
    conditional: bool,
) -> Steps[Copy]:
    """A frame that fails keeps its stored text, so that it hides no change in the others."""
    copy = Copy(page)
    waiting = deque((url, 1) for url in frames)
    earlier = kept.frames if waiting and (kept := stored()) else {}
    seen = {normalize(page.url)} if waiting else set()
    failures: list[FailedCheckError] = []
    answered = 0
    while waiting:
        url, depth = waiting.popleft()
        if url in seen:
            continue
        seen.add(url)
        is_beyond = depth > _DEEPEST_FRAME or answered + len(failures) >= _MOST_FRAMES
        if is_beyond or _site(url) != _site(page.url):
            copy.unread_frames.append(url)
            continue
        frame = earlier.get(url)
        try:
            reply = yield from _fetch_frame(url, frame if conditional else None, now)
        except FailedCheckError as error:
            failures.append(FailedCheckError(error.letter, f"frame {url}: {error}"))
        else:
            answered += 1
            frame = frame if reply.status == 304 else reply
        if frame:
            copy.frames[url] = frame
            waiting += ((inner, depth + 1) for inner in look_elsewhere(frame).frames)
    if failures and not answered:
        raise failures[0]
    copy.warning = f"not compared: {failures[0]}" if failures else ""
    return copy


def _fetch_frame(url: str, stored: Document | None, now: datetime) -> Steps[Document]:
    def conditions_for(asked: str) -> Mapping[str, bytes]:
        if stored is None or stored.url != asked:
            return {}
        modified = stored.header("last-modified") if credible_header(stored, now) else None
        return conditions(stored.header("etag"), modified)

    return (yield from fetch_page(url, conditions_for, is_main=False)).page


def _site(url: str) -> str:
    return urlsplit(normalize(url)).netloc.rpartition("@")[2].removeprefix("www.")

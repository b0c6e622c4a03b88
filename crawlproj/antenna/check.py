"""What one request says about one target."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from selectolax.lexbor import LexborHTMLParser

from crawlproj.antenna.config import Target
from crawlproj.antenna.keys import BadPatternError, search_key
from crawlproj.times import parse_http_date
from crawlproj.web.decoding import decode, is_html
from crawlproj.web.fault import Fault, FaultKind
from crawlproj.web.reply import Reply, describe_status

_FIRST_CREDIBLE_YEAR = 1995
_GENERATED_ON_REQUEST = timedelta(seconds=2)
_LETTERS = {FaultKind.TIMEOUT: "T", FaultKind.CONNECT: "C"}


@dataclass
class Check:
    target: Target
    at: datetime
    method: str | None = None
    status: int | None = None
    error: str | None = None
    message: str | None = None
    last_modified: datetime | None = None
    date_only: bool = False
    evidence: str | None = None
    title: str = ""
    author: str = ""
    server: str = ""
    content_type: str = ""


def first_method(target: Target) -> str:
    return "GET" if target.key or target.method.startswith("GET") else "HEAD"


def without_request(target: Target, now: datetime) -> Check | None:
    if target.problem:
        return Check(target, now, error="E", message=target.problem)
    if target.method == "REMOTE":
        return Check(target, now, "REMOTE", error="R", message="no remote antenna has this page")
    return None


def head_suffices(reply: Reply, now: datetime) -> bool:
    """Servers that refuse HEAD do so with any status, 404 included."""
    return reply.succeeded and _credible_header(reply, now) is not None


def check_fault(target: Target, method: str, fault: Fault, now: datetime) -> Check:
    return Check(target, now, method, error=_LETTERS.get(fault.kind, "E"), message=fault.message)


def check_reply(target: Target, method: str, reply: Reply, now: datetime, zone: ZoneInfo) -> Check:
    check = Check(target, now, method, reply.status, server=reply.header("server"))
    if not reply.succeeded:
        check.error = "N" if reply.status in (404, 410) else "E"
        check.message = describe_status(reply.status)
        return check
    check.content_type = reply.content_type
    text = decode(reply.body, reply.content_type).text
    if text and not target.virtual and is_html(reply.content_type, reply.body):
        _read_names(check, text)
    if target.key:
        _read_key(check, reply, text, zone)
    elif instant := _credible_header(reply, now):
        check.last_modified, check.evidence = instant, "header"
    return check


def _credible_header(reply: Reply, now: datetime) -> datetime | None:
    instant = reply.last_modified
    sent = parse_http_date(reply.header("date")) or now
    if instant and instant.year >= _FIRST_CREDIBLE_YEAR and instant < sent - _GENERATED_ON_REQUEST:
        return instant
    return None


def _read_names(check: Check, html: str) -> None:
    page = LexborHTMLParser(html)
    if title := page.css_first("title"):
        check.title = " ".join(title.text().split())
    if author := page.css_first('meta[name="author" i]'):
        check.author = " ".join((author.attributes.get("content") or "").split())


def _read_key(check: Check, reply: Reply, text: str, zone: ZoneInfo) -> None:
    headers = [(name.title(), value) for name, values in reply.headers.items() for value in values]
    try:
        match = search_key(check.target.key, headers, text, check.at, zone)
    except BadPatternError as error:
        check.error, check.message = "D", str(error)
        return
    if match is None:
        check.error, check.message = "D", "the KEY matches no line that holds a time"
    else:
        check.last_modified, check.date_only = match.time.instant, match.time.date_only
        check.evidence = "text"

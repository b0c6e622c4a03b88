"""What another site's answer says about a link to it. Only a clear "no" counts as broken."""

from crawlproj.documents.document import Document
from crawlproj.sitemap.walk.answer import Answer, Cause, Verdict
from crawlproj.web.fault import NO_VALID_RESPONSE, Fault, FaultKind
from crawlproj.web.statuses import describe_status

_GONE = (404, 410)
_BOT_WALL_HEADERS = ("cf-mitigated", "x-datadome", "x-amzn-waf-action")


def needs_get(reply: Document) -> bool:
    """Many servers answer HEAD wrongly. One that asks us to slow down is not asked again."""
    return not reply.succeeded and reply.status != 429


def needs_get_after(fault: Fault) -> bool:
    """Some servers drop a HEAD request, or leave it waiting."""
    return fault == NO_VALID_RESPONSE or fault.kind is FaultKind.TIMEOUT


def judge_reply(reply: Document) -> Answer:
    status = describe_status(reply.status)
    if any(map(reply.header, _BOT_WALL_HEADERS)) and reply.status not in (200, *_GONE):
        return Answer(Verdict.UNKNOWN, f"{status}: a wall against robots")
    if reply.succeeded:
        return Answer(Verdict.OK, "on another site")
    if reply.status in _GONE:
        return Answer(Verdict.MISSING, status)
    if reply.status in (500, 502, 504):
        return Answer(Verdict.ERROR, status)
    return Answer(Verdict.UNKNOWN, f"{status}: it may still open in a browser")


def judge_fault(fault: Fault) -> Answer:
    kind = fault.after or fault.kind
    if kind is FaultKind.DROPPED:
        return Answer(Verdict.EXCLUDED, fault.message, cause=Cause.DROPPED)
    if kind is FaultKind.TOO_LARGE:
        return Answer(Verdict.OK, "on another site")
    if kind is FaultKind.CONNECT and fault != NO_VALID_RESPONSE:
        return Answer(Verdict.MISSING, fault.message)
    return Answer(Verdict.ERROR if kind is FaultKind.TIMEOUT else Verdict.UNKNOWN, fault.message)

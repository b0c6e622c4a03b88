"""Answers from the live server."""

import hashlib

from crawlproj.sitemap.answer import Answer, Verdict, answer_for_status, extension_of
from crawlproj.web.decoding import is_html
from crawlproj.web.fault import BAD_REDIRECT, Fault, FaultKind
from crawlproj.web.reply import HTML_TYPES, Reply

READ_TYPES = (*HTML_TYPES, "text/css")


def answer_for_reply(reply: Reply) -> Answer:
    if reply.is_redirect:
        if target := reply.redirect_target():
            return Answer(Verdict.REDIRECT, f"{reply.status} to {target}", redirect=target)
        return Answer(Verdict.MISSING, BAD_REDIRECT.message)
    answer = Answer(Verdict.OK) if reply.succeeded else answer_for_status(reply.status)
    answer.extension = _extension(reply.url)
    if not reply.succeeded:
        return answer
    answer.lastmod = reply.last_modified
    answer.noindex = "noindex" in reply.robots
    if is_html(reply.content_type, reply.body):
        answer.extension = "html"
        answer.digest = hashlib.sha256(reply.body).digest()
        answer.read_html(reply.url, reply.body, reply.content_type)
    elif reply.content_type.lower().startswith("text/css"):
        answer.read_css(reply.url, reply.body, reply.content_type)
    return answer


def answer_for_fault(url: str, fault: Fault) -> Answer:
    if fault.kind is FaultKind.DISALLOWED:
        return Answer(Verdict.OK, fault.message, extension=_extension(url))
    if fault.kind is FaultKind.TOO_LARGE:
        return Answer(
            Verdict.OK, f"{fault.message}, so its links went unread", extension=_extension(url)
        )
    return Answer(Verdict.ERROR, fault.message, extension=_extension(url))


def _extension(url: str) -> str:
    return "html" if url.partition("?")[0].endswith("/") else extension_of(url)

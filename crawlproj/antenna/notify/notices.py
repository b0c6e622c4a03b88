"""Notices of changes and failures: their fields, their text, and the webhook call."""

import base64
import json
from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import datetime
from typing import Any
from zoneinfo import ZoneInfo

from crawlproj.antenna.checking.check import Check, split_diff
from crawlproj.antenna.checking.excerpt import excerpt
from crawlproj.antenna.config.model import without_login
from crawlproj.antenna.notify.errors import (
    REPLY_BYTES,
    Blame,
    DeliveryError,
    http_refusal,
    secrets_in,
)
from crawlproj.antenna.notify.inert import inert_text, inert_url
from crawlproj.antenna.publish.wording import Wording
from crawlproj.utils.text import hide_credentials, printable, valid_text
from crawlproj.utils.times import iso, iso_or_none
from crawlproj.web import urls

__all__ = [
    "DeliveryError",
    "Notice",
    "chat_text",
    "failure_notice_of",
    "mail_text",
    "notice_of",
    "send_webhook",
    "shortenings",
]

# A notice with a "state" reports a failure or a recovery. Any other reports a change.
Notice = dict[str, Any]

_DIGEST_PAGES = 10
_DIGEST_WIDTH = 120
_MAIL_LINES = 10
_CHAT_LINES, _CHAT_WIDTH = 5, 200
# Markdown would show both + and - as the same bullet.
_CHAT_MARKS = str.maketrans("+-", "＋－")
_SUBJECT_WIDTH = 60
# The lines and the width of each shorter form of a notice.
_SHORTER = ((4, 120), (1, 60), (0, 40))
_FAILURES_BEFORE_NOTICE = 3
# A server may hang up on a body above its limit without reading it.
_SURELY_SMALL = 8192


def notice_of(check: Check) -> Notice:
    target, record = check.target, check.record
    change = record.changes[-1] if record.changes else None
    return {
        "name": target.name,
        "url": target.public_url,
        "title": check.title or target.name,
        "last_modified": iso_or_none(record.shown_time),
        "date_only": record.date_only and not record.shows_first_seen,
        "evidence": record.evidence,
        "diff": change.diff if change else "",
        "noticed": iso(change.noticed if change else check.at),
    }


def failure_notice_of(check: Check) -> Notice | None:
    """A notice if this check is the page's third failure in a row, or its recovery after that."""
    record, target = check.record, check.target
    was_told = check.earlier_failures >= _FAILURES_BEFORE_NOTICE
    if check.error and record.failures >= _FAILURES_BEFORE_NOTICE and not was_told:
        state = "failing"
    elif was_told and not record.failures:
        state = "recovered"
    else:
        return None
    return {
        "name": without_login(target.name),
        "url": target.public_url,
        "title": check.title or without_login(target.name),
        "state": state,
        "failures": record.failures or check.earlier_failures,
        "error": check.error,
        "message": hide_credentials(check.message or "") if check.error else None,
        "noticed": iso(check.at),
    }


def shortenings(notice: Notice) -> list[Notice]:
    """The notice, and then ever shorter forms of it. Each keeps the page's URL."""
    forms = [notice]
    for count, width in _SHORTER:
        form = notice | {
            name: excerpt(notice[name], (), width)
            for name in ("title", "message")
            if notice.get(name)
        }
        if notice.get("diff"):
            form["diff"] = "\n".join(_changed_lines(notice, width)[:count])
        if form | {"shortened": True} != forms[-1] and form != notice:
            forms.append(form | {"shortened": True})
    return forms


def mail_text(
    notices: Sequence[Notice], *, title: str, language: str, zone: ZoneInfo
) -> tuple[str, str]:
    """The subject and the body."""
    words = Wording(language)
    paragraphs = []
    for notice in _newest_first(notices):
        lines = [notice["title"], notice["url"], _status_line(notice, words, zone)]
        lines += [
            f"  {line}" for line in _first(_changed_lines(notice), _MAIL_LINES, notice, words)
        ]
        paragraphs.append("\n".join(printable(line) for line in lines if line))
    return printable(f"[{title}] {_news(notices, words)}"), "\n\n".join(paragraphs) + "\n"


def chat_text(
    notices: Sequence[Notice], *, title: str, language: str, zone: ZoneInfo
) -> tuple[str, str]:
    """The title and the body. Both read the same as plain text and as Markdown."""
    words = Wording(language)
    paragraphs = []
    for notice in notices:
        lines = [notice["title"] and f"• {_for_chat(notice['title'])}", inert_url(notice["url"])]
        lines.append(inert_text(_status_line(notice, words, zone)))
        changed = _first(_changed_lines(notice, _CHAT_WIDTH), _CHAT_LINES, notice, words)
        lines += [line[0].translate(_CHAT_MARKS) + inert_text(line[1:]) for line in changed]
        paragraphs.append("\n".join(filter(None, lines)))
    news = _news(notices, words, lambda text: excerpt(text, (), _SUBJECT_WIDTH))
    return valid_text(inert_text(f"{title}: {news}")), valid_text("\n\n".join(paragraphs))


def _news(notices: Sequence[Notice], words: Wording, cut: Callable[[str], str] = str) -> str:
    parts = []
    for state in ("subject", "failing", "recovered", "test"):
        pages = _latest_of_each_page([n for n in notices if n.get("state", "subject") == state])
        if len(pages) == 1:
            parts.append(words.say(f"{state}_one", cut(pages[0]["title"])))
        elif pages:
            parts.append(words.say(f"{state}_many", len(pages)))
    return words.say("comma").join(parts)


def _status_line(notice: Notice, words: Wording, zone: ZoneInfo) -> str:
    if "state" in notice:
        return _state(notice, words)
    if not notice["last_modified"]:
        return ""
    local = datetime.fromisoformat(notice["last_modified"]).astimezone(zone)
    form = "%Y-%m-%d" if notice.get("date_only") else "%Y-%m-%d %H:%M %Z"
    return words.say("updated", local.strftime(form))


def _state(notice: Notice, words: Wording) -> str:
    cause = words.failure(notice["error"], notice["message"]) if notice.get("error") else ""
    return words.say(f"{notice['state']}_text", notice.get("failures"), cause)


def _changed_lines(notice: Notice, width: int | None = None) -> list[str]:
    added, removed = split_diff(notice.get("diff"))
    return [
        f"{mark} {excerpt(line, others, width) if width else line}"
        for mark, lines, others in (("+", added, removed), ("-", removed, added))
        for line in lines
    ]


def _first(lines: list[str], count: int, notice: Notice, words: Wording) -> list[str]:
    if notice.get("shortened"):
        return [*lines[:count], f"({words.say('shortened')})"]
    rest = len(lines[count:])
    return [*lines[:count], f"({words.say('more', rest)})"] if rest else lines


def send_webhook(
    url: str,
    notices: Sequence[Notice],
    *,
    title: str,
    user_agent: str,
    timeout: float,
    language: str = "en",
) -> None:
    from http.client import HTTPException

    try:
        if not urls.is_http(url):
            raise DeliveryError("webhook: not an http(s) URL")
        address = urls.without_credentials(urls.resolve(url, url))
        # The path is the secret of most webhooks, so messages name only the origin.
        place = f"webhook at {urls.origin(url)}"
    except urls.MalformedUrlError:
        raise DeliveryError("webhook: not a valid URL") from None
    headers = {"Content-Type": "application/json; charset=utf-8", "User-Agent": user_agent}
    secrets = secrets_in(url)
    if login := urls.credentials(url):
        secrets.append(base64.b64encode(":".join(login).encode()).decode())
        headers["Authorization"] = f"Basic {secrets[-1]}"
    payload = {
        "antenna": title,
        "text": _digest(notices, title, Wording(language)),
        "changes": [notice for notice in notices if "state" not in notice],
    }
    if failures := [each for each in notices if each.get("state") in ("failing", "recovered")]:
        payload["failures"] = failures
    body = json.dumps(payload, ensure_ascii=False).encode(errors="replace")
    try:
        status, reply, pause = _post(address, body, headers, timeout)
    except OSError as error:
        reason = getattr(error, "reason", None)
        inner = reason if isinstance(reason, OSError) else error
        hung_up = isinstance(inner, BrokenPipeError | ConnectionResetError)
        blame = Blame.MESSAGE if hung_up and len(body) > _SURELY_SMALL else Blame.DESTINATION
        raise DeliveryError(printable(f"{place}: {inner.strerror or inner}"), blame) from None
    except (HTTPException, ValueError) as error:
        # Their messages quote the request or the answer, and either may hold the path.
        raise DeliveryError(f"{place}: no valid HTTP exchange ({type(error).__name__})") from None
    if not 200 <= status < 300:
        raise http_refusal(place, status, reply, pause, secrets)


def _post(
    url: str, body: bytes, headers: dict[str, str], timeout: float
) -> tuple[int, bytes, str | None]:
    """The status, the start of a refusal's body, and Retry-After."""
    import ssl
    from http.client import HTTPException
    from urllib import request

    # Not build_opener(), whose handlers follow redirects and read other schemes.
    opener = request.OpenerDirector()
    opener.add_handler(request.ProxyHandler())
    opener.add_handler(request.HTTPHandler())
    opener.add_handler(request.HTTPSHandler(context=ssl.create_default_context()))
    opener.add_handler(request.UnknownHandler())
    with opener.open(request.Request(url, body, headers), timeout=timeout) as response:
        reply = b""
        if response.status >= 400:
            with suppress(OSError, HTTPException):
                reply = response.read(REPLY_BYTES)
        return response.status, reply, response.headers["Retry-After"]


def _digest(notices: Sequence[Notice], title: str, words: Wording) -> str:
    changed = _latest_of_each_page([notice for notice in notices if "state" not in notice])
    others = [notice for notice in notices if "state" in notice]
    news = [words.say("digest_one" if len(changed) == 1 else "subject_many", len(changed))]
    news = news if changed else []
    if others:
        news.append(_for_chat(_news(others, words)))
    lines = [f"{_for_chat(title)}: {words.say('comma').join(news)}"]
    pages = [notice for notice in (*others, *changed) if notice["url"]]
    for notice in pages[:_DIGEST_PAGES]:
        lines.append(f"• {_for_chat(notice['title'])} {inert_url(notice['url'])}")
        if "state" in notice:
            lines.append(f"  {_for_chat(_state(notice, words))}")
        added, removed = split_diff(notice.get("diff"))
        lines += [f"  + {_for_chat(line, removed)}" for line in added[:1]]
    if rest := pages[_DIGEST_PAGES:]:
        lines.append(words.say("more_pages", len(rest)))
    return "\n".join(lines)


def _for_chat(text: str, earlier: Sequence[str] = ()) -> str:
    return inert_text(excerpt(text, earlier, _DIGEST_WIDTH))


def _newest_first(notices: Sequence[Notice]) -> list[Notice]:
    return sorted(notices, key=lambda notice: notice["noticed"], reverse=True)


def _latest_of_each_page(notices: Sequence[Notice]) -> list[Notice]:
    """Notices that waited from an earlier run can name a page twice."""
    pages: dict[tuple[str, str], Notice] = {}
    for notice in _newest_first(notices):
        pages.setdefault((notice["name"], notice["url"]), notice)
    return list(pages.values())

"""Tells people of a run's changes: what a notice holds, its text, and the webhook call."""

import base64
import json
from collections.abc import Sequence
from datetime import datetime
from typing import Any
from zoneinfo import ZoneInfo

from crawlproj.antenna.checking.check import Check, split_diff
from crawlproj.antenna.checking.excerpt import excerpt
from crawlproj.antenna.notify.mail import DeliveryError
from crawlproj.antenna.publish.wording import Wording
from crawlproj.utils.text import counted, printable
from crawlproj.utils.times import iso, iso_or_none
from crawlproj.web import urls

__all__ = ["DeliveryError", "Notice", "mail_text", "notice_of", "send_webhook"]

Notice = dict[str, Any]

_DIGEST_PAGES = 10
_DIGEST_WIDTH = 120
_MAIL_LINES = 10
# Chat services read <!channel>, <url|label> and @everyone in a message as commands.
_CHAT_SAFE = str.maketrans("<>@", "＜＞＠")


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


def mail_text(
    notices: Sequence[Notice], *, title: str, language: str, zone: ZoneInfo
) -> tuple[str, str]:
    """The subject and the body."""
    words = Wording(language)
    pages = len(_latest_of_each_page(notices))
    if pages == 1:
        news = words.say("subject_one", notices[-1]["title"])
    else:
        news = words.say("subject_many", pages)
    paragraphs = []
    for notice in _newest_first(notices):
        lines = [notice["title"], notice["url"]]
        if notice["last_modified"]:
            local = datetime.fromisoformat(notice["last_modified"]).astimezone(zone)
            form = "%Y-%m-%d" if notice.get("date_only") else "%Y-%m-%d %H:%M %Z"
            lines.append(words.say("updated", local.strftime(form)))
        added, removed = split_diff(notice["diff"])
        changed = [*(f"+ {line}" for line in added), *(f"- {line}" for line in removed)]
        lines += [f"  {line}" for line in changed[:_MAIL_LINES]]
        if rest := changed[_MAIL_LINES:]:
            lines.append(f"  ({words.say('more', len(rest))})")
        paragraphs.append("\n".join(map(printable, lines)))
    return printable(f"[{title}] {news}"), "\n\n".join(paragraphs) + "\n"


def send_webhook(
    url: str, notices: Sequence[Notice], *, title: str, user_agent: str, timeout: float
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
    if login := urls.credentials(url):
        headers["Authorization"] = f"Basic {base64.b64encode(':'.join(login).encode()).decode()}"
    payload = {"antenna": title, "text": _digest(notices, title), "changes": list(notices)}
    body = json.dumps(payload, ensure_ascii=False).encode(errors="replace")
    try:
        status = _post(address, body, headers, timeout)
    except OSError as error:
        reason = getattr(error, "reason", None)
        inner = reason if isinstance(reason, OSError) else error
        raise DeliveryError(printable(f"{place}: {inner.strerror or inner}")) from None
    except (HTTPException, ValueError) as error:
        # Their messages quote the request or the answer, and either may hold the path.
        raise DeliveryError(f"{place}: no valid HTTP exchange ({type(error).__name__})") from None
    if not 200 <= status < 300:
        hint = " (redirects are not followed)" if 300 <= status < 400 else ""
        raise DeliveryError(f"{place}: HTTP {status}{hint}")


def _post(url: str, body: bytes, headers: dict[str, str], timeout: float) -> int:
    import ssl
    from urllib import request

    # Not build_opener(), whose handlers follow redirects and read other schemes.
    opener = request.OpenerDirector()
    opener.add_handler(request.ProxyHandler())
    opener.add_handler(request.HTTPHandler())
    opener.add_handler(request.HTTPSHandler(context=ssl.create_default_context()))
    opener.add_handler(request.UnknownHandler())
    with opener.open(request.Request(url, body, headers), timeout=timeout) as response:
        return int(response.status)


def _digest(notices: Sequence[Notice], title: str) -> str:
    pages = _latest_of_each_page(notices)
    lines = [f"{_for_chat(title)}: {counted(len(pages), 'page')} changed"]
    for notice in pages[:_DIGEST_PAGES]:
        lines.append(f"• {_for_chat(notice['title'])} {printable(notice['url'])}")
        added, removed = split_diff(notice["diff"])
        lines += [f"  + {_for_chat(line, removed)}" for line in added[:1]]
    if rest := pages[_DIGEST_PAGES:]:
        lines.append(f"… and {len(rest):,} more")
    return "\n".join(lines)


def _for_chat(text: str, earlier: Sequence[str] = ()) -> str:
    return printable(excerpt(text, earlier, _DIGEST_WIDTH)).translate(_CHAT_SAFE)


def _newest_first(notices: Sequence[Notice]) -> list[Notice]:
    return sorted(notices, key=lambda notice: notice["noticed"], reverse=True)


def _latest_of_each_page(notices: Sequence[Notice]) -> list[Notice]:
    """Notices that waited from an earlier run can name a page twice."""
    pages: dict[tuple[str, str], Notice] = {}
    for notice in _newest_first(notices):
        pages.setdefault((notice["name"], notice["url"]), notice)
    return list(pages.values())

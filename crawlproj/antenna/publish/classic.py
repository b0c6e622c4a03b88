"""WDB's page: head.html, a line made from a template for each target, and tail.html."""

import html
import re
from collections.abc import Sequence
from zoneinfo import ZoneInfo

from crawlproj.antenna.checking.check import Check
from crawlproj.antenna.config.model import without_login
from crawlproj.antenna.formats.asahina import link_of, local_time, status_comment
from crawlproj.antenna.formats.exchange import one_line
from crawlproj.utils.text import hide_credentials
from crawlproj.web.urls import is_http

SHIPPED_LINE_FORMAT = '<li>%l (%m%E%g) <a href="%h"><B>%t</B> by %n %C</a>\n'
GENERATOR_TAG = '<meta name="generator" content="crawlproj antenna">'

_PLACEHOLDER = re.compile(r"%(.)")
_HREF_OF_PAGE = re.compile(r"""\s(?i:href)\s*=\s*(["']?)%[hH]\1""")
_TRAILING_BLANKS = re.compile(r"(?<![ \t])[ \t]++(?=\r?\n|</[aA]>)")
_OUTDATED_META = re.compile(
    r"""<meta\s(?:[^<>]*\s)?(?:charset\s*=|http-equiv\s*=\s*["']?content-type"""
    r"""|name\s*=\s*["']?generator)[^<>]*>""",
    re.IGNORECASE,
)
_XML_ENCODING = re.compile(r"""(<\?xml\s[^<>]*encoding\s*=\s*["'])[^"'<>]*""")
_OPENING = re.compile(
    r"(?:(?:\s|<!--.*?-->)*+<(?:\?xml|!doctype|html|head)(?:\s[^<>]*)?>)*+",
    re.IGNORECASE | re.DOTALL,
)


def render_classic(
    checks: Sequence[Check],
    *,
    line_format: str,
    head: str,
    tail: str,
    sort: bool,
    asahina_query: bool,
    ok_mark: str,
    zone: ZoneInfo,
) -> str:
    """The page declares itself to be UTF-8."""
    if not line_format.endswith("\n"):
        line_format += "\n"
    lines = (
        _line(line_format, _values(check, asahina_query, ok_mark, zone))
        for check in (sorted(checks, key=_age) if sort else checks)
    )
    head, tail = head.rstrip("\x1a"), tail.rstrip("\x1a")  # ends an MS-DOS file
    return _mend_head(head) + "".join(lines) + tail


def _age(check: Check) -> float:
    time = check.record.shown_time
    return -time.timestamp() if time else float("inf")


def _line(line_format: str, values: dict[str, str]) -> str:
    if not values["H"]:
        line_format = _HREF_OF_PAGE.sub("", line_format)
    line = _PLACEHOLDER.sub(lambda match: values.get(match[1], match[0]), line_format)
    return _TRAILING_BLANKS.sub("", line)


def _values(check: Check, asahina_query: bool, ok_mark: str, zone: ZoneInfo) -> dict[str, str]:
    target, record = check.target, check.record
    time = record.shown_time

    def configured(text: str) -> str:
        return hide_credentials(text) if target.has_markup else _escape(text)

    return {
        "l": local_time(time, zone) if time else "----/--/-- --:--",
        "h": html.escape(link_of(check, time if asahina_query else None, zone)),
        "H": html.escape(link_of(check, None, zone)),
        "t": configured(target.title) or _escape(record.title or target.public_url),
        "n": configured(target.author) or _escape(record.author),
        "C": configured(target.comment),
        "m": _source_mark(check),
        "g": f"{int(check.seconds):02d}s",
        "c": f"<!--codename {_escape(target.name).replace('--', '-&#45;')} -->",
        "s": status_comment(check, time, zone),
        "E": _escape(check.error) if check.error else ok_mark,
    }


def _escape(text: str) -> str:
    return html.escape(one_line(hide_credentials(text)))


def _source_mark(check: Check) -> str:
    if check.method in ("GET", "HEAD") and not check.error:
        return check.method[0]
    remote = check.remote or check.own_remote
    if remote is None or check.record.last_modified is None:
        return "-"
    if not is_http(remote.url):
        return remote.mark
    return f'<a href="{html.escape(without_login(remote.url))}">{remote.mark}</a>'


def _mend_head(head: str) -> str:
    head = _XML_ENCODING.sub(r"\1UTF-8", _OUTDATED_META.sub("", head))
    # Browsers look for the charset only near the start, but nothing may precede the doctype.
    opening = _OPENING.match(head)
    place = opening.end() if opening else 0
    return f'{head[:place]}<meta charset="utf-8">{GENERATOR_TAG}\n{head[place:]}'

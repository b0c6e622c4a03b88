"""The status comments and the time query of Asahina Antenna, in hina.txt and the classic page."""

from datetime import datetime
from urllib.parse import quote
from zoneinfo import ZoneInfo

from crawlproj.antenna.checking.check import Check
from crawlproj.web.urls import is_http

NO_QUERY_COMMENT = "<!--HINA_CERN -->"

_ERROR_COMMENTS = {
    "N": "<!--HINA_NOT_FOUND-->",
    "T": "<!--HINA_TIMEOUT-->",
    "R": "<!--HINA_REMOTE_OUT-->",
    "D": "<!--HINA_NOT_DETECTED-->",
    "C": "<!--HINA_ERR_CONNECT-->",
}
_RAW_IN_LINK = "!#$%&'()*+,/:;=?@[]^`{|}~"


def local_time(time: datetime, zone: ZoneInfo) -> str:
    return f"{time.astimezone(zone):%Y/%m/%d %H:%M}"


def status_comment(check: Check, time: datetime | None, zone: ZoneInfo) -> str:
    if check.error:
        comment = _ERROR_COMMENTS.get(check.error, "<!--HINA_ERR-->")
    elif time is None:
        comment = "<!--HINA_UNKNOWN-->"
    else:
        comment = f"<!--HINA_OK {local_time(time, zone)} [{check.record.hops}]-->"
    return comment + NO_QUERY_COMMENT if _refuses_queries(check) else comment


def link_of(check: Check, time: datetime | None, zone: ZoneInfo) -> str:
    """Empty unless the URL is http. The time makes the link to an updated page look unvisited."""
    url = check.target.public_url
    if not is_http(url):
        return ""
    url = quote(url, _RAW_IN_LINK, errors="replace")
    if time is None or _refuses_queries(check):
        return url
    address, mark, fragment = url.partition("#")
    return f"{address}{'&' if '?' in address else '?'}{time_query(time, zone)}{mark}{fragment}"


def time_query(time: datetime, zone: ZoneInfo) -> str:
    return f"{time.astimezone(zone):%m%d%H%M}"


def _refuses_queries(check: Check) -> bool:
    return "CERN" in check.record.server

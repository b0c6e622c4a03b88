"""The report as one HTML file that needs no other."""

import re
from datetime import datetime
from functools import cache
from urllib.parse import unquote

from crawlproj.sitemap.report.contents import Report
from crawlproj.sitemap.walk.address import split_origin
from crawlproj.utils.page_assets import inline_assets
from crawlproj.utils.text import counted, hide_credentials, printable, valid_text
from crawlproj.web.urls import is_http

_PACKAGE = "crawlproj.sitemap.report"
_URL = re.compile(r"https?://\S+")
# A broken menu is on every page, so links times pages can outgrow what a browser opens.
_PAGE_NAMES_IN_ALL = 50_000
_PAGE_NAMES_EACH = (_PAGE_NAMES_IN_ALL, 5000, 1000, 200, 50, 10, 3)


def render(report: Report, now: datetime) -> bytes:
    from jinja2 import Environment, PackageLoader, StrictUndefined

    environment = Environment(
        loader=PackageLoader(_PACKAGE),
        autoescape=True,
        trim_blocks=True,
        undefined=StrictUndefined,
    )
    top = f"{split_origin(report.base)[0]}/"

    @cache
    def short(url: str) -> str:
        return _decoded(url[len(top) - 1 :] if url.startswith(top) else url)

    environment.filters.update(
        plain=_plain, note=_note, short=short, href=_href, counted=counted, number="{:,}".format
    )
    page = environment.get_template("report.html").render(
        report=report,
        site=_decoded(report.base.partition("://")[2].removesuffix("/")),
        checked=f"{now:%Y-%m-%d %H:%M %Z}",
        most_pages=_most_pages(report),
        **inline_assets(_PACKAGE, "report"),
    )
    return page.encode()


def _most_pages(report: Report) -> int:
    """How many linking pages one finding may name."""
    counts = [
        len(each.pages)
        for section in report.sections
        for finding in section.findings()
        for each in (finding, *finding.parts)
    ]
    for most in _PAGE_NAMES_EACH:
        if sum(min(count, most) for count in counts) <= _PAGE_NAMES_IN_ALL:
            break
    return most


def _plain(text: str) -> str:
    return printable(valid_text(hide_credentials(text)))


def _decoded(url: str) -> str:
    return _plain(unquote(hide_credentials(url), errors="surrogateescape"))


def _note(text: str) -> str:
    return _plain(_URL.sub(lambda url: _decoded(url[0]), text))


def _href(url: str) -> str:
    return _plain(url) if is_http(url) else ""

"""Writes the sitemap protocol's XML."""

from collections.abc import Iterable
from typing import NamedTuple
from xml.sax.saxutils import escape

from crawlproj.web.urls import escape_stray_percents

_NAMESPACE = "http://www.sitemaps.org/schemas/sitemap/0.9"
_QUOTES = {"'": "&apos;", '"': "&quot;"}


class Entry(NamedTuple):
    url: str
    lastmod: str | None


def write_urlset(entries: Iterable[Entry]) -> bytes:
    lines = ['<?xml version="1.0" encoding="UTF-8"?>', f'<urlset xmlns="{_NAMESPACE}">']
    for url, lastmod in entries:
        modified = f"<lastmod>{escape(lastmod)}</lastmod>" if lastmod else ""
        lines.append(
            f"<url><loc>{escape(escape_stray_percents(url), _QUOTES)}</loc>{modified}</url>"
        )
    return "\n".join([*lines, "</urlset>", ""]).encode()

"""Writes the sitemap protocol's XML, and the plain list."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple
from xml.sax.saxutils import escape

from crawlproj.utils.text import xml_safe
from crawlproj.web.urls import escape_stray_percents

_DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>\n'
_SITEMAP = 'xmlns="http://www.sitemaps.org/schemas/sitemap/0.9"'
_IMAGE = ' xmlns:image="http://www.google.com/schemas/sitemap-image/1.1"'
_XHTML = ' xmlns:xhtml="http://www.w3.org/1999/xhtml"'
_QUOTES = {"'": "&apos;", '"': "&quot;"}


class SitemapEntry(NamedTuple):
    url: str
    lastmod: str | None = None
    images: Sequence[str] = ()
    # (hreflang, URL)
    alternates: Sequence[tuple[str, str]] = ()


def is_listed(item: Mapping[str, Any]) -> bool:
    """A page is taken off the list if a pipeline changed its verdict from ok."""
    was_rejected = item.get("found_verdict") == "ok" and item.get("verdict", "ok") != "ok"
    return bool(item.get("listed", True)) and not was_rejected


def write_urlset(entries: Sequence[SitemapEntry], elements: Iterable[str] = ()) -> bytes:
    """`elements` are the entries' `url_element()`s, if the caller has made them already."""
    namespaces = _SITEMAP
    namespaces += _IMAGE if any(entry.images for entry in entries) else ""
    namespaces += _XHTML if any(entry.alternates for entry in entries) else ""
    urls = "".join(elements or map(url_element, entries))
    return f"{_DECLARATION}<urlset {namespaces}>\n{urls}</urlset>\n".encode()


def write_index(parts: Iterable[SitemapEntry]) -> bytes:
    sitemaps = "".join(f"<sitemap>{_place_and_time(part)}</sitemap>\n" for part in parts)
    return f"{_DECLARATION}<sitemapindex {_SITEMAP}>\n{sitemaps}</sitemapindex>\n".encode()


def write_list(entries: Iterable[SitemapEntry]) -> bytes:
    return "".join(f"{escape_stray_percents(entry.url)}\n" for entry in entries).encode()


def url_element(entry: SitemapEntry) -> str:
    images = "".join(
        f"<image:image><image:loc>{_url(image)}</image:loc></image:image>" for image in entry.images
    )
    alternates = "".join(
        f'<xhtml:link rel="alternate" hreflang="{_text(language)}" href="{_url(url)}"/>'
        for language, url in entry.alternates
    )
    return f"<url>{_place_and_time(entry)}{images}{alternates}</url>\n"


def _place_and_time(entry: SitemapEntry) -> str:
    modified = f"<lastmod>{_text(entry.lastmod)}</lastmod>" if entry.lastmod else ""
    return f"<loc>{_url(entry.url)}</loc>{modified}"


def _url(url: str) -> str:
    return _text(escape_stray_percents(url))


def _text(text: str) -> str:
    return escape(xml_safe(text), _QUOTES)

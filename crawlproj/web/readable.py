"""Addresses as people read them."""

import re
from urllib.parse import unquote

from crawlproj.web.urls import without_credentials

_ESCAPED_TEXT = re.compile(r"(?:%[89A-Fa-f][0-9A-Fa-f])+")


def readable_url(url: str) -> str:
    """Without a login, and with its UTF-8 decoded. ASCII and invisible characters stay escaped."""
    return _ESCAPED_TEXT.sub(_decoded, without_credentials(url))


def _decoded(escaped: re.Match[str]) -> str:
    try:
        text = unquote(escaped[0], errors="strict")
    except UnicodeDecodeError:
        return escaped[0]
    # A full-width blank can be seen only between two other characters.
    is_visible = text == text.strip() and text.replace("\u3000", "").isprintable()
    return text if is_visible else escaped[0]

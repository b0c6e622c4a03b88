"""The readability-lxml engine."""

import logging

from lxml.etree import ParserError
from readability import Document
from readability.readability import Unparseable
from selectolax.lexbor import LexborHTMLParser

from crawlproj.maintext.render import plain_text

# It logs a traceback for a page that it then refuses with an exception.
logging.getLogger("readability.readability").setLevel(logging.CRITICAL)


def read(html: str) -> tuple[str | None, str]:
    """The title and the main text. A page in which readability finds none keeps all its text."""
    page = LexborHTMLParser(html)
    title = page.css_first("title")
    try:
        text = plain_text(LexborHTMLParser(Document(html).summary()))
    except (Unparseable, ParserError):
        text = ""
    return " ".join(title.text().split()) if title else None, text or plain_text(page)

"""The readability-lxml engine."""

import logging

from lxml.etree import ParserError
from readability import Document
from readability.readability import Unparseable

# It logs a traceback for a page that it then refuses with an exception.
logging.getLogger("readability.readability").setLevel(logging.CRITICAL)


def main_html(html: str) -> str:
    try:
        return str(Document(html).summary(html_partial=True))
    except (Unparseable, ParserError):
        return ""

"""Other open extractors: to compare with, and to fill in pages that have only sparse labels."""

import logging
from collections.abc import Callable

from crawlproj.documents.outline import segment
from crawlproj.documents.parse import parse
from crawlproj.maintext import readability


def _trafilatura(html: str) -> str:
    import trafilatura

    logging.getLogger("trafilatura").setLevel(logging.CRITICAL)
    return trafilatura.extract(html, include_comments=False) or ""


def _readability(html: str) -> str:
    return "\n".join(block.text for block in segment(parse(readability.main_html(html))))


PEERS: dict[str, Callable[[str], str]] = {"trafilatura": _trafilatura, "readability": _readability}

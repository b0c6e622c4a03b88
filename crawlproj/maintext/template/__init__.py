"""Learns from a few pages of a site what its template is, and where its content lies."""

from crawlproj.maintext.template.learning import learn
from crawlproj.maintext.template.rules import Template
from crawlproj.maintext.template.sample import Sample

__all__ = ["Sample", "Template", "learn", "sample_of"]


def sample_of(html: str, url: str) -> Sample | None:
    """None for a page without text, or one beyond the parser's limits."""
    # The parser loads only when a page is first sampled.
    from crawlproj.maintext.extraction import sample_page

    return sample_page(html, url)

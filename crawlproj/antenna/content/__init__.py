"""Reads one response body into the lines that are compared from check to check."""

from crawlproj.antenna.content.model import Content, ContentError
from crawlproj.antenna.content.reading import content_of, read_content

__all__ = ["Content", "ContentError", "content_of", "read_content"]

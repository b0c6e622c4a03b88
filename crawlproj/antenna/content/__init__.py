"""Reads one response body into the lines that are compared from check to check."""

from crawlproj.antenna.content.model import Content, ContentError
from crawlproj.antenna.content.reading import read_content

__all__ = ["Content", "ContentError", "read_content"]

"""Reads one response body into the lines that are compared from check to check.

The way in is `reading.content_of`. It is slow to import, and so is not named here.
"""

from crawlproj.antenna.content.model import Content, ContentError

__all__ = ["Content", "ContentError"]

"""Finds a page's main text."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Extract:
    title: str | None
    text: str


def extract(html: str, url: str = "", *, engine: str = "readability") -> Extract:
    if engine != "readability":
        raise ValueError(f"unknown engine {engine!r}")
    from crawlproj.maintext.readability import read

    return Extract(*read(html))

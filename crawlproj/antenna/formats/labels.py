"""What a published file calls a page, as one line of plain text. The configuration comes first."""

from crawlproj.antenna.checking.check import Check
from crawlproj.antenna.formats.exchange import one_line
from crawlproj.utils.text import hide_credentials


def title_of(check: Check) -> str:
    return one_line(hide_credentials(check.title))


def author_of(check: Check) -> str:
    return one_line(hide_credentials(check.author))

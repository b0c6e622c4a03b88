"""How many crawls in a row must miss a page before it is gone, by what stands in the way."""

from enum import IntEnum


class Patience(IntEnum):
    NONE = 1
    # The page is no longer found, but something else went wrong in the same crawl.
    SUSPICION = 2
    # Nearly the whole site has vanished, as behind a maintenance notice.
    COLLAPSE = 4
    # A 401, a 403, a temporary redirect, robots.txt or an empty answer: each may pass, or last.
    REFUSAL = 8
    # A 5xx or no answer says nothing of the page, however often it comes.
    OUTAGE = 10**9

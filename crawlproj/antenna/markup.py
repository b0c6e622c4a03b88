"""Tags and entities in a fragment of a page.

A fragment may start or end anywhere, and the place of each tag matters, so no HTML parser fits.
"""

import re

from crawlproj.web.tags import decode_entities

# Stopping at the next "<" keeps the search linear in a line full of unclosed tags.
TAG = re.compile(r"<([A-Za-z/!?][^<>]*+)>")


def strip_markup(text: str) -> str:
    return decode_entities(TAG.sub("", text)).replace("\xa0", " ")

"""Tags and entities in a fragment of a page.

A fragment may start or end anywhere, and the place of each tag matters, so no HTML parser fits.
"""

import html
import re

# Stopping at the next "<" keeps the search linear in a line full of unclosed tags.
TAG = re.compile(r"<([A-Za-z/!?][^<>]*+)>")
# html.unescape() raises on a number with thousands of digits.
_OVERLONG_REFERENCE = re.compile(r"&#[0-9]{20,};?")


def decode_entities(text: str) -> str:
    return html.unescape(_OVERLONG_REFERENCE.sub("\ufffd", text))


def strip_markup(text: str) -> str:
    return decode_entities(TAG.sub("", text)).replace("\xa0", " ")

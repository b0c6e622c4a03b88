"""Finds the tags of a page without building its tree."""

import html
import re

# html.unescape() raises on a number with thousands of digits.
_OVERLONG_REFERENCE = re.compile(r"&#[0-9]{20,};?")


def tokenizer(whole_elements: str) -> re.Pattern[str]:
    """Matches a comment, a declaration, a tag, or one of the named elements with its content.

    The groups are that element's name, and a tag's slash, name and attributes.
    """
    names = whole_elements.split()
    initials = "".join(name[0] + name[0].upper() for name in names)
    # Every branch ends at the end of the page if it must, so no character is read twice.
    return re.compile(
        rf"""<(?: !--(?:-?>|(?:[^-]++|-(?!-!?>))*+(?:--!?>)?)
        | [!?][^>]*+>?
        | (?=[{initials}]) ((?i:{"|".join(names)})) (?=[\s/>])
            (?:[^<]++|<(?!/(?i:\1)[\s/>]))*+ [^>]*+>?
        | (/?) ([a-zA-Z][^\s/>]*+)
            ([^>=]*+ (?:=\s*+(?:"[^"]*+"?|'[^']*+'?)? [^>=]*+)*+) >? )""",
        re.ASCII | re.VERBOSE,
    )


def decode_entities(text: str) -> str:
    return html.unescape(_OVERLONG_REFERENCE.sub("\ufffd", text))

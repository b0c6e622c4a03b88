"""The value of a meta refresh, read by the HTML standard's declarative refresh steps."""

import re

_BLANKS = r"[\t\n\f\r ]*+"
_REFRESH = re.compile(
    rf"{_BLANKS}(?=[0-9.])([0-9]*+)[0-9.]*+(?=[;,\t\n\f\r ]|\Z){_BLANKS}[;,]?{_BLANKS}"
    rf"(?:[Uu][Rr][Ll]{_BLANKS}={_BLANKS})?(.*)",
    re.DOTALL,
)


def parse_refresh(content: str) -> tuple[float, str] | None:
    """The delay in whole seconds and the unresolved URL ("" for a reload), or None if invalid."""
    match = _REFRESH.match(content)
    if match is None:
        return None
    seconds, href = match.groups()
    if href.startswith(("'", '"')):
        href = href[1:].partition(href[0])[0]
    return float(seconds or 0), href

"""Applies a target's IGNORE."""

from time import monotonic

from crawlproj.antenna.content.model import ContentError


def without_ignored(lines: list[str], ignore: str) -> list[str]:
    """As many lines as were given; one that is matched whole becomes empty."""
    if not ignore:
        return lines
    from crawlproj.web.patterns import TIME_LIMIT, compile_pattern

    try:
        pattern = compile_pattern(ignore)
    except ValueError as error:
        raise ContentError(f"IGNORE {ignore!r} is not a regular expression: {error}") from error
    # One limit for the page, or a thousand slow lines would each stay just under it.
    deadline = monotonic() + TIME_LIMIT
    try:
        return [
            " ".join(pattern.sub("", line, timeout=_time_left(deadline)).split()) for line in lines
        ]
    except TimeoutError:
        raise ContentError(f"IGNORE {ignore!r} took more than {TIME_LIMIT:g} s") from None


def _time_left(deadline: float) -> float:
    if (seconds := deadline - monotonic()) <= 0:
        raise TimeoutError
    return seconds

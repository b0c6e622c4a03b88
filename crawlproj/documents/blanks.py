"""White space as a browser shows it."""

from crawlproj.documents.patterns import lazy_pattern

# Hangul is left out: Korean puts blanks between words.
_UNSPACED = "\u3001-\u30ff\u3400-\u9fff\uf900-\ufaff\uff01-\uff9f\U00020000-\U000323af"
_WRAPPED_LINE = lazy_pattern(rf"(?<=[{_UNSPACED}])[ \t]*+\n[ \t\n]*+(?=[{_UNSPACED}])")
HAS_UNSPACED = lazy_pattern(f"[{_UNSPACED}]")


def tidy(text: str) -> str:
    """Collapses blanks. A line wrapped in the source inside Japanese or Chinese is joined."""
    if not text.isascii():
        text = text.replace("\xad", "").replace("\u200b", "").replace("\ufeff", "")
        if "\n" in text and HAS_UNSPACED.search(text):
            text = _WRAPPED_LINE.sub("", text)
    text = text.strip()
    # Of all white space, only the plain blank is printable.
    is_tidy = "\n" not in text and text.isprintable() and "  " not in text
    return text if is_tidy else " ".join(text.split())

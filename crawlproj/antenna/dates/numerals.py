"""Numbers as Japanese dates spell them."""

_DIGITS = {kanji: value for value, kanji in enumerate("〇一二三四五六七八九")} | {"零": 0, "○": 0}
_UNITS = {"十": 10, "廿": 20, "卅": 30, "百": 100, "千": 1000}

KANJI_NUMERALS = "".join([*_DIGITS, *_UNITS])


def read_number(text: str) -> int:
    """Read 24, 二四 or 二十四. 元 is the first year of an era."""
    if text.isascii():
        return int(text)
    if text == "元":
        return 1
    total = digits = 0
    for character in text:
        if character in _UNITS:
            total += (digits or 1) * _UNITS[character]
            digits = 0
        else:
            digits = digits * 10 + _DIGITS[character]
    return total + digits

from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

from crawlproj.antenna.checking import keys
from crawlproj.antenna.checking.keys import BadPatternError, search_key

TOKYO = ZoneInfo("Asia/Tokyo")
NOW = datetime(2024, 3, 10, 12, tzinfo=TOKYO)
HEADERS = [("Last-Modified", "Fri, 08 Mar 2024 01:00:00 GMT")]


@pytest.mark.parametrize(
    ("key", "text", "day"),
    [
        ("Last", "Last 3/5", 8),
        ("last", "LAST 3/5", None),
        ("absent", "3/5", None),
        ("", "3/5", None),
        ("更新", "3/1 更新 3/5", 1),
        ("更新.*", "3/1 更新 3/5", 5),
        (".*更新", "3/1 更新 3/5", 1),
        (".*更新", "更新 3/5", None),
        (".*never|更新.*", "3/1 更新 3/5", 5),
        ("更新.*", "3/1 更新", None),
        ("mod.", "3/1 mod.", 1),
        (r"更新 \S+", "3/1 更新 3/5", 5),
        ("更新", "更新履歴\r3/1\r\n更新 3/5\n更新 3/6", 5),
        ("更新", '<img alt="更新 3/5">', 5),
        ("New on.*", "3/1 <b>New</b>&nbsp;on 3/5", 5),
    ],
)
def test_key_picks_the_time(key, text, day):
    match = search_key(key, HEADERS, text, NOW, TOKYO)
    assert (match and match.time.instant.astimezone(TOKYO).day) == day


def test_match_carries_the_whole_raw_line():
    match = search_key("更新.*", [], "a\n<p>最終更新 3/5</p>\nb", NOW, TOKYO)
    assert match.line == "<p>最終更新 3/5</p>"


def test_leading_wildcard_copes_with_a_minified_page():
    match = search_key(r".*\dth", [], "x" * 300_000 + "\nMarch 5th", NOW, TOKYO)
    assert match.line == "March 5th"


@pytest.mark.parametrize("key", ["(", "*更新", "[\n", "(a{60000}){60000}", "(" * 2000, "(?au)x"])
def test_pattern_that_cannot_be_compiled(key):
    with pytest.raises(BadPatternError, match=r"\AKEY [^\n]+\Z"):
        search_key(key, [], "", NOW, TOKYO)


def test_runaway_pattern_is_stopped(monkeypatch):
    monkeypatch.setattr(keys, "TIME_LIMIT_SECONDS", 0.05)
    with pytest.raises(BadPatternError, match="too costly"):
        search_key("(a|aa)+$", [], "a" * 80 + "!", NOW, TOKYO)

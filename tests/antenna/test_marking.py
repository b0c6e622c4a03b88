import pytest

from crawlproj.antenna.checking.check import Change
from crawlproj.antenna.publish.marking import mark_change
from crawlproj.web.readable import readable_url
from tests.antenna.made_checks import NOW


def marked(removed, added):
    sides = mark_change(Change(NOW, NOW, "content", added, removed))
    return [
        "".join(f"[{text}]" if differs else text for text, differs in line.parts)
        for line in sides.removed.lines + sides.added.lines
    ]


@pytest.mark.parametrize(
    "lines",
    [
        ["Sencha costs [5,200] yen", "Sencha costs [4,800] yen"],
        ["Open on [Monday] until [six] today", "Open on [Sunday] until [nine] today"],
        ["Tea is sold here", "Tea is [no longer ]sold here"],
        ["本日の[営業]時間は[18]時までです", "本日の[受付]時間は[17]時までです"],
        ["新しい[カメラ]が届きました", "新しい[カバン]が届きました"],
        ["Closed for the holidays", "A wholly new line"],
    ],
)
def test_the_words_that_differ_are_marked(lines):
    old, new = (line.replace("[", "").replace("]", "") for line in lines)
    assert marked([old], [new]) == lines


def test_each_line_is_compared_with_its_own_earlier_version():
    assert marked(["Green tea: 5", "Black coffee: 7"], ["News", "Black coffee: 8"]) == [
        "Green tea: 5",
        "Black coffee: [7]",
        "News",
        "Black coffee: [8]",
    ]


def test_a_long_difference_gets_one_mark_and_a_huge_line_none():
    assert marked([f"a x{' b' * 200} x z"], [f"a y{' b' * 200} y z"])[1].count("[") == 1
    assert marked(["a " * 5000], ["a " * 5000 + "b"])[1] == "a " * 5000 + "b"


def test_an_address_is_decoded_only_where_that_is_safe():
    assert readable_url("http://a/%E6%97%A5%E8%A8%98%2F%20") == "http://a/日記%2F%20"
    for kept in ("http://a/%93%FA%8BL", "http://a/%E2%80%AEtxt"):
        assert readable_url(kept) == kept

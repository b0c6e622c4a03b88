import json
from datetime import UTC, datetime

import pytest

from crawlproj.antenna.content.feed.reading import read_feed
from crawlproj.antenna.content.model import Reason, key_of
from crawlproj.antenna.content.structured.reading import parse_json

NOW = datetime(2024, 3, 10, tzinfo=UTC)
FIRST, SECOND = "01 Mar 2024 00:00:00 GMT", "02 Mar 2024 00:00:00 GMT"
ENTRY = {"title": "Closed", "link": "http://a.test/n/1", "guid": "1", "pubDate": FIRST}
OLDER = {"title": "Open", "link": "http://a.test/n/0", "guid": "0", "pubDate": "2024-02-01"}


def rss(*entries):
    items = ("".join(f"<{k}>{v}</{k}>" for k, v in each.items() if v) for each in entries)
    body = "".join(f"<item>{item}</item>" for item in items)
    return f"<rss><channel><title>T</title><link>http://a.test/</link>{body}</channel></rss>"


def read(text, select="", ignore="", drop=""):
    return read_feed(text, parse_json(text), NOW, UTC, select, ignore, drop)


def news(before, after):
    old, new = read(rss(*before)), read(rss(*after))
    seen = {*old.keys, *(alias for each in old.aliases for alias in each)}
    entries = zip(new.lines, new.keys, new.aliases, strict=True)
    return [line for line, key, aliases in entries if seen.isdisjoint([key, *aliases])]


@pytest.mark.parametrize("others", [[], [OLDER]])
@pytest.mark.parametrize(
    "change",
    [
        {"guid": "regenerated"},
        {"guid": "x", "link": "https://www.b.test/n/1/?utm_source=rss"},
        {"link": "http://a.test/closed"},
        {"guid": "x", "pubDate": "Fri, 01 Mar 2024 09:00:00 +0900"},
        {"description": "Now with a picture."},
    ],
)
def test_the_same_entry_is_not_new(change, others):
    assert news([ENTRY, *others], [ENTRY | change, *others]) == []


@pytest.mark.parametrize("is_kept", [True, False])
@pytest.mark.parametrize(
    "change",
    [{"title": "Reopened"}, {"pubDate": SECOND}, {"guid": "2", "link": "http://a.test/n/2"}],
)
def test_an_entry_that_shares_much_with_another_is_new(change, is_kept):
    new = ENTRY | change
    assert news([ENTRY], [new, ENTRY] if is_kept else [new]) == [new["title"]]
    assert news([ENTRY, OLDER], [new, OLDER]) == [new["title"]]


def test_entries_that_differ_only_in_their_text_are_distinct():
    first, second = (ENTRY | {"guid": "", "description": text} for text in ("Snow", "Wind"))
    assert news([first], [second, first]) == ["Closed"]


def test_a_date_that_every_build_renews_is_not_news():
    def built(date):
        return [each | {"pubDate": date, "description": "Text"} for each in (ENTRY, OLDER)]

    assert news(built(FIRST), built(SECOND)) == []


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        ("Speed up Vec&lt;T&gt;", "Speed up Vec<T>"),
        ("<![CDATA[a < b in Option<Box<S>>]]>", "a < b in Option<Box<S>>"),
        ("The &lt;dialog&gt; element", "The <dialog> element"),
        ("&lt;b&gt;New&lt;/b&gt;&lt;br&gt;Vec&amp;lt;T&amp;gt;", "New Vec<T>"),
        ("PR: Fix the crash", "PR: Fix the crash"),
        ("", "http://a.test/n/1"),
    ],
)
def test_titles(written, shown):
    assert read(rss(ENTRY | {"title": written})).lines == [shown]


def test_advertising_and_ignored_entries_are_set_aside():
    advert = {"title": "PR: Shoes", "link": "http://ads.test/1"}
    content = read(rss(advert, ENTRY, OLDER), ignore="^Open$")
    assert content.lines == ["Closed"]
    assert [each[:2] for each in content.set_aside] == [
        ("PR: Shoes", Reason.ADVERTISING),
        ("Open", Reason.IGNORE),
    ]


def test_selectors_filter_entries():
    feed = rss(ENTRY | {"category": "road"}, OLDER)
    assert read(feed, "//item[category='road']").lines == ["Closed"]
    assert read(feed, drop="//item[category='road']").lines == ["Open"]
    assert read(feed, "//item[category='rail']").warning
    assert read(feed, "//item/title") is None
    items = [{"id": 1, "title": "Vec<T>"}, {"id": 2, "title": "b"}]
    feed = json.dumps({"version": "https://jsonfeed.org/version/1.1", "items": items})
    assert read(feed, "$.items[?@.id == 1]").lines == ["Vec<T>"]


def test_a_title_that_the_release_cut_has_the_released_key():
    assert key_of("1") in read(rss(ENTRY | {"title": "Vec&lt;T&gt;"}, OLDER)).aliases[0]

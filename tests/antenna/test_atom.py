from datetime import timedelta
from xml.etree.ElementTree import fromstring

import pytest

from crawlproj.antenna.formats.atom import MAX_ENTRIES, write_atom
from tests.antenna.made_checks import NOW, made


def feed(*checks, url="", now=NOW):
    return write_atom(checks, title="アンテナ", antenna_url=url, now=now, language="ja")


def found(data, path):
    return fromstring(data).findall(path, {"": "http://www.w3.org/2005/Atom"})


def ids(*checks):
    return [node.text for node in found(feed(*checks), "entry/id")]


def test_an_empty_feed_has_what_atom_requires():
    assert all(found(feed(), path)[0].text for path in ("id", "title", "updated", "author/name"))


def test_added_lines_are_text_and_a_quiet_run_changes_nothing():
    check = made("a", 1, added=["<b>新\x00\ud800", "two"], removed=["old"])
    assert found(feed(check), "entry/content[@type='text']")[0].text == "<b>新\ntwo"
    assert feed(check) == feed(check, now=NOW + timedelta(days=1))


def test_ids_follow_the_watched_part_and_not_the_name():
    def watch(name, hours=1, **target):
        return made(name, hours, added=["x"], target={"url": "https://example.com/", **target})

    assert ids(watch("a")) == ids(watch("b")) == ids(watch("a"), watch("b"))
    assert len({*ids(watch("a"), watch("a", 2), watch("b", key="k"), watch("c", select="p"))}) == 4


@pytest.mark.parametrize(("changed", "count"), [(False, MAX_ENTRIES), (True, 150)])
def test_the_limit_spares_the_latest_run(changed, count):
    assert len(ids(*(made(f"p{n}", n, added=["x"], changed=changed) for n in range(150)))) == count


@pytest.mark.parametrize("path", ["/a", "/a/", "/a/index.html"])
def test_the_feed_names_its_own_address(path):
    (link,) = found(feed(url=f"https://me:pw@example.com{path}"), "link[@rel='self']")
    assert link.get("href") == "https://example.com/a/feed.atom"

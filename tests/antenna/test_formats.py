import gzip
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from pathlib import Path
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crawlproj.antenna.checking.check import Check, Record
from crawlproj.antenna.config.model import Target
from crawlproj.antenna.config.sources import read_config
from crawlproj.antenna.formats.entries import entry_of
from crawlproj.antenna.formats.exchange import BadExchangeFileError
from crawlproj.antenna.formats.hinadi import read_hinadi, write_hinadi
from crawlproj.antenna.formats.hinatxt import write_hinatxt
from crawlproj.antenna.formats.lirs import write_lirs
from crawlproj.antenna.formats.opml import parse_opml, write_opml
from crawlproj.antenna.publish.classic import GENERATOR_TAG, SHIPPED_LINE_FORMAT, render_classic
from crawlproj.antenna.remotes.files import read_remote_file

WDB = Path(__file__).with_name("wdb-output")
JST = ZoneInfo("Asia/Tokyo")
NOW = datetime(2024, 3, 10, 5, tzinfo=UTC)
HOUR = timedelta(hours=1)
ME = "http://127.0.0.1:18100/me/"
URL = "http://a.example/"
EVERY_PLACEHOLDER = "|".join(f"{letter}=%{letter}" for letter in "shtnlmgcCHE")
ERRORS = {"flaky": "E", "moved": "E"} | {f"err-{each.lower()}": each for each in "NEDRCT"}
QUICK = settings(derandomize=True, max_examples=60, deadline=None, database=None)


def wdb_text(name):
    text = (WDB / "run2" / name).read_text("euc-jp")
    return text.replace("[]", "[0]")  # WDB leaves out the hop count of relayed data


@pytest.fixture(scope="module")
def wdb_checks():
    """What WDB knew in its second run."""
    config = read_config(WDB / "config.wdb")
    myself, _, neighbour = config.remotes
    relayed = {"only-remote": myself, "fresh": myself, "via-txt": neighbour}
    checks = []
    entries = read_hinadi((WDB / "run2/hina.di").read_bytes())
    for target, entry in zip(config.targets, entries, strict=True):
        remote = relayed.get(target.name)
        record = Record(
            last_modified=entry.last_modified,
            first_seen=entry.first_modified_detected,
            shows_first_seen=entry.lm_is_fmd,
            detected=entry.last_modified_detected,
            expires=entry.expires,
            source=remote and remote.name,
            authorized=entry.authorized if remote else "",
            authorized_url=entry.authorized_url if remote else "",
            hops=2 if remote is neighbour else 0,
            title=entry.title,
            author=entry.author_name,
            server=entry.server,
            image_width=entry.image_width,
            image_height=entry.image_height,
        )
        method = "REMOTE" if remote else target.method.rstrip("2")
        status = int(entry.method.rpartition("/")[2])
        check = Check(target, record, NOW, method, status if status > 0 else None)
        check.error, check.content_type = ERRORS.get(target.name), entry.content_type
        checks.append(replace(check, remote=remote, own_remote=myself if check.error else None))
    return checks


def checked(url=URL, title="", time=NOW, **target):
    record = Record(last_modified=time, detected=NOW, title=title)
    return Check(Target(target.pop("name", "a"), url, **target), record, NOW, "GET", 200)


def classic(checks, line_format=SHIPPED_LINE_FORMAT, **given):
    options = {"head": "", "tail": "", "sort": False, "asahina_query": True} | given
    return render_classic(checks, line_format=line_format, ok_mark=":", zone=JST, **options)


def lines(*args, **options):
    return classic(*args, **options).splitlines()[1:]


def read(data):
    return read_remote_file(data, file_time=NOW, zone=JST)


def test_every_placeholder_as_in_wdb(wdb_checks):
    expected = wdb_text("placeholders.txt").replace("id=a?", "id=a&amp;")
    assert lines(wdb_checks, EVERY_PLACEHOLDER) == expected.splitlines()


def test_sorted_list_as_in_wdb_but_with_ties_in_configuration_order(wdb_checks):
    expected = wdb_text("list.html").replace("id=a?", "id=a&amp;").splitlines()
    found = lines(wdb_checks, sort=True)
    assert found[:16] == expected[:16]
    assert sorted(found[16:]) == sorted(expected[16:])
    assert found[16:] == lines(wdb_checks)[16:]


def test_hinatxt_as_in_wdb(wdb_checks):
    expected = wdb_text("hina.txt").replace("id=a?", "id=a&")
    assert write_hinatxt(wdb_checks, JST).decode("euc-jp") == expected


def test_entries_as_in_wdb(wdb_checks):
    entries = read_hinadi((WDB / "run2/hina.di").read_bytes())
    for check, expected in zip(wdb_checks, entries, strict=True):
        found = entry_of(check, entries[0].authorized, ME)
        # WDB counts reading its own last file as a step.
        assert expected.method in (found.method, f"REMOTE/{found.method}")
        assert replace(expected, method=found.method, hina_version=found.hina_version) == found


def test_busy_page_is_not_published_as_a_success():
    assert entry_of(replace(checked(), error="E"), "test", ME).method == "GET/-200"


def test_only_wdb_text_may_hold_markup():
    check = checked(URL + "%E3%81%82", "<i>%l", name="--><b>", comment="<u>")
    assert lines([check], "%h %t %C %c %% %x", asahina_query=False) == [
        f"{URL}%E3%81%82 &lt;i&gt;%l &lt;u&gt; <!--codename -&#45;&gt;&lt;b&gt; --> %% %x"
    ]
    assert lines([checked(title="<i>", comment="<u>", has_markup=True)], "%t%C") == ["&lt;i&gt;<u>"]


def test_other_scheme_is_no_link():
    assert lines([checked("javascript:x", "t")], '<a href="%h">%t</a>%H') == ["<a>t</a>"]


@pytest.mark.parametrize(
    ("opening", "rest"),
    [
        ("", "<header>"),
        ("<!DOCTYPE html>", "<meta charset=euc-jp><ul>"),
        (
            "<!-- <head> --><HTML>\n<HEAD>",
            '<META CONTENT="a; charset=jis" HTTP-EQUIV=Content-Type>',
        ),
    ],
)
def test_head_declares_utf8_only(opening, rest):
    page = classic([], head=opening + rest)
    assert page.startswith(f'{opening}<meta charset="utf-8">{GENERATOR_TAG}')
    assert page.count("charset") == 1


@pytest.mark.parametrize("url", ["http://me:secret@a.example/", "http://me:secret/x@a.example/"])
def test_no_file_holds_credentials(url):
    checks = [checked(url, virtual=url + "stamp")]
    for data in (
        classic(checks, EVERY_PLACEHOLDER).encode(),
        write_hinatxt(checks, JST),
        gzip.decompress(write_lirs(checks, url, JST)),
        write_opml(checks, "", NOW),
        write_hinadi([entry_of(checks[0], "test", url)], agent="test", now=NOW),
    ):
        assert b"a.example" in data
        assert b"secret" not in data


def test_lirs_layout():
    checks = [checked(title="a,b\\"), replace(checked(), error="T")]
    assert gzip.decompress(write_lirs(checks, ME, JST)).decode() == (
        f"LIRS,1710046800,1710046800,32400,0,{URL},a\\,b\\\\,0,{ME},\nLIRS,0,0,32400,0,{URL},0,0,{ME},\n"
    )


@QUICK
@given(
    path=st.sampled_from(["", "?a=1&copy=2", "?20010101", "a,b#top", "?x&amp;y"]),
    title=st.text("a ,\\<>&\"'日表ｱ", min_size=1).map(lambda text: " ".join(f"t{text}".split())),
    minutes=st.integers(0, 10**7),
)
def test_what_is_written_reads_back(path, title, minutes):
    url, time = URL + path, NOW - timedelta(minutes=minutes)
    checks = [checked(url, title, time)]
    for data in (write_hinatxt(checks, JST), write_lirs(checks, ME, JST)):
        assert [(e.url, e.title, e.last_modified) for e in read(data)] == [(url, title, time)]
    [target] = parse_opml(write_opml(checks, title, NOW).decode(), "a.opml").targets
    assert (target.url, target.title) == (url, title)


def test_neighbours_files():
    [entry] = read((WDB / "pages/remote-b.hina.txt").read_bytes())
    assert (entry.title, entry.author_name, entry.hops) == ("旧式経由", "某氏", 2)
    assert (entry.last_modified_detected, entry.expires) == (NOW, NOW + 6 * HOUR)
    entries = read((WDB / "pages/remote-a.hina.di.gz").read_bytes())
    assert {entry.authorized for entry in entries} == {"Neighbour/1.0"}


@pytest.mark.parametrize(("field", "hours"), [("", 6), ("Expires: 1 Jan 2030 00:00 GMT", 24)])
def test_expiry(field, hours):
    data = f"URL: {URL}\nLast-Modified: 1 Mar 2024 00:00 GMT\n{field}\n\nURL: {URL}timeless"
    assert [entry.expires for entry in read(data.encode())] == [NOW + hours * HOUR]


@pytest.mark.parametrize("data", [b"", b"<html>\nURL: /x", b"Not found\nURL: /x", b"\x1f\x8bx"])
def test_other_data_is_refused(data):
    with pytest.raises(BadExchangeFileError):
        read(data)


@pytest.mark.parametrize("name", ["remote-a.hina.di", "remote-b.hina.txt", None])
@QUICK
@given(place=st.integers(0, 999), noise=st.binary(max_size=4) | st.just(b"9999"))
def test_damaged_file_gives_whole_entries_or_a_cause(name, place, noise):
    lirs = gzip.decompress(write_lirs([checked()], ME, JST))
    data = (WDB / "pages" / name).read_bytes() if name else lirs
    place %= len(data)
    with suppress(BadExchangeFileError):
        entries = read(data[:place] + noise + data[place + len(noise) :])
        assert all(entry.url and entry.last_modified and entry.expires for entry in entries)

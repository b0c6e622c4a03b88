import gzip
from datetime import UTC, datetime
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crawlproj.antenna.formats import exchange
from crawlproj.antenna.formats.exchange import BadExchangeFileError
from crawlproj.antenna.formats.hinadi import HinaEntry, read_hinadi, write_hinadi

WDB_OUTPUT = Path(__file__).with_name("wdb-output")
NOW = datetime(2024, 3, 5, 3, tzinfo=UTC)
DATE = "Tue, 05 Mar 2024 03:00:00 GMT"
URL = "http://diary.example/"


def write(*entries, **options):
    return write_hinadi(entries, agent="test/1", now=NOW, **options)


def test_layout():
    entry = HinaEntry(URL, title="日記😀", expires=NOW, lm_is_fmd=True)
    assert write(entry).decode("euc-jp") == (
        f"HINA/2.2beta\r\nUser-Agent: test/1\r\nDate: {DATE}\r\n"
        "Content-Type: text/plain; charset=EUC-JP\r\n\r\n"
        f"URL: {URL}\r\nTitle: 日記?\r\nExpire: {DATE}\r\nExpires: {DATE}\r\nX-LM-Is-FMD: 1\r\n\r\n"
    )


def test_value_cannot_forge_an_entry():
    data = write(HinaEntry(URL, title="a\r\n\r\nURL: b\x1b\x85\u2028c"), encoding="UTF-8")
    assert b"\r\nTitle: a URL: b c\r\n" in data
    assert len(read_hinadi(data)) == 1


@pytest.mark.parametrize(("encoding", "extra"), [("EUC-JP", ""), ("UTF-8", "😀한é")])
@settings(derandomize=True, max_examples=30, deadline=None, database=None)
@given(data=st.data())
def test_what_is_written_reads_back(encoding, extra, data):
    texts = st.text("aZ0 :#\\~<&日表ｱ～" + extra, max_size=8).map(str.strip)
    times = st.none() | st.integers(0, 2**32).map(lambda n: datetime.fromtimestamp(n, UTC))
    by_type = {
        str: texts,
        bool: st.booleans(),
        datetime | None: times,
        int | None: st.none() | st.integers(0, 9999),
    }
    fields = {
        name: by_type[kind] for name, kind in HinaEntry.__annotations__.items() if name != "hops"
    }
    entries = data.draw(
        st.lists(st.builds(HinaEntry, **fields | {"url": st.just(URL)}), max_size=3)
    )
    assert read_hinadi(write(*entries, encoding=encoding)) == entries


@pytest.mark.parametrize("run", ["run1", "run2", "run3"])
def test_wdb_file_is_rewritten_with_every_field_in_order(run):
    def entry_words(data):
        words = data[data.index(b"URL:") :].decode("euc-jp").split()
        return [word.lstrip("0") for word in words]  # WDB does not pad the day

    original = (WDB_OUTPUT / run / "hina.di").read_bytes()
    assert entry_words(write(*read_hinadi(original))) == entry_words(original)


def test_gzip_is_known_by_its_content():
    entries = read_hinadi((WDB_OUTPUT / "pages/remote-a.hina.di.gz").read_bytes())
    assert (len(entries), entries[0].title) == (5, "伝聞のみ")


@pytest.mark.parametrize(
    "text",
    [
        f"url:{URL}\nLAST-MODIFIED:\t {DATE}",
        f"HINA/2.1\rDate: {DATE}\rURL: {URL}\rLast-Modified: {DATE}\r",
        f"Title: no address\n\nLast-Modified: {DATE}\nURL: {URL}\nX-Note: a\n Title: folded\n",
        f"URL: {URL}\nLast-Modified: soon\nX-Hatena-Last-Modified: {DATE}\nImage-Width: wide",
        f"URL: {URL}\nLast-Modified: {DATE}\nX-Hatena-Last-Modified: 1 Jan 2001 00:00 GMT",
        f"URL: {URL}\nLast-Modified: Tue, 5 Mar 2024 12:00:00 JST\nExpires: 0",
    ],
)
def test_lenient_reading(text):
    assert read_hinadi(text.encode()) == [HinaEntry(URL, last_modified=NOW)]


def test_expires_is_preferred_to_expire():
    text = f"URL: a\nExpires: {DATE}\nExpire: 1 Jan 2001 00:00 GMT\nURL: b\nExpire: {DATE}"
    assert [entry.expires for entry in read_hinadi(text.encode())] == [NOW, NOW]


def test_only_the_header_declares_the_charset():
    declared = "HINA/2.2\nContent-Type: text/plain; charset=KOI8-R\n\nURL: a\nTitle: да"
    of_the_page = "URL: a\nContent-Type: text/html; charset=KOI8-R\nTitle: きょうの日記"
    assert read_hinadi(declared.encode("koi8-r"))[0].title == "да"
    assert read_hinadi(of_the_page.encode("euc-jp"))[0].title == "きょうの日記"


def test_oversized_or_cut_gzip_is_refused(monkeypatch):
    monkeypatch.setattr(exchange, "MAX_UNPACKED_BYTES", 1000)
    with pytest.raises(BadExchangeFileError, match="larger"):
        read_hinadi(gzip.compress(b"a" * 1001))
    with pytest.raises(BadExchangeFileError, match="damaged"):
        read_hinadi(gzip.compress(b"URL: a")[:-6])

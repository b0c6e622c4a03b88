from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crawlproj.antenna.config.plain_list import parse_plain_list
from crawlproj.antenna.config.sources import read_config
from crawlproj.antenna.formats.opml import parse_opml
from crawlproj.utils.errors import InputError

A, B = "http://a.example/", "http://b.example/"
OPML = f"""
<?xml version="1.0" encoding="Shift_JIS"?>
<opml><body><outline text="folder">
<outline text="日記&nbsp;&amp;表" htmlUrl="{A}" xmlUrl="{A}rss?a=1&b=2"/>
<outline htmlUrl="{A}" xmlUrl="{A}comments"/></outline>
<outline url="{B}"/>
<outline url="{B}"/>
<outline url="javascript:x"/>
<outline isComment="true"><outline url="{B}old"/></outline>
</body></opml>"""


def read(tmp_path, text, encoding="utf-8"):
    path = tmp_path / "sites"
    path.write_bytes(text.encode(encoding))
    return read_config(path)


def warned_lines(config):
    return [int(warning.partition("sites:")[2].partition(":")[0]) for warning in config.warnings]


@pytest.mark.parametrize("encoding", ["cp932", "utf-16"])
def test_opml(tmp_path, encoding):
    config = read(tmp_path, OPML, encoding)
    assert [(t.name, t.url, t.virtual, t.title) for t in config.targets if not t.problem] == [
        (A, A, f"{A}rss?a=1&b=2", "日記 &表"),
        (f"{A}comments", A, f"{A}comments", ""),
        (B, B, "", ""),
    ]
    assert warned_lines(config) == [7, 8]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("<opml>\n<body>\n</opml>", ":3: not well-formed"),
        ('<!DOCTYPE opml [<!ENTITY a "b">]><opml/>', ":1: a DOCTYPE"),
        ('<?xml version="1.0"?>\n<rss/>', ":2: not OPML"),
        ("<opml/>", "no outline"),
        ("<?xml version='1.0'?>\n", "the file is empty"),
        ("\nsome words", ":2: not an http"),
        ("", "holds no URL"),
    ],
)
def test_refused(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, text)


def test_bad_line_of_a_list_costs_only_itself(tmp_path):
    rows = ["url,name", "oops", f"{A},My diary", "http://[b", "http://me:pw@b.example/,B", A]
    config = read(tmp_path, "\n".join(rows))
    assert [(t.name, t.title, t.method, t.private, t.line) for t in config.targets] == [
        (A, "My diary", "GET", False, 3),
        (B, "B", "GET", True, 5),
    ]
    assert warned_lines(config) == [2, 4, 6]


def test_wdb_is_told_by_its_content(tmp_path):
    assert read(tmp_path, f"PAGE: a\nURI: {A}").targets[0].name == "a"


@pytest.mark.parametrize(
    ("parse", "sample"), [(parse_opml, OPML), (parse_plain_list, f"{A} a\n{B}")]
)
@settings(derandomize=True, max_examples=100, deadline=None, database=None)
@given(place=st.integers(0, len(OPML)), noise=st.text('<>&"\n\r\x00\x1a,:@[a', max_size=6))
def test_damage_gives_targets_or_a_message(parse, sample, place, noise):
    place %= len(sample)
    with suppress(InputError):
        assert parse(sample[:place] + noise + sample[place:], "sites").targets


def test_an_empty_opml_file_is_called_empty(tmp_path):
    (tmp_path / "feeds.opml").touch()
    with pytest.raises(InputError, match="the file is empty"):
        read_config(tmp_path / "feeds.opml")

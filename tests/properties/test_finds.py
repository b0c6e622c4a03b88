"""Inputs that once crashed a reader, were misread, or took quadratic time."""

import pytest

from crawlproj.antenna.config.plain_list import parse_plain_list
from crawlproj.antenna.config.wdb import parse_config
from crawlproj.options.sitemap_conf import settings_in
from crawlproj.utils.errors import InputError
from crawlproj.utils.times import iso, parse_http_date
from crawlproj.web.patterns import Pattern
from crawlproj.web.url_list import parse_url_list
from crawlproj.web.urls import MalformedUrlError, parse_typed

A, B = "http://a.test/", "http://b.test/"


@pytest.mark.parametrize(
    "text",
    [
        f'url,name\n{A},5" disks\n{B},3" disks',
        f'url,name\n{A},"unclosed\n{B},b',
        f'url,name\n{A},"unclosed\n{B},"too',
        f'name,url\nDiary #2,{A}\n"News #3",{B}',
        f"```csv\nurl\n{A}\n{B}\n```",
        f"{A}\n\ufeff{B}",
        f"url,name\n{A},{'x' * 140_000}\n{B},b",
    ],
    ids=["inches", "unclosed", "two unclosed", "number sign", "fence", "joined", "huge cell"],
)
def test_list_keeps_every_row(text):
    listed, bad = parse_url_list(text)
    assert ([each.url for each in listed], bad) == ([A, B], [])


def test_bad_lines_in_a_long_list():
    assert len(parse_plain_list(A + "\noops" * 200 + "\n" * 50_000, "list").warnings) == 200


def test_many_urls_on_one_line():
    assert len(parse_url_list(" ".join(f"{A}{n}" for n in range(30_000)))[0]) == 30_000


@pytest.mark.parametrize("text", ['"' * 1_000_000, 'a.test"', "{host}/"], ids=range(3))
def test_stray_marks_make_no_host_name(text):
    with pytest.raises(MalformedUrlError, match="host name holds"):
        parse_typed(text)


@pytest.mark.parametrize(
    "text",
    ["\n" * 50_000, f"root=1{'0' * 400}+1j", f"docroot='{'a' * 300}'"],
    ids=["empty lines", "overflow", "long name"],
)
def test_sitemap_conf_is_refused_with_a_message(tmp_path, text):
    (path := tmp_path / "sitemap.conf").write_text(text)
    with pytest.raises(InputError, match=r"sitemap\.conf:"):
        settings_in(path, overridden={})


@pytest.mark.parametrize("source", ["(?V0)(?V1)", "(a{2000}){2000}", "(?x)(a{2000}) {2000}"])
def test_pattern_that_the_regex_package_mishandles(source):
    with pytest.raises(ValueError, match="not a regular expression"):
        Pattern(source)


def test_repeats_side_by_side_are_not_too_many():
    assert Pattern("a{64}b{64}c{64}d{64}").found_in("".join(each * 64 for each in "abcd"))


def test_http_date_in_japan_time():
    assert iso(parse_http_date("Tue, 05 Mar 2024 14:07:09 JST")) == "2024-03-05T05:07:09Z"


def test_heap_of_combining_marks_in_a_wdb_word():
    heap = "\u0301\u0316" * 200_000
    config = parse_config(f"PAGE: a\nURI: {A}\nMETHOD: a{heap}\nPRIVATE: a{heap}", "config.wdb")
    assert [(each.method, each.private) for each in config.targets] == [("HEAD", True)]

"""Memory follows a page's size, and the page keeps its text."""

import subprocess
import sys

import pytest

from crawlproj.antenna.content.grouping import grouped
from crawlproj.documents.parse import TooCostlyError, parse
from crawlproj.maintext import blocks, extract
from crawlproj.web import markup
from crawlproj.web.links import scan_html
from crawlproj.web.visible import paragraphs

# VmHWM starts afresh in a new program; ru_maxrss would include the test runner's memory.
MEASURE = """
import re, sys
from crawlproj.maintext import extract
text = extract(sys.stdin.read(), "https://a.test/", format="markdown").text
print(text.count("x"), re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1])
"""
# The start of a page, and what it then repeats how often.
SHAPES = {
    "dense table": ("<table>", "<tr>" + "<td>x" * 19, 10_000),
    "table that is scored": ("<table>", "<tr>" + "<td>x" * 10, 5000),
    "spans": ("<table><tr><th>a", "<td colspan=50 rowspan=50>x", 20_000),
    "one text": ("<p>", "ax b, ", 1_400_000),
    "long link": (f"<a href=/{'a' * 20_000}>", "<p>x", 8000),
}


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
@pytest.mark.parametrize("shape", SHAPES)
def test_peak_memory(shape):
    start, part, times = SHAPES[shape]
    done = subprocess.run(
        [sys.executable, "-c", MEASURE],
        input=start + part * times,
        capture_output=True,
        text=True,
        check=True,
    )
    kept, kilobytes = map(int, done.stdout.split())
    assert kilobytes < 220_000
    assert kept == part.count("x") * times


def test_a_page_scored_in_slices_keeps_its_text(monkeypatch):
    monkeypatch.setattr(blocks, "_MOST_BLOCKS", 50)
    texts = [
        f"On day {n} the river rose again, and the town watched it closely." for n in range(170)
    ]
    html = "".join(f"<section><p>{text}</section>" for text in texts)
    assert extract(f"<article>{html}</article>").text.split("\n\n") == texts


def test_formats_that_every_paragraph_would_reopen_are_counted():
    attributes = " ".join(f"a{n}" for n in range(500))
    html = "<p>" + "".join(f"<b id={n} {attributes}>" for n in range(20)) + "<p>x" * 2000
    with pytest.raises(TooCostlyError, match="too large"):
        parse(html)


def test_a_long_text_is_not_cut_inside_an_entity():
    assert "".join(paragraphs("<p>a" + "本&amp;" * 100_000)) == "a" + "本&" * 100_000


def test_a_page_with_too_many_links_says_so(monkeypatch):
    monkeypatch.setattr(markup, "MOST_TOKENS", 10)
    many = scan_html("".join(f'<a href="{n}">' for n in range(20)), "https://a.test/")
    assert many.truncated
    repeated = scan_html('<a href="a">' * 100_000 + '<a href="b">', "https://a.test/")
    assert (len(repeated.links), repeated.truncated) == (2, False)


def test_grouped_lines_keep_their_text_and_a_change_stays_local():
    lines = [f"line{n}" for n in range(150_000)]
    before, after = grouped(lines), grouped([*lines[:120_000], "new", *lines[120_000:]])
    assert " ".join(before).split() == lines
    assert len(before) < 101_000
    assert 1 <= len(set(after) - set(before)) <= 3


def names(start, count):
    return " ".join(f"a{n}" for n in range(start, start + count))


CROWDED = {
    "many bodies": "".join(f"<body a{n}>" for n in range(5000)),
    "few roots": "".join(f"<p>text</p><HTML\n{names(n * 500, 500)}>" for n in range(20)),
    "a > in each value": "<p " + " ".join(f'a{n}=">"' for n in range(5000)) + ">",
    "rare quoted >": "<p " + " b = '<i>' ".join(names(n * 600, 600) for n in range(10)) + ">",
    "one quoted >": f'<p a=">" {names(0, 5000)}>',
    "a quote in a name": f'<p a" {names(0, 5000)}>',
}


@pytest.mark.parametrize("shape", CROWDED)
def test_attributes_are_counted_as_the_parser_would(shape):
    with pytest.raises(TooCostlyError, match="1,000 attributes"):
        parse(f"<p>x</p>{CROWDED[shape]}")


def test_pages_joined_into_one_are_parsed():
    html = "".join(f'<html lang=en><body id="b{n}" onload="a>b"><p>{n}' for n in range(2000))
    assert len(parse(html).css("p")) == 2000


@pytest.mark.parametrize("end", [">x", ""])
def test_a_crowded_tag_is_refused_in_a_small_page_too(end):
    many = names(0, 3000)
    with pytest.raises(TooCostlyError, match="1,000 attributes"):
        parse(f"<p>x<p {many}{end}")
    parse(f'<p>{many}<p title="{many}"><script>if (a<b) {many}</script>')

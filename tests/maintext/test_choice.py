"""What is chosen: the whole of a long text, what a reader can open, and an index's titles."""

import json
from pathlib import Path

import numpy as np
import pytest
from selectolax.lexbor import LexborHTMLParser

from crawlproj.documents.outline import outline
from crawlproj.maintext import FOCUSES, extract
from crawlproj.maintext.blocks.choice import choose
from crawlproj.maintext.blocks.measures import Measures
from tests.maintext.test_blocks import JAPANESE, STORY, links, main_text, paragraphs

# Model-labelled.
LINES = Path(__file__).with_name("choice_cases.jsonl").read_text(encoding="utf-8").splitlines()
CASES = [json.loads(line) for line in LINES]
PROFILE = (
    "札幌に住む会社員です。休みの日には写真を撮りに出かけています。どうぞよろしくお願いします。"
)
ANSWER = "窓口のほか、郵送でも受け付けています。"


def numbered(texts, count):
    return [f"{number} {texts[number % len(texts)]}" for number in range(count)]


def framed(content, menu_items=4):
    menu = links(*(f"案内{number}" for number in range(menu_items)))
    return f"""<title>ご案内</title><div id=header>{menu}</div>
    <div id=content><h1>ご案内</h1>{content}</div>
    <div id=sidebar><h3>自己紹介</h3><p>{PROFILE}</div><div id=footer>© 2024 北の町</div>"""


def chosen(html, liked, focus="page"):
    """The choice if the model were sure of the liked texts, and as sure against all others."""
    tree = LexborHTMLParser(html)
    page = Measures(outline(tree), tree)
    scores = np.where(np.isin(page.texts, liked), 0.95, 0.001)
    return list(np.array(page.texts)[choose(page, scores, focus)])


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_case(case):
    text = extract(case["html"]).text
    assert [each for each in case["with"] if each not in text] == [], case["why"]
    assert [each for each in case["without"] if each in text] == [], case["why"]


@pytest.mark.parametrize("focus", FOCUSES)
@pytest.mark.parametrize("shape", ["{}", "<div class=sect>{}</div>", "<section>{}</section>"])
@pytest.mark.parametrize("liked", [slice(5), slice(30), slice(30, None)])
def test_a_text_goes_on_to_the_ends_of_its_container_whatever_the_scores(liked, shape, focus):
    texts = numbered(STORY, 30) + numbered(JAPANESE, 30)
    sections = (f"<h2>Part {at}</h2>{paragraphs(texts[at : at + 5])}" for at in range(0, 60, 5))
    found = chosen(framed("".join(map(shape.format, sections))), texts[liked], focus)
    assert [each for each in found if each in texts] == texts
    assert PROFILE not in found


@pytest.mark.parametrize(
    "shape", ["<div class=comments>{}</div>", "<aside>{}</aside>", "</div><div>{}"]
)
def test_other_matter_does_not_continue_a_text(shape):
    texts, others = numbered(STORY, 40), numbered(JAPANESE, 20)
    found = chosen(framed(paragraphs(texts) + shape.format(paragraphs(others))), texts)
    assert set(found).isdisjoint(others)


@pytest.mark.parametrize("focus", FOCUSES)
@pytest.mark.parametrize("anchor", ["", "<a id='s{}'/>"])
def test_a_long_chapter_in_two_languages_is_kept_whole(anchor, focus):
    texts = numbered(JAPANESE, 400) + numbered(STORY, 400)
    sections = (
        f"<div class=section><h2>{anchor.format(at)}{at}</h2>{paragraphs(texts[at : at + 8])}</div>"
        for at in range(0, 800, 8)
    )
    assert set(texts) - set(main_text(framed("".join(sections)), focus)) == set()


def test_text_after_an_anchor_left_open_is_no_link():
    tree = LexborHTMLParser(f"<h2><a id='x'/>Ferry</h2>{paragraphs(STORY)}{links('Next')}")
    assert Measures(outline(tree), tree).linked.tolist() == [0, 0, 0, 0, 0, 1]


@pytest.mark.parametrize("focus", FOCUSES)
@pytest.mark.parametrize("menu_items", [4, 60])
@pytest.mark.parametrize(
    "fold",
    [
        "<details><summary>申込方法</summary><p>{}</details>",
        "<dl><dt>申込方法<dd style='display:none'>{}</dl>",
        "<button>申込方法</button><div hidden><p>{}</div>",
        "<div><span aria-controls=x>申込方法</span></div><div id=x hidden>{}</div>",
        "<p><a href='javascript:show()'>続きを読む</a></p><div style='display: none'>{}</div>",
        "<div hidden>{}</div><button>もっと見る</button>",
        "<div class=entry-more style='display:none'><p>{}</div>",
        "<div role=tabpanel hidden><p>{}</div>",
    ],
)
def test_what_a_reader_can_open_is_text(fold, menu_items, focus):
    html = framed(paragraphs(JAPANESE) + fold.format(ANSWER), menu_items)
    for found in main_text(html, focus), chosen(html, JAPANESE, focus):
        assert ANSWER in found
        assert ("申込方法" in found) == ("申込方法" in fold)
        assert {"続きを読む", "もっと見る", PROFILE}.isdisjoint(found)


@pytest.mark.parametrize(
    "hidden",
    [
        "<div hidden>{}</div>",
        "<button>Open</button><div role=dialog hidden>{}</div>",
        "<form><button>Send</button><div hidden>{}</div></form>",
    ],
)
def test_other_hidden_text_is_not(hidden):
    assert ANSWER not in chosen(framed(paragraphs(JAPANESE) + hidden.format(ANSWER)), JAPANESE)


@pytest.mark.parametrize("menu_items", [4, 60])
@pytest.mark.parametrize("count", [3, 30])
@pytest.mark.parametrize(
    ("outer", "row"),
    [
        ("dl", "<dt>{}<dd>{}"),
        ("table", "<tr><td>{}<td>{}"),
        ("ul", "<li><time>{}</time> {}"),
        ("div", "<div><p>{}<p>{}</div>"),
    ],
)
def test_an_index_keeps_its_titles_and_dates(outer, row, count, menu_items):
    entries = [(f"2024.05.{day:02}", f"第{day}回の講座を開きます") for day in range(1, count + 1)]
    rows = "".join(row.format(date, f"<a href=/n>{title}</a>") for date, title in entries)
    text = extract(framed(f"<{outer}>{rows}</{outer}>", menu_items)).text
    assert [part for entry in entries for part in entry if part not in text] == []
    assert PROFILE not in text


def test_a_closed_panel_that_a_strip_of_links_opens_is_text():
    html = """<main><h1>Prices</h1><p>Plans are billed by the month, and end when you like.
    <ul><li><a href="#a">Home</a><li><a href="#b">Office</a></ul>
    <div id="a"><p>The plan for one person costs 500 yen a month, and holds ten gigabytes.</div>
    <div id="b" style="display:none"><p>The plan for a team costs 5,000 yen a month.</div>
    <p>All prices include tax. Ask us about plans for schools and for charities.</main>"""
    assert "5,000 yen" in extract(html).text

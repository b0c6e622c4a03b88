import numpy as np
import pytest
from selectolax.lexbor import LexborHTMLParser

from crawlproj.documents.outline import outline
from crawlproj.maintext import FOCUSES
from crawlproj.maintext.blocks import select
from crawlproj.maintext.blocks.choice import choose
from crawlproj.maintext.blocks.forest import LEAVES, Forest
from crawlproj.maintext.blocks.measures import Measures
from crawlproj.maintext.blocks.words import Strings

STORY = [
    "The night ferry will stop running in March, the harbour board said on Tuesday, ending a "
    "service that has linked the two islands for more than ninety years.",
    "Passenger numbers have halved since the bridge opened, and the older of the two boats needs "
    "repairs that would cost more than a new one, according to the board.",
    "Nurses and bakers, who make up most of those still on board after midnight, say that the bus "
    "takes twice as long. They have collected four thousand signatures.",
    "The council will debate the petition next month. Its leader said that she had sympathy, but "
    "no money, and that a smaller boat might be the answer.",
]
JAPANESE = [
    "今朝は早く目が覚めたので、川沿いの道を海まで歩いてみました。風は冷たかったものの、梅がもう咲いていました。",
    "港の食堂で朝ご飯を食べていると、隣の漁師さんが、今年は鰯がよく獲れるのだと教えてくれました。",
    "帰りは古い商店街を通りました。子供の頃に通った本屋がまだ残っていて、思わず文庫本を三冊も買いました。",
    "来週は天気が良ければ、山の方へ行ってみるつもりです。写真も撮って、またここで紹介したいと思います。",
    "それにしても、歩くと色々な発見があるものです。運動不足の解消にもなるので、しばらく続けてみます。",
]


def links(*names):
    return "<ul>" + "".join(f'<li><a href="/{name}">{name}</a>' for name in names) + "</ul>"


def paragraphs(texts):
    return "".join(f"<p>{text}</p>" for text in texts)


def main_text(html, focus="page"):
    return [block.text for block in select(LexborHTMLParser(html), "", focus)]


NEWS = f"""<title>Night ferry to end | The Islander</title>
<div class=menu>{links("Home", "News", "Sport", "Contact")}</div>
<div class=story><h1>Night ferry to end</h1><div class=byline>By A. Writer, 3 May 2024</div>
<div class=text>{paragraphs(STORY[:2])}
<figure><img src=a><figcaption>The ferry leaves the harbour at dusk.</figcaption></figure>
{paragraphs(STORY[2:])}</div><div class=share>{links("Share on Facebook", "Email")}</div></div>
<div class=related><h3>Related</h3>{links("Bridge tolls to rise", "New bus times")}</div>
<div class=comments><h3>1 comment</h3><div class=comment><p>Sad news, I loved it.</div></div>
<div class=footer>Copyright 2024 The Islander. All rights reserved.</div>"""


def test_a_page_has_its_headline_and_no_furniture():
    found = main_text(NEWS)
    assert {"Night ferry to end", *STORY} <= set(found)
    assert not {"Sport", "Email", "New bus times"} & set(found)
    assert "Copyright" not in found[-1]


def test_an_article_is_its_body():
    assert main_text(NEWS, "article") == STORY


@pytest.mark.parametrize("focus", FOCUSES)
def test_japanese_in_a_table_layout_without_class_names(focus):
    menu = "<br>".join(f"<a href=/{x}>{x}</a>" for x in ("トップ", "日記", "掲示板", "リンク集"))
    html = f"""<table><tr><td>{menu}<td>{"<br><br>".join(JAPANESE)}
    <tr><td colspan=2>Copyright (C) 2003 無断転載を禁じます</table>"""
    assert main_text(html, focus) == JAPANESE


def test_a_manual_has_no_holes():
    content = f"""<h1>Timetables</h1><p>{STORY[0]}<h2>Usage</h2><p>Run:<pre>ferry -n</pre>
    <p>{STORY[1]}<ul><li>fast<li>cheap</ul><table><tr><th>Day<th>Boats<tr><td>Mon<td>2</table>
    {paragraphs(STORY[2:])}"""
    html = f"<div>{links('Prev', 'Up', 'Next')}</div><div>{content}</div>"
    assert main_text(html) == [block.text for block in outline(LexborHTMLParser(content)).blocks]


@pytest.mark.parametrize("focus", FOCUSES)
@pytest.mark.parametrize("content", [["Closed today."], ["本日休業"], STORY[:1], STORY, STORY[:3]])
@pytest.mark.parametrize(
    "furniture",
    [
        "",
        links("Home", "About"),
        f"<nav>{links('Home', 'About')}</nav><aside>Our other shops are open all week.</aside>",
        "<div class=ad>Buy one, get one free, this week only.</div>",
        "<footer>built at 2024-05-03 10:11:12</footer>",
        "<div id=footer><p>built at 2024-05-03 10:11:12</div>",
    ],
)
def test_a_simple_page_keeps_its_text_alone(content, furniture, focus):
    assert main_text(paragraphs(content) + furniture, focus) == content


@pytest.mark.parametrize("html", ["<p>-<p>*", "<p>😀<p>\U00020000", links("a", "b"), "a<hr>a"])
def test_a_page_without_prose_still_gives_something(html):
    with np.errstate(all="raise"):
        assert main_text(html)


def test_the_tree_is_left_as_it_was():
    tree = LexborHTMLParser(NEWS)
    select(tree, "", "article")
    assert tree.html == LexborHTMLParser(NEWS).html


def chosen(html, doubted, score=0.01):
    tree = LexborHTMLParser(html)
    found = outline(tree)
    texts = np.array([block.text for block in found.blocks])
    scores = np.where(np.isin(texts, doubted), score, 0.9)
    return list(texts[choose(Measures(found, tree), scores, "page")])


@pytest.mark.parametrize(
    "middle",
    [
        "<pre>x</pre>",
        "<h2>x</h2>",
        "<ul><li>a longer item<li>x</ul>",
        "<table><tr><th>x<tr><td>x</table>",
    ],
)
def test_structure_amid_the_text_outweighs_a_low_score(middle):
    assert "x" in chosen(paragraphs(STORY[:2]) + middle + paragraphs(STORY[2:]), ["x"])


def test_a_doubted_line_amid_the_text_stays_out():
    html = paragraphs(STORY[:2]) + "<div>x</div>" + paragraphs(STORY[2:])
    assert chosen(html, ["x"]) == STORY


def test_a_copy_for_another_screen_size_is_dropped():
    assert chosen(f"<div>{paragraphs(STORY)}</div>" * 2, []) == STORY


def test_words_ignore_case_and_separators_but_not_order():
    camel, dashed, turned = (
        list(Strings([text]).words().hashes) for text in ("mainNav2", "MAIN-nav_7", "mian nav 2")
    )
    assert camel == dashed != turned
    assert len(camel) == 3


def test_a_forest_finds_each_blocks_leaf():
    # if a <= 0: (-1 if b <= 5 else 0) else 2
    values = np.zeros((1, LEAVES))
    values[0, :3] = -1, 0, 2
    left_leaves = np.array([[0b11], [0b01]], np.uint16)
    forest = Forest(np.array([[0], [1]]), np.array([[0.0], [5.0]]), left_leaves, values)
    rows = np.tile([[0.0, 0, 1, 1], [5, 6, 0, 9]], 200)
    assert forest.predict(rows) == pytest.approx(1 / (1 + np.exp([1, 0, -2, -2] * 200)))


@pytest.mark.parametrize(
    "line", ["スポンサーリンク", "あなたは12345人目のお客様です", "Built 2024-05-01 10:00"]
)
@pytest.mark.parametrize("texts", [JAPANESE, ["Closed today."]])
def test_stock_phrases_go_even_without_markup(texts, line):
    assert main_text(paragraphs([*texts, line])) == texts


def test_a_page_of_links_keeps_them():
    html = f"<nav>{links('Home')}</nav><main><h1>Reading</h1>{links('One book', 'Another')}</main>"
    assert main_text(html) == ["Reading", "One book", "Another"]


def test_a_huge_page_is_judged_by_a_bounded_sample():
    tree = LexborHTMLParser(paragraphs([" ".join(STORY)] * 10_000))
    page = Measures(outline(tree), tree)
    characters = sum(map(len, page.texts))
    assert page.sampled.sum() < 4_100_000 < characters
    assert page.total == pytest.approx(characters, rel=0.05)

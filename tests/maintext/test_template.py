import json
import os
import random
import subprocess
import sys

import pytest

from crawlproj.maintext import ENGINES, extract
from crawlproj.maintext.template import Sample, learn, sample_of

TOPICS = "ごみの出し方 住民票 国民健康保険 保育園 図書館 水道の開始 防災 予防接種".split()
SURVEY = "より良いウェブサイトにするために、みなさまのご意見をお聞かせください。"
VIEWER = "PDF形式のファイルをご覧いただく場合には、専用の閲覧ソフトが必要です。"
FRUITS = "apple banana cherry damson elder fig grape hazel".split()


def own(topic):
    return f"{topic}は、市役所の窓口で受け付けます。{topic}の手続きには、印鑑をお持ちください。"


def page(title, content, *, before="", after="", language="ja"):
    return (
        f'<html lang="{language}"><title>{title} | みどり市</title><header><a href="/">みどり市</a>'
        '<nav><ul><li><a href="/a">お知らせ</a><li><a href="/b">アクセス</a></ul></nav></header>'
        f'{before}<div id="c"><h1>{title}</h1>{content}</div>{after}'
        "<footer><p>Copyright © みどり市</p></footer>"
    )


def city(topic, more=""):
    return page(topic, f"<p>{own(topic)}</p>{more}<p>{SURVEY}</p><p>{VIEWER}</p>")


def learned(pages):
    return learn(sample_of(html, "http://example.test/") for html in pages)


def text_among(pages, html=None, **options):
    return extract(html or pages[0], template=learned(pages), **options).text


CITY = [city(topic) for topic in TOPICS]


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("count", [3, 8])
def test_paragraphs_that_end_every_page_are_dropped(engine, count):
    found = extract(city("転入の届出"), template=learned(CITY[:count]), engine=engine)
    assert found.text == f"転入の届出\n\n{own('転入の届出')}"
    assert found.title == "転入の届出"


def test_focus_article_loses_the_template_and_the_headline():
    assert text_among(CITY, focus="article") == own(TOPICS[0])


@pytest.mark.parametrize("count", [0, 1, 2])
def test_too_few_pages_drop_nothing_from_the_container(count):
    assert SURVEY in text_among(CITY[:count], CITY[0])


@pytest.mark.parametrize("engine", ENGINES)
def test_an_empty_template_leaves_the_engine_alone(engine):
    html = city(
        "申請", "<div>一行目の説明です。<br><br>二行目の<font>説明</font>です。<p>段落です。</div>"
    )
    assert text_among([], html, engine=engine) == extract(html, engine=engine).text


def test_order_and_storage_make_no_difference():
    samples = [sample_of(html, "") for html in CITY]
    stored = [Sample.from_json(sample.to_json()) for sample in samples]
    assert stored == samples
    random.Random(1).shuffle(stored)
    assert learn(stored).key == learn(samples).key != learn(samples[:2]).key


def test_another_process_learns_the_same_and_loads_no_parser():
    code = (
        "import json, sys; from crawlproj.maintext.template import *\n"
        "assert 'selectolax' not in sys.modules\n"
        "print(learn(sample_of(each, '') for each in json.load(sys.stdin)).key)"
    )
    environment = os.environ | {"PYTHONHASHSEED": "7"}
    key = subprocess.check_output(
        [sys.executable, "-c", code], input=json.dumps(CITY), text=True, env=environment
    )
    assert key.strip() == learned(CITY).key


@pytest.mark.parametrize(
    "text", ["", "{}", "[2,0,0,[],[],[],[]]", "[1,0,0,[],[[0,0,0,0]],[[5,0,0,1,0]],[]]"]
)
def test_a_damaged_sample_is_refused(text):
    with pytest.raises(ValueError, match="not a sample"):
        Sample.from_json(text)


def test_a_sample_is_bounded_and_holds_no_text():
    names = ("".join(random.Random(n).choices("abcdefgh", k=9)) for n in range(3000))
    stored = sample_of("".join(f"<div class={e}><p>secret {e}</div>" for e in names), "").to_json()
    assert len(stored) < 50_000
    assert "secret" not in stored


@pytest.mark.parametrize("html", ["", "<frameset></frameset>", "<p> </p>", "\0\1\2" * 500])
def test_a_page_without_text_gives_no_sample(html):
    assert sample_of(html, "") is None
    assert extract(html, template=learned(CITY)).text == ""


@pytest.mark.parametrize(
    ("title", "content"),
    [
        ("閲覧ソフト", f"<p>{VIEWER}</p><p>{SURVEY}</p><p>{VIEWER}</p>"),
        ("PDFについて", f"<p>{SURVEY}</p><p>{VIEWER}</p>"),
        ("ご案内", f"<p>{VIEWER}</p><p>{own('入手') * 3}</p><p>{SURVEY}</p><p>{VIEWER}</p>"),
        ("PDFの閲覧ソフト", f"<p>{own('入手')}</p><p>{SURVEY}</p><p>{VIEWER}</p>"),
    ],
)
def test_a_repeated_paragraph_stays_on_the_page_that_is_about_it(title, content):
    text = text_among(CITY, page(title, content))
    assert (text.count(VIEWER), text.count(SURVEY)) == (1, 0)


def test_copies_of_a_page_do_not_make_its_text_template():
    copies = [city(TOPICS[0], f"<p>{name}さんに返信</p>") for name in FRUITS * 3]
    printed = f"<title>印刷</title><h1>{TOPICS[0]}</h1><p>{own(TOPICS[0])}</p>"
    assert own(TOPICS[0]) in text_among([*copies, printed, CITY[1]])
    assert own(TOPICS[0]) in text_among(copies)


def test_listings_do_not_make_a_post_template():
    def listing(title, other):
        posts = (f"<h2><a href=/p>{e}</a></h2><p>{own(e)}</p>" for e in (other, TOPICS[0]))
        return page(title, "".join(posts))

    pages = [
        listing(f"分類{name}", other) for name, other in zip("甲乙丙丁", TOPICS[1:], strict=False)
    ]
    pages.append(page(TOPICS[0], f"<p>{own(TOPICS[0])}</p>"))
    assert all(own(TOPICS[0]) in text_among(pages, html) for html in pages)


def manual(name):
    return (
        f'<title>{name} - Fruit Manual</title><link rel=next title="After {name}">'
        "<h1>Fruit Manual</h1>"
        f"<h2>{name}</h2><h3>Synopsis</h3><pre>{name} [options]</pre>"
        f"<p>The {name} command peels the {name}, and then prints what is left of the {name}.</p>"
        f"<table><tr><th>Key<th>Meaning<tr><td>{name}.size<td>The size of a {name}.</table>"
        f"<h3>Options</h3><dl><dt>--{name}<dd>Takes one more {name}."
        "<dt>--help<dd>Shows a summary of all the options, and then exits at once.</dl>"
        f"<div class=foot><table><tr><td><a href=n>Next</a><td>After {name}</table>"
        f"<p>Last updated on 2024-01-{len(name)}</div>"
    )


def test_a_manual_keeps_what_its_pages_share_as_content():
    found = extract(manual("quince"), template=learned(map(manual, FRUITS)))
    assert found.title == "quince"
    assert found.text.startswith("quince\n\nSynopsis\n\n")
    assert "Key\tMeaning" in found.text
    assert "Options" in found.text
    assert found.text.endswith(
        "--help\n\nShows a summary of all the options, and then exits at once."
    )


@pytest.mark.parametrize("format", ["text", "markdown"])
def test_an_edit_link_is_cut_from_headings_but_no_link_from_a_sentence(format):
    edit = '<span class="edit">[<a href="/edit">編集</a>]</span>'
    more = '詳しくは<a class="more" href="/x">こちら</a>'
    pages = [page(e, f"<h2>{e}の概要{edit}</h2><p>{own(e)}{more}</p>") for e in TOPICS]
    text = text_among(pages, format=format)
    assert "編集" not in text
    assert "の概要\n" in text
    assert "こちら" in text


def test_links_to_the_neighbours_are_dropped():
    def post(topic, other):
        links = f'<div class="pager"><p>前の記事: <a href="/p">{other}のお知らせ</a></p></div>'
        return page(topic, f"<p>{own(topic)}</p>{links}")

    assert text_among(list(map(post, TOPICS, TOPICS[::-1]))).endswith(own(TOPICS[0]))


@pytest.mark.parametrize(
    "facts",
    [
        "<p class=price>価格は消費税と送料を含めて {}00円</p>",
        "<p class=stock>在庫: {}</p>",
        "<div class=facts><div>定員</div><div>{}名</div></div>",
        "<table class=spec><tr><th>重さ<td>{} g<tr><th>産地<td>日本</table>",
        "<p>申し込みの受け付けは2025年3月{}日の正午までです。</p>",
    ],
)
def test_facts_that_differ_only_by_a_number_stay(facts):
    pages = [page(e, f"<p>{own(e)}</p>{facts.format(n)}") for n, e in enumerate(TOPICS, 1)]
    assert text_among(pages).endswith(extract(facts.format(1), select="body").text)


def test_a_news_index_keeps_its_dated_links():
    def index(topic):
        items = (
            f'<li>2025年1月{n}日 <a href="/{n}">{topic}の{e}</a>' for n, e in enumerate(FRUITS)
        )
        return page(topic, f"<ul class=news>{''.join(items)}</ul>")

    assert text_among([*map(index, TOPICS), *CITY]).count("2025年1月") == len(FRUITS)


def test_all_own_text_of_the_container_is_kept():
    links = "".join(f'<li><a href="/{name}">{name}</a>' for name in FRUITS)
    html = city("申請", f"<p>{own('長文') * 20}</p><ul>{links}</ul><p>ok</p>")
    assert text_among(CITY, html).endswith("\n".join(FRUITS) + "\n\nok")


def test_each_language_has_its_own_template():
    notice = "Please tell us whether this page was of any help to you today."
    english = [
        page(
            e,
            f"<p>The {e} desk sells {e} jam and {e} pie on weekdays.</p><p>{notice}</p>",
            language="en",
        )
        for e in FRUITS[:4]
    ]
    assert notice not in text_among(english + CITY)
    assert SURVEY not in text_among(CITY + english)


def test_a_page_of_another_layout_is_left_to_the_engine():
    html = f"<div class=menu><a href=/>Home</a> <a href=/b>Shop</a></div><p>{own('祭り') * 4}</p>"
    assert text_among(CITY, html) == extract(html).text == own("祭り") * 4


def test_the_id_of_a_wiki_page_above_its_headline_is_dropped():
    pages = {
        f"http://wiki.test/?id={name}": page(
            e, f"<p>{own(e)}</p>", before=f"<p class=id>{name}</p>"
        )
        for name, e in zip(FRUITS, TOPICS, strict=True)
    }
    template = learn(sample_of(html, url) for url, html in pages.items())
    url = "http://wiki.test/?id=apple"
    assert extract(pages[url], url, template=template).text.startswith(TOPICS[0])


def test_a_title_that_the_headline_repeats_is_whole():
    pages = [f"<title>Jam - {e}</title><h1>Jam - {e}</h1><p>{own(e)}" for e in FRUITS]
    assert extract(pages[0], template=learned(pages)).title == "Jam - apple"


def test_block_hashes_do_not_depend_on_the_template():
    before, after = (extract(CITY[0], template=learned(e), hash_blocks=True) for e in ([], CITY))
    assert before.page_blocks == after.page_blocks
    assert after.kept_blocks < before.kept_blocks <= set(before.page_blocks)
    assert extract(CITY[0]).page_blocks is None


def test_selectors_overrule_the_template():
    assert text_among(CITY, select="#c p", drop="p:last-child") == f"{own(TOPICS[0])}\n\n{SURVEY}"


@pytest.mark.parametrize("names_the_file", [False, True])
def test_a_pages_own_table_of_contents_is_dropped(names_the_file):
    def chapter(number):
        file = f"ch{number}.html" * names_the_file
        names = [f"{TOPICS[number]}の{part}" for part in ("申請", "変更", "廃止")]
        links = "".join(f'<dt><a href="{file}#s{n}">{n}. {e}</a>' for n, e in enumerate(names))
        sections = "".join(f"<h2>{name}</h2><p>{own(name) * 2}</p>" for name in names)
        html = page(TOPICS[number], f'<div class="toc"><dl>{links}</dl></div>{sections}')
        return html, f"http://example.test/ch{number}.html"

    template = learn(sample_of(*chapter(number)) for number in range(8))
    assert extract(*chapter(0), template=template).text.split("\n\n")[:2] == [
        "ごみの出し方",
        "ごみの出し方の申請",
    ]

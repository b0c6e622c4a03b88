"""A page's own content stays, though it looks like what the site repeats."""

import pytest

from crawlproj.maintext import extract
from crawlproj.maintext.template import learn, sample_of
from tests.maintext.test_template import SURVEY, TOPICS, own, page

BACK = "<ul class=link><li><a href=/>トップへ戻る</a></ul>"
SHIPPING = "送料は全国一律600円です。五千円以上のお買い上げで無料になります。返品は七日以内です。"


def site(ending, **parts):
    return [
        page(topic, f"<p>{own(topic)}</p>{ending.format(n=n)}", **parts)
        for n, topic in enumerate(TOPICS)
    ]


def text_of(pages, number=-1, **options):
    urls = [f"http://example.test/p{n}" for n in range(len(pages))]
    template = learn(map(sample_of, pages, urls))
    return extract(pages[number], urls[number], template=template, **options).text


@pytest.mark.parametrize("target", ["/a.pdf", "/forms/a"])
@pytest.mark.parametrize("after", ["", f"<p>{own('提出')}</p>{BACK}"])
def test_own_links_stay_where_other_pages_have_a_fixed_one(target, after):
    links = f"<h2>申請書類</h2><ul class=link><li><a href={target}>補助金交付申請書</a></ul>"
    text = text_of([*site(BACK), page("様式", f"<p>{own('様式')}</p>{links}{after}")])
    assert "申請書類\n\n補助金交付申請書" in text
    assert "戻る" not in text


@pytest.mark.parametrize("focus", ["page", "article"])
@pytest.mark.parametrize(
    "data",
    [
        "<table><tr><th>価格<td>1200円<tr><th>アレルゲン<td>小麦</table>",
        "<h2>仕様</h2><table class=spec><tr><td>産地<td>静岡県<tr><td>原料<td>茶</table>",
        "<dl class=spec><dt>産地<dd>静岡県<dt>アレルゲン<dd>小麦</dl>",
        "<p class=price>1,200円（税込）</p>",
        "<div class=cost><div>Price</div><div>$12.50</div></div>",
    ],
)
def test_data_that_all_products_share_stays(data, focus):
    text = text_of(site(f"{data}<p>{SURVEY}</p>"), focus=focus)
    assert text.endswith(extract(data, select="body").text)


def test_shared_data_stays_after_the_box_of_the_description():
    data = "<table><tr><th>価格<td>1200円</table>"
    pages = [
        page(e, f"<div class=text><h2>{e}とは</h2><p>{own(e)}</p></div>{data}") for e in TOPICS
    ]
    assert text_of(pages).endswith("価格\t1200円")


@pytest.mark.parametrize(
    "table",
    [
        "<table><tr><th>お名前<td><input><tr><th>ご意見<td><textarea></textarea></table>",
        "<dl class=menu><dt>メニュー<dd><a href=/a>くらし</a><dd><a href=/b>観光</a></dl>",
        "<aside><table><tr><th>開庁時間<td>9時から<tr><th>休み<td>土日</table></aside>",
    ],
)
def test_a_repeated_form_menu_or_side_table_is_no_data(table):
    assert text_of(site(table)).endswith(own(TOPICS[-1]))


def test_a_table_outside_the_content_is_dropped():
    hours = "<div class=hours><dl><dt>開庁時間<dd>9時から<dt>手数料<dd>300円</dl></div>"
    assert text_of(site("", after=hours)).endswith(own(TOPICS[-1]))


@pytest.mark.parametrize(
    "link",
    [
        "<p class=dl><a href=/f{n}.pdf>申請書をダウンロード（PDF）</a></p>",
        "<p><a href=/apply/{n}>申請書をオンラインで出す</a></p>",
        "<p class=dl><a href=/f{n}.xlsx>申請書</a>（Excel形式 {n}0KB）</p>",
        "<p>申請書は<a href=/forms?id={n}>こちら</a>にあります。</p>",
        "<p>様式{n}を使います。<a class=dl href=/f{n}.pdf>申請書</a></p>",
    ],
)
def test_a_link_with_the_same_words_and_its_own_target_stays(link):
    assert "申請書" in text_of(site(link))


@pytest.mark.parametrize(
    "link",
    [
        "<a href=/p{n}1>次へ</a>",
        "<a href=/p{n}1>« Previous</a>",
        "<a rel=next href=/p{n}1>Weiter</a>",
        "<a href=https://code.test/p{n}.md>Edit this page</a>",
        "<a href='https://social.test/?u=http%3A%2F%2Fexample.test%2Fp{n}'>Social</a>",
        "<a href=/guide.pdf>市の案内（PDF）</a>",
        "<a href=/contact>お問い合わせ</a>",
    ],
)
def test_tool_links_and_links_with_one_target_are_dropped(link):
    assert text_of(site(f"<p class=links>{link}</p>")).endswith(own(TOPICS[-1]))


@pytest.mark.parametrize("lead", ["", "<p>お届けは三日後です。</p>"])
def test_a_repeated_paragraph_stays_under_the_own_heading_of_a_page(lead):
    guide = f"<h2>お支払い</h2><p>{own('支払')}</p><h2>配送</h2>{lead}<p>{SHIPPING}</p>"
    pages = [*site(f"<p>{SHIPPING}</p>"), page("ご利用ガイド", guide)]
    assert text_of(pages).endswith(SHIPPING)
    assert SHIPPING not in text_of(pages, 0)


def test_a_paragraph_that_follows_the_last_section_of_every_page_is_dropped():
    pages = [page(e, f"<h2>{e}の窓口</h2><p>{own(e)}</p><p>{SURVEY}</p>") for e in TOPICS]
    assert SURVEY not in text_of(pages)


def test_an_own_link_stays_though_its_title_has_the_word_of_a_tool():
    links = "<ul class=link><li><a href=/grant>印刷費の補助</a></ul>"
    assert "印刷費の補助" in text_of([*site(BACK), page("様式", f"<p>{own('様式')}</p>{links}")])


@pytest.mark.parametrize("cell", ["th", "td"])
def test_shared_data_stays_beside_the_name_of_the_product(cell):
    table = "<table><tr><{0}>商品名<td>{1}<tr><{0}>原料<td>小麦</table>"
    pages = [page(e, f"<p>{own(e)}</p>{table.format(cell, e)}") for e in TOPICS]
    assert text_of(pages).endswith(f"商品名\t{TOPICS[-1]}\n原料\t小麦")


@pytest.mark.parametrize(
    ("heading", "is_kept"),
    [("よく読まれている記事", False), ("Most read", False), ("関連する手続き", True)],
)
def test_only_a_ranking_is_dropped_of_the_lists_under_a_repeated_heading(heading, is_kept):
    links = "".join(f"<li><a href=/{e}{{n}}>{e}の話 その{{n}}</a>" for e in "春夏秋")
    text = text_of(site(f"<div><h2>{heading}</h2><ol>{links}</ol></div>"))
    assert own(TOPICS[-1]) in text
    assert (heading in text, "春の話" in text) == (is_kept, is_kept)

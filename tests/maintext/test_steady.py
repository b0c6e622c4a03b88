import pytest

from crawlproj.maintext import extract
from crawlproj.maintext.template import Template


def differs(markup, format):
    """Whether the text's hash and the blocks' hashes tell 3 from 14."""
    first, second = (
        extract(
            markup.format(n), select="body", format=format, template=Template(), hash_blocks=True
        )
        for n in (3, 14)
    )
    assert first.text != second.text
    return first.steady_hash != second.steady_hash, first.kept_blocks != second.kept_blocks


@pytest.mark.parametrize("format", ["text", "markdown"])
@pytest.mark.parametrize(
    "markup",
    [
        "<p>{}時間前",
        "<p>閲覧数：<b>{}</b>",
        "<p>投稿: {}分前 ・ 12 views",
        "<p>Posted {} hours ago.",
        "<li><a href=/a>水道工事のお知らせ</a> {}日前",
        "<p>この記事は{}時間前に更新されました。",
        "<dl><dt>閲覧数<dd>{}</dl>",
        "<p>山田 · {}時間前",
        "<p>ぽんた ・ {}時間前",
        "<p>山田太郎 {}時間前",
        "<p>ぽんたさんが{}分前に投稿しました",
        "<p>更新: {}時間前",
        "<p>最終更新日：{}日前",
        "<p>投稿者: ぽんた | {}日前 | コメント 2件",
        "<p>Posted {} hours ago by Ann",
        "<p>Ann commented {} days ago",
        "<p>Ann Lee, {} days ago",
        "<p>Ann · {} hours ago · 5 min read",
        "<p>Last updated {} minutes ago",
        "<p>1,2{} views",
        "<p>ぽんた · {} views",
        "<p>山田 {}回閲覧",
        "<p>This page has been viewed {} times.",
        "<p>この記事は{}回閲覧されました",
        "<p>あなたは{}人目の訪問者です。",
        "<p>2024年3月1日 ({}日前)",
        "<p>Copyright © 20{:02} Sakura City. All rights reserved.",
        "<p>Page generated in 0.{} seconds",
        "<li>FrontPage({}d)",
        "<li><a href=/a>Council approves the new budget</a> {} days ago",
        "<li>{}日前 <a href=/a>予約受付開始のお知らせ</a>",
        "<h1>住民</h1><p>{}時間前",
        "<p>本文です。<h2>住民</h2><p>{0}時間前 ・ {0}回閲覧",
        "<p>本文です。<h2>予約</h2><p>閲覧数: {}",
        "<p>本文です。<p>{}時間前<p>料金は500円です。",
        "<p>本文です。<p>山田<p>{}時間前",
        "<p>本文です。<dl><dt>更新<dd>{}時間前</dl>",
        "<p>本文です。<p>今日: {0}<p>昨日: {0}",
        "<table><tr><th>分類<td>雑談<tr><th>更新<td>{}時間前</table>",
        "<table><tr><th>閲覧数<td>{}</table>",
        "<table><tr><td>水道工事のお知らせ<td>{}日前</table>",
        "<table><tr><th>件名<th>最終更新<tr><td>断水について<td>{}時間前</table>",
    ],
)
def test_counts_and_relative_times_are_masked(markup, format):
    assert differs(markup, format) == (False, False)


@pytest.mark.parametrize("format", ["text", "markdown"])
@pytest.mark.parametrize(
    "markup",
    [
        "<p>価格 {}00円",
        "<p>残り{}点",
        "<p>予約締切：{}日前",
        "<table><tr><th>予約締切<td>{}日前</table>",
        "<p>{}日前までにお申し込みください。",
        "<p>The bridge was closed {} days ago.",
        "<p>3時間前 ・ 在庫 {}個",
        "<p>最終入館 {}分前",
        "<p>開場：{}分前",
        "<p>開場 · {}分前",
        "<p>点呼 {}分前",
        "<p>点呼（{}分前）",
        "<p>整理券配布・{}分前",
        "<p>{}分前 点呼",
        "<p>{}分前集合",
        "<p>{}日前 50%",
        "<p>{}日前に配信されます。",
        "<p>お食事とお飲み物のラストオーダー {}分前",
        "<p>会場の都合により、扉が開くのは {}分前",
        "<p>この寺は約{}年前、火事で焼けました。",
        "<p>月間{}万PVを達成しました。",
        "<p>おかげさまで {}万PV を達成しました!",
        "<p>月間{}万PV",
        "<p>{}万PV 達成しました",
        "<p>おかげさまで多くの方に読まれ累計 {}万PV",
        "<p>{},000 views and counting, thank you all",
        "<p>整理券の配布について：{}分前",
        "<p>駐車場のゲートが閉まる時刻の目安 {}分前",
        "<p>目標：{}万PV",
        "<p>ライト {}万PV",
        "<p>動画が{}万回再生を突破",
        "<p>We reached {},000 views this month.",
        "<p>Up to {},000 page views",
        "<p>Last inspection: {} days ago",
        "<p>The old bridge was closed {} days ago",
        "<p>Heavy rain hit the old town {} days ago.",
        "<p>本文です。<dl><dt>点呼<dd>{}分前</dl>",
        "<p>本文です。<h2>点呼</h2><p>{}分前",
        "<p>本文です。<h2>点呼</h2><ul><li>60分前<li>{}分前</ul>",
        "<p>本文です。<dl><dt>広告の掲載枠<dd>{}万PV</dl>",
        "<p>締切は次のとおりです。<p>{}日前",
        "<dl><dt>{}日前<dd>50%</dl>",
        "<dl><dt>開場<dd>{}分前</dl>",
        "<table><tr><th>取消日<th>料金<tr><td>{}日前<td>50%</table>",
        "<table><tr><th>時期<th>すること<tr><td>{}日前<td>荷造り</table>",
        "<table><tr><th>便<th>点呼<tr><td>1<td>{}分前</table>",
        "<table><tr><th>更新<td>1時間前<tr><th>点呼<td>{}分前</table>",
        "<table><tr><th>件名<th>更新<tr><td>雑談<td>1日前</table><table><tr><td>点呼<td>{}分前</table>",
    ],
)
def test_prices_stock_and_deadlines_count(markup, format):
    assert differs(markup, format) == (True, True)


@pytest.mark.parametrize("format", ["text", "markdown"])
def test_a_column_about_posting_holds_stamps_whatever_its_rows_are_called(format):
    markup = "<table><tr><th>件名<th>更新<th>閲覧<tr><td>雑談<td>{0}時間前<td>{0} views</table>"
    assert not differs(markup, format)[0]


def test_the_target_of_a_link_beside_a_stamp_counts():
    assert differs("<li><a href=https://a.test/{0}.pdf>工事のお知らせ</a> {0}日前", "markdown")[0]


@pytest.mark.parametrize("format", ["text", "markdown"])
@pytest.mark.parametrize(
    "markup",
    [
        "<table><tr><th>種類<th>小<th>大<tr><th>PV<td>{}万PV<td>50万PV</table>",
        "<table><tr><th>項目<th>上限<tr><th>閲覧数<td>{}</table>",
    ],
)
def test_a_row_about_views_counts_in_a_column_about_something_else(markup, format):
    assert differs(markup, format)[0]

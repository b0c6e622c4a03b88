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
    ],
)
def test_prices_stock_and_deadlines_count(markup, format):
    assert differs(markup, format) == (True, True)

"""The date and the author that a page shows, and those that are not its own."""

import pytest
from selectolax.lexbor import LexborHTMLParser

from crawlproj.maintext.metadata import read_metadata

HEADLINE = "<h1>開館時間</h1>"
TEXT = "<p>開館時間を延長します。</p>" * 15
TIME = '<time class="entry-date published" datetime=2024-03-01>3月1日</time>'
AUTHOR = "<a rel=author href=/author/mio/>Mio</a>"


def read(body, url=""):
    found = read_metadata(LexborHTMLParser(f"<title>開館時間 | 図書館</title>{body}"), url)
    return found.published, found.author


@pytest.mark.parametrize(
    "body",
    [
        f"<article>{HEADLINE}{TEXT}<footer>{TIME}<span class=byline>By {AUTHOR}</span></footer>",
        f"<article><h2><a href=/1>開館時間</a></h2><ul><li>{TIME}<li>{AUTHOR}</ul>{TEXT}",
        f"""{HEADLINE}{TEXT}<div class=wp-block-post-date><time datetime=2024-03-01></time></div>
            <div class=wp-block-post-author><p class=wp-block-post-author__name>Mio</div>""",
        f"""{HEADLINE}{TEXT}<abbr class=published title=2024-03-01>Friday</abbr>
            <span class="author vcard">Posted by <span class=fn>Mio</span></span>""",
        f"""<div class=h-entry>{HEADLINE}{TEXT}<time class=dt-published>2024-03-01</time>
            <a class="p-author h-card" href=/>Mio</a>""",
        f"""{HEADLINE}{TEXT}<span itemprop=datePublished content=2024-03-01></span><span
            itemprop=author itemtype=https://schema.org/Person><b itemprop=name>Mio</b>, editor""",
        f"{HEADLINE}<p>更新日：2024年4月2日 公開日：2024年3月1日<p>投稿者：Mio{TEXT}",
        f"{HEADLINE}<dl><dt>著者<dd>Mio</dl>{TEXT}<dl><dt>掲載日<dd>令和6年3月1日</dl>",
        f"{HEADLINE}<p class=meta>Posted on March 1, 2024 <i>by</i> <b>Mio</b>{TEXT}",
        f"{HEADLINE}<p>更新 <time>2024-04-02</time> 投稿日 <time>2024-03-01</time>{AUTHOR}",
        f"{HEADLINE}<p>2024.03.01</p>{AUTHOR}{TEXT}",
    ],
)
def test_a_byline_is_read(body):
    assert read(body) == ("2024-03-01", "Mio")


OTHERS = [
    f"<div id=comments><ol><li>{TIME}{AUTHOR}</ol></div>",
    f"<div itemscope itemtype=https://schema.org/Comment>{TIME}{AUTHOR}</div>",
    f"<aside>{TIME}{AUTHOR}</aside>",
    f"<div class=relatedPosts>{TIME}{AUTHOR}</div>",
    f"<article><h2><a href=/2>水</a></h2><footer>{TIME}{AUTHOR}</footer></article>",
    f"<ul><li>{TIME}<a href=/2>臨時休館のお知らせ</a>{AUTHOR}</ul>",
    f"<blockquote>Hello {TIME}{AUTHOR}</blockquote>",
    "<div><h2><a href=/2>水</a></h2><meta itemprop=datePublished content=2024-03-01></div>",
    f"<footer>{TIME}{AUTHOR}</footer>",
]


@pytest.mark.parametrize("other", OTHERS)
def test_what_belongs_to_another_entry_is_passed_over(other):
    assert read(HEADLINE + other) == (None, None)
    own = "<time class=published>2020-01-02</time><span class=author>Ren</span>"
    assert read(f"{other}<article>{HEADLINE}{own}</article>{other}") == ("2020-01-02", "Ren")


@pytest.mark.parametrize(
    "lines",
    [
        "<p>更新日：2024年3月1日",
        "<time class=updated>2024-03-01</time>",
        "<p>開催日 <time>2024-03-01</time>",
        "<p>2024年3月1日（金）10時から",
        "<p>The hall was built on <time>1924-03-01</time> by the people of the town.",
        "<p>By car<p>By train",
        "<div><time>2024-03-01</time> 休館</div><div><time>2024-02-01</time> 工事</div>",
        f"<div><p class=author>Mio{TEXT}</div><div><p class=author>Ren{TEXT}</div>",
    ],
)
def test_other_dates_and_names_are_not_taken(lines):
    assert read(HEADLINE + lines) == (None, None)


def test_authors_of_one_line_are_joined():
    assert read(f"{HEADLINE}<p>{AUTHOR} and <a rel=author href=/r>Ren</a></p>")[1] == "Mio, Ren"


def test_a_date_in_the_url_only_confirms():
    url, dated = "https://a.test/2024/03/01/hours", f"{HEADLINE}{TEXT}<time>2024-03-01</time>"
    assert read(dated, url)[0] == "2024-03-01"
    assert read(f"<link rel=canonical href={url}>{dated}")[0] == "2024-03-01"
    assert read(dated)[0] is None
    assert read(HEADLINE + TEXT, url)[0] is None

import json
import struct
from collections import Counter
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from crawlproj.antenna.content import Content, ContentError
from crawlproj.antenna.content.reading import read_content

NOW = datetime(2024, 3, 10, 3, tzinfo=UTC)
OWN = "<p>Spring timetable is out.</p>"


def read(body: str | bytes, kind: str = "text/html", days: int = 0, **options: str) -> Content:
    data = body.encode() if isinstance(body, str) else body
    now = NOW + timedelta(days)
    return read_content(data, kind, now=now, zone=ZoneInfo("Asia/Tokyo"), **options)


def differs(template: str, kind: str = "text/html", **options: str) -> bool:
    """In `template`, «old¦new» is what differs between two checks a day apart."""
    versions = []
    for day in (0, 1):
        parts = template.replace("»", "«").split("«")
        body = "".join(part.split("¦")[day] if "¦" in part else part for part in parts)
        versions.append(Counter(read(body, kind, day, **options).keys))
    return versions[0] != versions[1]


NOISE = """
Posted «just now¦an hour ago» by Ann
Posted «today at 10:32¦2 days ago»
<a href=1>新商品</a> «3分前¦昨日»
«3時間前¦1日前»に更新
現在時刻: «12:00:01¦13:10:22»
今日は2024年3月«10日(日)¦11日(月)»です
Today is «Sunday, March 10¦Monday, March 11», 2024
<header><h1>Site</h1><p>«Sunday, March 10¦Monday, March 11», 2024</p></header>
2024-03-«10¦11» 12:00:00
<h2>2024年3月10日</h2>
Page generated in «0.02¦0.113» s
アクセス数: «12¦13»
今日: «12¦1» 昨日: «34¦12» 合計: «100¦101»
<ul><li>Today: «1¦2»<li>Yesterday: «3¦1»<li>Total: «9¦11»</ul>
<table><tr><td>今日<td>«1¦2»<tr><td>昨日<td>«3¦1»</table>
A title · «1 view¦1,204 views»
There are «3¦14» users online
You are visitor number «000123¦000124»
あなたは<b>«1¦2»</b>人目の訪問者です
<span class=counter>«0012¦0013»</span>
<div class=ad-slot>«Tea¦Shoes»</div>
<main>Text</main><nav>«a¦b»</nav><div id=sideBar><a href=1>«a¦b»</a></div>
<h2>人気記事</h2><ol class=ranking><li><a href=1>«a¦b»</a></ol>
<p hidden>«a81f2c77c02d¦77c02da81f2c»</p>
«a<br>b¦b<br>a»
<table>«<tr><td>a<td>1<tr><td>b<td>2¦<tr><td>b<td>2<tr><td>a<td>1»</table>
10時«〜¦～»18時 «−¦－»5
«one two¦one   <b>two</b>»
© «2023¦2024» Shop
Last-modified: 2023-10-01 (木) 10:00:00 («85d¦86d»)
Last-modified: 2023-10-01 (木) 10:00:00 («12m¦3h»)
ページ名(«85¦86»d)
<li>日記 <small>(«59m¦1h»)</small><li>FrontPage <small>(«2¦3»d)</small>
<center>«0012345¦0012346» since 1999/04/01</center>
Since 1999.4.1 «12,345¦12,346»
«0012345¦0012346»<br>since 1999/04/01
<span>«3¦4» likes</span> <span>«100¦101» views</span>
<span>«1 like¦2 likes»</span><span>«100¦101» views</span>
いいね «3¦4»
開設から«9000¦9001»日目
開設してから«9,000¦9,001»日が経過しました
発売まであと«12¦11»日
残り«2日と3時間¦23時間»
«2 days¦1 day» left
Sale ends in «3 hours 2 minutes¦5 minutes»
""".strip().splitlines()

CHANGES = """
Price: «10¦12» yen
<li>ケーブル(«3¦5»m)<li>ホース(10m)
上映(«2¦3»D)
Free trial («30¦14»d)
あと«3¦2»個
在庫は残り«3¦2»日分
購入から«7¦8»日目以降は返品不可
合宿«2¦3»日目
Cable: «5¦4» m left
Ships in «3¦5» days
$«120¦130» since 2024/01/01
当選番号<br>«0012345¦0012346»
«100¦200» shares
Score «3¦4» · 5 likes
あと12日 «980¦880»円
在庫: «3¦2»
合計: «1200¦1300»
Total: «12¦13»<br>Visitors: 5
Open today «10¦11»:00-18:00
本日 «10¦11»:00 開店
Delivery: «today¦tomorrow»
«3¦5»日前までにご予約ください
受付は開演の«30¦45»分前
Tours take up to «20¦25» visitors.
Suzuki had «2¦3» hits
カウンター «8¦10»席
Version 1.2.«3¦4»
Deadline: 2024-03-«10¦11»
Last updated: 2024-03-«01¦02»
«3¦4» comments, 5 minutes ago
«polish¦Polish»
«Concert¦<s>Concert</s>»
<table><tr><td>a<td><p>«1¦2»<tr><td>b<td><p>«2¦1»</table>
<dl><dt>a<dd>«1¦2»<dt>b<dd>«2¦1»</dl>
<div class=has-sidebar>«a¦b»</div>
<div class=sidebar-right><h1>Shop</h1>«a¦b»</div>
<div class=sidebar><main>«a¦b»</main></div>
<div class="alert banner">«Open¦Closed»</div>
<div class="download header-add">«a¦b»</div>
<h1>Ranking</h1><ol class=ranking><li>«a¦b»</ol>
<article><header>2024-03-«10¦11»</header></article>
<span class=counter>«3¦2» left</span>
<p style="display: none">«a¦b»</p>
<ol class=ranking><li>«a¦b»</ol>
""".strip().splitlines()


@pytest.mark.parametrize("markup", NOISE)
def test_noise_is_no_change(markup: str) -> None:
    assert not differs(OWN + markup)
    assert differs(f"<p>«Spring¦Summer»</p>{markup}")


@pytest.mark.parametrize("markup", CHANGES)
def test_small_changes_show(markup: str) -> None:
    assert differs(OWN + markup)


def test_a_page_is_never_dropped_whole() -> None:
    assert read("<nav><a href=a>Diary</a></nav>").lines == ["Diary"]


def test_json_is_compared_by_its_values() -> None:
    assert not differs('«{"a":1,"b":[1,2]}¦{"b": [2,1], "a": 1}»', "application/json")
    assert differs('{"a":{"n":«1¦2»},"b":{"n":«2¦1»}}', "application/json")


def test_select_and_ignore() -> None:
    assert read(f"{OWN}<nav><p>a<p>b</nav>", select="nav, nav p").lines == ["a", "b"]
    assert not differs("<p>Lot «1¦2» sold", ignore=r"\d+")
    assert read("<h1>Service unavailable</h1>", select="#price").looks_like_outage


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"select": "#none"}, "matches nothing"),
        ({"select": "p[["}, "not a CSS selector"),
        ({"ignore": "("}, "not a regular expression"),
        ({"ignore": "(a|aa)+$"}, "took more than"),
    ],
)
def test_bad_options_name_their_cause(options: dict[str, str], cause: str) -> None:
    with pytest.raises(ContentError, match=cause):
        read(f"<p>{'a' * 80}!", **options)


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("", True),
        ("<p>Our servers are busy. Please try again later.", True),
        ("<h1>Error establishing a database connection</h1>", True),
        ("<title>Just a moment...</title><script></script>", True),
        ("<h1>商店</h1><p>ただいまメンテナンス中です。<p>ご迷惑をおかけします。", True),
        (f"{OWN}<p>The site will be down for maintenance on Sunday.", False),
        (f"{OWN}<p>The lift is under maintenance.<p>New menu.", False),
        ("<p>3月20日にメンテナンスを行います。", False),
    ],
)
def test_outage(body: str, expected: bool) -> None:
    assert read(body).looks_like_outage is expected


@pytest.mark.parametrize(
    "markup",
    [
        "<p>Last updated: 2024-03-01 09:00",
        "<dl><dt>最終更新日<dd>2024年3月1日 9:00</dl>",
        '<meta property="article:modified_time" content="2024-03-01T00:00:00Z">',
    ],
)
def test_stated_time(markup: str) -> None:
    found = read(f"<p>Fair on 2024-03-05</p>{markup}").stated_time
    assert found
    assert found.instant == datetime(2024, 3, 1, tzinfo=UTC)


def test_title_and_author() -> None:
    page = read('<title>a</title><meta name=Title content="b &amp; c"><meta name=author content=d>')
    assert (page.title, page.author) == ("b & c", "d")


@pytest.mark.parametrize(
    "body",
    [
        """<?xml version="1.0" encoding="EUC-JP"?><rss><channel><title>日記</title><item>
        <title>春&nbsp;& 夏</title><guid>1</guid><pubDate>Fri, 01 Mar 2024 00:00:00 GMT</pubDate>
        </item></channel></rss>""".encode("euc-jp"),
        """<rdf:RDF xmlns:rdf="r" xmlns:dc="d"><channel><title>日記</title></channel>
        <item rdf:about="1"><title>春 &amp; 夏</title><dc:date>2024-03-01T09:00:00+09:00</dc:date>
        </item></rdf:RDF>""",
        """<feed xmlns="http://www.w3.org/2005/Atom"><title>日記</title><entry><id>1</id>
        <title><![CDATA[春 & 夏]]></title><updated>2024-03-01T00:00:00Z</updated></entry></feed>""",
        json.dumps(
            {
                "version": "https://jsonfeed.org/version/1.1",
                "title": "日記",
                "items": [{"id": 1, "title": "春 & 夏", "date_published": "2024-03-01T00:00:00Z"}],
            }
        ),
    ],
    ids=["rss2", "rss1", "atom", "json"],
)
def test_feeds(body: str | bytes) -> None:
    feed = read(body)
    assert (feed.kind, feed.title, feed.lines) == ("feed", "日記", ["春 & 夏"])
    assert feed.stated_time
    assert feed.stated_time.instant == datetime(2024, 3, 1, tzinfo=UTC)


@pytest.mark.parametrize(
    "body",
    [
        b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + struct.pack(">II", 3, 2),
        b"GIF89a\3\0\2\0",
        b"\xff\xd8\xff\xe0\0\2\xff\xc0\0\x11\x08\0\2\0\3",
        b"RIFF\0\0\0\0WEBPVP8X" + bytes(8) + b"\2\0\0\1\0\0",
    ],
)
def test_image_size(body: bytes) -> None:
    assert read(body, "").image_size == (3, 2)
    assert read(body[:-2], "").image_size is None


def test_a_selector_that_backtracks_without_end_is_stopped() -> None:
    with pytest.raises(ContentError, match="took more than"):
        read("<div>" * 400, select="p" + " div" * 10)

from tests.site import offline
from tests.support.server import Answer, page

JAPANESE = "今日は晴れでした。午後は図書館へ行き、古い本を①から順に読みました。"


def test_an_item_describes_its_page(serve, crawl):
    modified = {"Last-Modified": "Wed, 01 May 2024 10:00:00 GMT"}
    server = serve(
        {"/": page("home", "a"), "/a": Answer(page("A &amp; B", text="Tea."), headers=modified)}
    )
    item = crawl("site", url=server.url()).by_path["/a"]
    assert (
        item.items()
        >= {
            "status": 200,
            "depth": 1,
            "referrer": server.url(),
            "encoding": "UTF-8",
            "title": "A & B",
            "text": "Tea.",
            "last_modified": "2024-05-01T10:00:00Z",
            "change": "new",
        }.items()
    )


def test_japanese_is_read_whatever_the_server_claims(serve, crawl):
    html = page("日記", "本.html", text=JAPANESE)
    routes = {
        "/undeclared": html.encode("cp932"),
        "/wrong": Answer(html.encode("euc_jis_2004"), type="text/html; charset=Shift_JIS"),
        "/latin": Answer(
            html.replace("①", "").encode("iso2022_jp"), type="text/html; charset=latin1"
        ),
        "/utf16": html.encode("utf-16"),
        "/utf32": html.encode("utf-32"),
    }
    server = serve({"/": page("home", *routes), "/%E6%9C%AC.html": page("本"), **routes})
    items = crawl("site", url=server.url()).by_path
    assert {items[path]["text"].replace("①", "") for path in routes} == {JAPANESE.replace("①", "")}
    assert items["/wrong"]["text"] == items["/undeclared"]["text"] == JAPANESE
    assert items["/%E6%9C%AC.html"]["title"] == "本"


def test_every_kind_of_navigation_is_followed_and_no_file_is_downloaded(serve, crawl):
    home = """<meta http-equiv=refresh content="30; url=later"><map><area href=area></map>
        <iframe src=frames></iframe><img src=a.png><a href=b.ZIP>b</a><a href=download>c</a>"""
    server = serve(
        {
            "/": home,
            "/frames": "<frameset><frame src=frame></frameset>",
            "/download": Answer(b"\0" * 3_000_000, type="video/mp4"),
            **{path: page(path) for path in ("/later", "/area", "/frame")},
        }
    )
    run = crawl("site", url=server.url(), DOWNLOAD_MAXSIZE=1_000_000)
    assert set(run.by_path) == {"/", "/later", "/area", "/frames", "/frame"}
    assert set(server.paths) == {*run.by_path, "/download"}
    assert "2 not HTML" in run.stderr


def test_robots_directives_in_pages_and_headers(serve, crawl):
    routes = {
        "/noindex": page("a", "behind", head="<meta name=robots content=noindex>"),
        "/nofollow": page("b", "hidden", head="<meta name=robots content=nofollow>"),
        "/header": Answer(page("c", "hidden"), headers={"X-Robots-Tag": "none"}),
    }
    server = serve(
        {"/": page("home", *routes), "/behind": page("d"), "/hidden": page("e"), **routes}
    )
    assert set(crawl("site", url=server.url()).by_path) == {"/", "/nofollow", "/behind"}


def test_depth_is_the_shortest_distance_though_that_way_is_slow(serve, crawl):
    server = serve(
        {
            "/": page("home", "slow", "a"),
            "/slow": Answer(page("slow", "target"), delay=0.7),
            "/a": page("a", "b"),
            "/b": page("b", "target"),
            "/target": page("target", "child"),
            "/child": page("child", "deep"),
        }
    )
    run = crawl("site", url=server.url(), depth=3)
    assert {path: item["depth"] for path, item in run.by_path.items()} == {
        "/": 0,
        "/slow": 1,
        "/a": 1,
        "/b": 2,
        "/target": 2,
        "/child": 3,
    }
    assert "1 deeper than the depth limit" in run.stderr


def test_max_pages_is_exact_and_no_failure(serve, crawl):
    server = serve({"/": page("home", *range(100)), "*": lambda seen: page(seen.path)})
    assert len(crawl("site", url=server.url(), max_pages=7).items) == 7
    assert len(server.paths) < 15


def test_a_page_with_more_links_than_are_read_is_named():
    links = "".join(f'<a href="http://other.test/{number}">' for number in range(200_001))
    _, outcome = offline.run({"/": f"<!DOCTYPE html><p>Links</p>{links}"}.get)
    assert outcome.problems.counts == {"too many links, so the last ones went unread": 1}

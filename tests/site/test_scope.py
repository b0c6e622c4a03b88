import gzip

import pytest

from crawlproj.options.site import SiteOptions
from crawlproj.site.scope import Scope
from crawlproj.site.seeds import parse_sitemap
from tests.support.server import Answer, page, redirect

START = "https://www.example.co.jp/docs/intro.html"


@pytest.mark.parametrize(
    ("url", "narrowest"),
    [
        ("https://www.example.co.jp/docs/a/b?c", "prefix"),
        ("http://www.example.co.jp/docs", "prefix"),
        ("https://www.example.co.jp/docs-old/", "host"),
        ("https://www.example.co.jp/?next=/docs/", "host"),
        ("https://blog.example.co.jp/docs/", "domain"),
        ("https://example.co.jp/", "domain"),
        ("https://www.example.co.jp:8443/docs/", None),
        ("https://other.co.jp/docs/", None),
        ("https://www.example.co.jp.evil.test/docs/", None),
    ],
)
def test_the_three_scopes(url, narrowest):
    def covers(kind):
        scope = Scope(SiteOptions(url=(START,), scope=kind))
        scope.add_start(START)
        return scope.covers(url)

    assert next(filter(covers, ("prefix", "host", "domain")), None) == narrowest


@pytest.mark.parametrize(
    ("start", "other"), [("a.github.io", "b.github.io"), ("10.0.0.1", "10.1.0.1")]
)
def test_a_domain_does_not_take_in_its_neighbours(start, other):
    scope = Scope(SiteOptions(url=(START,), scope="domain"))
    scope.add_start(f"https://{start}/")
    assert not scope.covers(f"https://{other}/")


def test_allow_and_deny_match_japanese(serve, crawl):
    server = serve(
        {"/": page("home", "日記/1", "日記/下書き", "other"), "*": lambda seen: page(seen.path)}
    )
    crawl("site", url=server.url(), allow="日記", deny="下書き")
    assert server.paths == ["/", "/%E6%97%A5%E8%A8%98/1"]


def test_each_start_url_has_its_own_scope(serve, crawl, closed_port):
    routes = {"*": lambda seen: page(seen.headers["host"] + seen.path, "/a/1", "/b/1", "/c/1")}
    first, second = serve(routes), serve(routes)
    (crawl.folder / "urls.txt").write_text(
        f"http://127.0.0.1:{closed_port}/\n{second.url('/b/')}\n"
    )
    run = crawl(
        "site", "-a", f"url={first.url('/a/')}", url=first.url("/c/"), url_file="urls.txt", expect=1
    )
    assert sorted(first.paths) == ["/a/", "/a/1", "/c/", "/c/1"]
    assert second.paths == ["/b/", "/b/1"]
    assert len(run.items) == 6


def test_only_the_start_urls_redirect_moves_the_scope(serve, crawl):
    outside = serve({"/": page("outside")})
    new = serve(
        {
            "/docs": redirect("/docs/"),
            "/docs/": page("docs", "away", "up", "moved", "../other", "refresh"),
            "/docs/away": redirect(outside.url()),
            "/docs/up": redirect("/other"),
            "/docs/moved": redirect("here"),
            "/docs/here": page("here"),
            "/docs/refresh": f'<meta http-equiv=refresh content="0; url={outside.url()}">',
        }
    )
    old = serve({"/": redirect(new.url("/docs"))})
    run = crawl("site", url=old.url().replace("//", "//me:secret@"), headers="X-Key: secret")
    assert {path: item["depth"] for path, item in run.by_path.items()} == {
        "/docs/": 0,
        "/docs/here": 1,
    }
    assert outside.seen == []
    assert "/other" not in new.paths
    assert {"authorization", "x-key"} <= set(old.seen[-1].headers)
    assert not any({"authorization", "x-key"} & set(seen.headers) for seen in new.seen)


def urlset(*urls, root="urlset"):
    return f"<{root}>{''.join(f'<url><loc>{url}</loc></url>' for url in urls)}</{root}>".encode()


def test_seeds_come_from_indexes_and_gzip_and_stay_in_scope(serve, crawl):
    outside = serve({})
    server = serve(
        {
            "/docs/": page("home"),
            "/docs/a": page("a", "b"),
            "/docs/b": page("b"),
            "/docs/c": page("c"),
        }
    )
    server.routes |= {
        "/robots.txt": f"Sitemap: {server.url('/index.xml')}\nSitemap: {outside.url('/s.xml')}",
        "/index.xml": urlset(
            server.url("/1.xml.gz"), server.url("/index.xml"), root="sitemapindex"
        ),
        "/1.xml.gz": Answer(
            gzip.compress(urlset(server.url("/docs/a"), server.url("/up"), outside.url())),
            type="application/gzip",
        ),
        "/sitemap.xml": Answer(server.url("/docs/c"), type="text/plain"),
    }
    run = crawl("site", url=server.url("/docs/"), use_sitemaps=True)
    assert {path: item["depth"] for path, item in run.by_path.items()} == {
        "/docs/": 0,
        "/docs/a": 0,
        "/docs/c": 0,
        "/docs/b": 1,
    }
    assert outside.seen == []
    assert "/up" not in server.paths


def test_a_sloppy_sitemap_is_read():
    xml = """warning<urlset><!-- <loc>no</loc> --><url><loc> /a?b=1&amp;c=2&copy=3 </loc>
        <image:image><image:loc>/no.png</image:loc></image:image></url><loc><![CDATA[/d&amp;]]></loc>"""
    assert parse_sitemap(xml.encode("utf-16")) == (False, ["/a?b=1&c=2&copy=3 ", "/d&amp;"])


def test_a_gzip_bomb_is_refused():
    with pytest.raises(ValueError, match="larger than 50 MB"):
        parse_sitemap(gzip.compress(b" " * 60_000_000, 1))

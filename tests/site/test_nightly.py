"""A consumer of `emit=changed` neither misses a change nor keeps a page that is gone."""

import sqlite3
from contextlib import closing

import pytest

from crawlproj.site.patience import Patience
from crawlproj.web.validators import TRUSTED_ANSWERS, conditions
from tests.site.test_state import changes, tagged
from tests.support.command import write_files
from tests.support.server import Answer, page, redirect


@pytest.fixture
def server(serve):
    return serve({"/": tagged("home", "a"), "/a": tagged("a", "b"), "/b": tagged("b")})


@pytest.fixture
def night(server, crawl):
    def run(start="/", **options):
        server.seen.clear()
        urls = " ".join(map(server.url, start.split()))
        return changes(
            crawl("site", url=urls, state="site.db", emit="changed", RETRY_TIMES=0, **options)
        )

    return run


def edit_state(crawl, statement, *values):
    """Saves the test from running that many nights."""
    with closing(sqlite3.connect(crawl.folder / "site.db")) as db, db:
        assert db.execute(statement, values).rowcount


def test_a_run_that_fails_on_another_start_page_consumes_no_change(server, night):
    server.routes["/other"] = page("other")
    night("/ /other")
    server.routes |= {"/a": tagged("a", text="New."), "/other": Answer(status=503)}
    assert night("/ /other", expect=1) == {"/a": "changed"}
    assert night("/ /other", expect=1) == {"/a": "changed", "/b": "gone"}
    server.routes["/other"] = page("other")
    assert night("/ /other") == {"/a": "changed", "/b": "gone"}
    assert night("/ /other") == {}


def test_a_kill_at_the_last_moment_consumes_no_change_even_if_it_is_undone(crawl, server, night):
    night()
    before = dict(server.routes)
    server.routes |= {"/a": tagged("a", "c", text="New."), "/c": page("c")}
    code = "from crawlproj.settings import *\nimport atexit, os\n"
    code += "atexit.register(os.kill, os.getpid(), 9)"
    write_files(crawl.folder, {"dying.py": code})
    crawl.environment["SCRAPY_SETTINGS_MODULE"] = "dying"
    for _ in range(2):
        assert night(expect=-9) == {"/a": "changed", "/b": "gone", "/c": "new"}
    del crawl.environment["SCRAPY_SETTINGS_MODULE"]
    server.routes = before
    assert night() == {"/a": "changed", "/b": "changed", "/c": "gone"}
    assert {path.name for path in crawl.folder.glob("site.db*")} <= {"site.db", "site.db.lock"}


@pytest.mark.parametrize(("rule", "lost"), [("noindex", "/a"), ("nofollow", "/b")])
def test_a_robots_header_holds_only_while_it_is_sent(server, night, rule, lost):
    night()
    plain = server.routes["/a"]
    server.routes["/a"] = Answer(status=304, headers={"X-Robots-Tag": rule})
    assert night() == {lost: "gone"}
    server.routes["/a"] = plain
    assert night() == {lost: "new"}


def test_a_folder_that_moves_takes_its_pages_along(server, night):
    def folder(name):
        return {
            f"{name}": page("docs", "x", "/docs/y"),
            f"{name}x": page("x"),
            f"{name}y": page("y"),
        }

    server.routes = folder("/docs/")
    night("/docs/")
    server.routes = folder("/manual/") | {"*": lambda seen: redirect(f"/manual/{seen.path[6:]}")}
    assert night("/docs/") == {
        **dict.fromkeys(("/docs/", "/docs/x", "/docs/y"), "gone"),
        **dict.fromkeys(("/manual/", "/manual/x"), "new"),
    }


def test_a_start_url_that_redirects_elsewhere_has_moved(server, night):
    server.routes = {"/latest": redirect("/v1/", 302), "*": lambda seen: page(seen.path, "x")}
    night("/latest")
    server.routes["/latest"] = redirect("/v2/", 302)
    assert night("/latest") == {"/v2/": "new", "/v2/x": "new"}
    assert night("/latest") == {"/v1/": "gone", "/v1/x": "gone"}


def test_a_page_limit_keeps_no_unlinked_page_alive(server, night):
    night(max_pages=2)
    server.routes["/"] = tagged("home", "b")
    assert night(max_pages=2) == {"/b": "new"}
    assert night(max_pages=2) == {"/a": "gone"}


def test_pages_beyond_new_options_are_counted(crawl, server, night):
    night()
    run = crawl("site", url=server.url(), state="site.db", depth=0)
    assert "2 pages of earlier crawls went unchecked" in run.stderr


def test_a_sitemap_part_that_stays_missing_keeps_no_page_alive(server, night):
    def listing(root, *paths):
        entries = "".join(f"<loc>{path}</loc>" for path in paths)
        return Answer(f"<{root}>{entries}</{root}>", type="text/xml")

    server.routes |= {
        "/sitemap.xml": listing("sitemapindex", "/1.xml", "/2.xml"),
        "/1.xml": listing("urlset", "/one"),
        "/2.xml": listing("urlset", "/two"),
        "/one": page("one"),
        "/two": page("two"),
    }
    night(use_sitemaps=True)
    server.routes |= {"/1.xml": Answer(status=404), "/2.xml": Answer(status=503)}
    assert night(use_sitemaps=True) == {}
    assert night(use_sitemaps=True) == {"/one": "gone"}


def test_the_old_links_of_a_twin_keep_no_page_alive(server, night):
    server.routes = {"/": page("home", "d/"), "/d/": page("d", "old"), "/d/old": page("old")}
    night()
    server.routes = {"/": page("home", "d/index.html", "x"), "/x": page("x", "d/")}
    server.routes |= dict.fromkeys(("/d/", "/d/index.html"), page("d"))
    assert night()["/d/old"] == "gone"


def test_an_empty_answer_is_believed_only_if_it_lasts(crawl, server, night):
    night()
    server.routes["/b"] = "\n"
    assert night() == {}
    statement = "UPDATE answers SET page = json_set(page, '$.empty_answers', ?)"
    edit_state(crawl, statement, Patience.REFUSAL - 1)
    assert night() == {"/b": "changed"}


def test_a_page_that_stays_closed_is_gone_in_the_end(crawl, server, night):
    night()
    server.routes["/a"] = Answer(status=403)
    assert night() == {}
    edit_state(crawl, "UPDATE reported SET missed = ? WHERE missed", Patience.REFUSAL - 1)
    assert night() == {"/a": "gone", "/b": "gone"}


@pytest.mark.parametrize("names_its_time", [True, False])
def test_a_restored_older_file_is_seen(crawl, server, night, names_its_time):
    server.routes["/b"] = Answer(page("b"), headers={"Last-Modified": "2 Jan 2024 00:00:00 GMT"})
    night()
    older = {"Last-Modified": "1 Jan 2024 00:00:00 GMT"}
    server.routes["/b"] = lambda seen: (
        Answer(status=304, headers=older if names_its_time else {})
        if "if-modified-since" in seen.headers
        else Answer(page("b", text="Older words."), headers=older)
    )
    if not names_its_time:
        statement = "UPDATE answers SET page = json_set(page, '$.answers_trusted', ?)"
        edit_state(crawl, statement, TRUSTED_ANSWERS - 1)
        assert night() == {}
    assert night() == {"/b": "changed"}


def test_a_new_title_or_description_is_a_change(server, night):
    night()
    server.routes["/a"] = page("Renamed", "b", text="This is the page called a.")
    server.routes["/b"] = page("b", head="<meta name=description content=About>")
    assert night() == {"/a": "changed", "/b": "changed"}


def test_last_nights_interrupted_crawl_is_not_replayed(crawl, server, night):
    night()
    night(CLOSESPIDER_PAGECOUNT=2, expect=1)
    edit_state(crawl, "UPDATE notes SET value = value - 24 * 3600 WHERE name = 'begun'")
    server.routes["/"] = page("home", "a", text="New.")
    assert night() == {"/": "changed"}


@pytest.mark.parametrize(
    ("etag", "sent"),
    [('"5a-gzip"', b'"5a", "5a-gzip"'), ('W/"5a-br"', b'W/"5a", W/"5a-br"'), ('"5a"', b'"5a"')],
)
def test_apache_is_also_asked_for_the_etag_that_it_knows(etag, sent):
    assert conditions(etag, None) == {"If-None-Match": sent}

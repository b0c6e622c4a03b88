import csv
import signal
import sqlite3
import threading
import zlib
from contextlib import closing

import pytest

from crawlproj.site.leftovers import remove_leftovers
from crawlproj.site.page import CrawledPage
from crawlproj.site.store import SiteStore
from crawlproj.utils.errors import RunError
from crawlproj.utils.state import StateFile, StateFormat
from tests.support.command import wait_until
from tests.support.server import Answer, page, redirect


def tagged(*args, **kwargs):
    html = page(*args, **kwargs)
    return Answer(html, headers={"ETag": f'"{zlib.crc32(html.encode())}"'})


def changes(run):
    return {path: item["change"] for path, item in run.by_path.items()}


@pytest.fixture
def server(serve):
    return serve(
        {
            "/": tagged("home", "d/", "a", "b"),
            "/a": tagged("a"),
            "/b": tagged("b", "d/far"),
            "/d/": tagged("d", "deep"),
            "/d/deep": tagged("deep"),
            "/d/far": tagged("far"),
        }
    )


@pytest.fixture
def night(server, crawl):
    """Crawls again. The first crawl has been made."""

    def run(*flags, **options):
        server.seen.clear()
        return crawl(
            "site", *flags, **{"url": server.url(), "state": "site.db", "RETRY_TIMES": 0, **options}
        )

    run.first = run()
    return run


def test_the_second_crawl_downloads_nothing_and_its_feed_is_whole(server, night, crawl):
    second = night()
    assert {seen.status for seen in server.seen if seen.path in server.paths} == {304}
    assert set(changes(night.first).values()) == {"new"}
    assert {path: {**item, "fetched_at": 0} for path, item in second.by_path.items()} == {
        path: {**item, "fetched_at": 0, "change": "unchanged"}
        for path, item in night.first.by_path.items()
    }
    assert (crawl.folder / "site.db").stat().st_mode & 0o777 == 0o600


def test_new_changed_and_gone_are_each_reported_once(server, night):
    server.routes |= {
        "/": tagged("home", "d/", "a", "b", head="<!-- built today -->"),
        "/a": tagged("a", "c", text="Other words."),
        "/b": Answer(status=410),
        "/c": tagged("c"),
        "/d/deep": tagged("deep", head="<meta name=robots content=noindex>"),
    }
    assert changes(night(emit="changed")) == {
        "/a": "changed",
        "/c": "new",
        "/b": "gone",
        "/d/far": "gone",
        "/d/deep": "gone",
    }
    assert night(emit="changed").items == []


def test_a_page_that_moves_is_gone_and_new(server, night):
    server.routes |= {"/a": redirect("/moved"), "/moved": server.routes["/a"]}
    assert changes(night(emit="changed")) == {"/a": "gone", "/moved": "new"}


def test_a_copy_does_not_take_the_place_of_a_reported_page(server, night):
    server.routes |= {"/": tagged("home", "copy", "d/", "a", "b"), "/copy": server.routes["/a"]}
    server.routes["/a"] = Answer(server.routes["/a"].body, delay=0.3)
    assert night(emit="changed").items == []
    server.routes["/a"] = Answer(status=404)
    assert {
        path: (item["change"], item["text"]) for path, item in night(emit="changed").by_path.items()
    } == {
        "/a": ("gone", None),
        "/copy": ("new", "This is the page called a."),
    }


def test_a_page_that_became_a_copy_is_gone_when_a_second_crawl_agrees(server, night):
    server.routes["/d/deep"] = server.routes["/a"]
    assert night(emit="changed").items == []
    assert changes(night(emit="changed")) == {"/d/deep": "gone"}


def test_narrower_settings_make_nothing_gone(server, night):
    for narrower in (
        {"depth": 1},
        {"deny": "/b"},
        {"url": server.url("/d/")},
        {"max_pages": 2},
        {},
    ):
        assert night(emit="changed", **narrower).items == []


def test_outages_make_nothing_gone(serve, server, night):
    healthy = dict(server.routes)
    server.routes["/b"] = Answer(status=503)
    assert changes(night()) == dict.fromkeys(healthy, "unchanged")
    outages = [
        {"/b": redirect("/login", 302), "/d/": Answer(status=403)},
        {"/robots.txt": "User-agent: *\nDisallow: /b"},
    ]
    for outage in outages:
        server.routes = healthy | outage
        assert night(emit="changed").items == []
    server.routes = healthy | {"/": redirect(serve({"/login": page("login")}).url("/login"), 302)}
    assert "out of the scope" in night(emit="changed", expect=1).stderr
    server.routes = {"*": page("Closed for repairs", "/status"), "/status": page("status")}
    assert changes(night(emit="changed")) == {"/": "changed", "/status": "new"}


def test_other_extraction_settings_void_the_stored_text(server, night):
    assert {item["text"] for item in night(engine="none").items} == {None}
    assert night().by_path["/a"]["text"] == "This is the page called a."


def test_changes_that_a_feed_lost_are_reported_again(crawl, server, night):
    server.routes["/a"] = tagged("a", text="Other words.")
    (crawl.folder / "full.jsonl").write_bytes(b"\n" * 2**20)
    crawl.limit_file_size(2**20)
    assert "cannot write full.jsonl" in night("-o", "full.jsonl", emit="changed", expect=1).stderr
    crawl.limit_file_size(None)
    assert changes(night(emit="changed")) == {"/a": "changed"}


@pytest.mark.parametrize(
    ("stop", "flags"), [(signal.SIGKILL, ("-o", "out.csv")), (signal.SIGINT, ("-O", "out.csv"))]
)
def test_the_same_command_goes_on_after_a_kill(serve, crawl, stop, flags):
    paths = [f"/{number}" for number in range(150)]
    server = serve({"/": page("home", *paths), "*": lambda seen: page(seen.path)})
    options = {"url": server.url(), "state": "site.db", "emit": "changed"}
    crawl("site", **options)
    server.seen.clear()
    stopped = threading.Event()
    server.routes["*"] = lambda seen: (
        (len(server.seen) < 120 or stopped.wait(60)) and page(seen.path, text="New\n\nwords.")
    )

    process = crawl.start("site", *flags, **options)
    wait_until(lambda: len(server.seen) >= 120)
    assert "in use by another run" in crawl("site", **options, expect=1).stderr
    process.send_signal(stop)
    stopped.set()
    process.communicate()
    assert "Resumed" in crawl("site", *flags, **options).stderr

    with (crawl.folder / "out.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = [(row["url"], row["change"]) for row in csv.DictReader(file)]
    assert sorted(rows) == sorted((server.url(path), "changed") for path in paths)
    assert len(server.paths) <= len(paths) + 10


def test_resuming_spares_what_others_appended(tmp_path):
    old, own, other = (f'{{"url": "http://a.test/{name}"}}\n' for name in ("a", "a", "b"))
    (feed := tmp_path / "feed").write_text(old + own + other + own[:9])
    remove_leftovers(feed, "jsonl", len(old), {"http://a.test/a"})
    assert feed.read_text() == old + other


FIRST = StateFormat(
    "site", ["CREATE TABLE pages (url); INSERT INTO pages VALUES (zeroblob(20000))"]
)
SECOND = StateFormat("site", [*FIRST.migrations, "ALTER TABLE pages ADD title DEFAULT 'none'"])


def test_an_older_state_is_migrated(tmp_path):
    StateFile(tmp_path / "s.db", FIRST).close()
    with closing(StateFile(tmp_path / "s.db", SECOND)) as state:
        assert state.rows("SELECT title FROM pages") == [("none",)]


@pytest.mark.parametrize("fault", ["newer", "damaged", "cut", "not a state"])
def test_an_unusable_state_is_refused_by_name_and_left_alone(tmp_path, fault):
    path = tmp_path / "s.db"
    if fault == "not a state":
        with closing(sqlite3.connect(path)) as other:
            other.execute("CREATE TABLE accounts (name)")
    else:
        StateFile(path, SECOND if fault == "newer" else FIRST).close()
    content = {"damaged": b"x" * 9000, "cut": path.read_bytes()[:9000]}.get(
        fault, path.read_bytes()
    )
    path.write_bytes(content)
    with pytest.raises(RunError, match=rf"s\.db .*{fault.replace('cut', 'damaged')}"):
        StateFile(path, FIRST)
    assert path.read_bytes() == content


def damaged_store(path, statement):
    with closing(SiteStore(path, "")) as store:
        store.keep_answer(CrawledPage("http://a.test/", 200, ""))
    with closing(sqlite3.connect(path)) as db, db:
        db.execute(statement)


def test_a_state_with_a_broken_value_is_refused_before_anything_is_written(tmp_path):
    damaged_store(path := tmp_path / "s.db", "UPDATE answers SET page = substr(page, 2)")
    content = path.read_bytes()
    with pytest.raises(RunError, match=r"s\.db is damaged"):
        SiteStore(path, "")
    assert path.read_bytes() == content


@pytest.mark.parametrize("name", ["status", "links", "etag", "unknown"])
def test_a_stored_value_of_another_type_names_the_state(tmp_path, name):
    statement = f"UPDATE answers SET page = json_set(page, '$.{name}', 0.5)"
    damaged_store(path := tmp_path / "s.db", statement)
    with closing(SiteStore(path, "")) as store, pytest.raises(RunError, match=r"s\.db is damaged"):
        store.recall("http://a.test/")

"""What a failed or killed run leaves of the feed that it was replacing."""

import gzip
import json
import threading
from contextlib import closing

import pytest

from tests.support.command import wait_until
from tests.support.redis_server import RedisServer
from tests.support.server import Answer, page

GOOD = '{"old": 1}\n'


@pytest.fixture
def server(serve):
    return serve({"/": page("home", "a"), "/a": page("a"), "/down/": Answer(status=500)})


@pytest.fixture
def run(crawl, server):
    def start(*flags, expect, **options):
        url = f"{server.url()} {server.url('/down/')}" if expect else server.url()
        return crawl(
            "site", *flags, url=url, engine="none", RETRY_TIMES=0, expect=expect, **options
        )

    return start


def names(crawl):
    return sorted(path.name for path in crawl.folder.iterdir())


def test_it_outlasts_a_kill_and_failures_and_goes_with_a_success(crawl, server, run, closed_port):
    crawl.feed.write_text(GOOD)
    crawl.feed.chmod(0o640)
    kept, go_on = crawl.folder / "items.jsonl.last-good", threading.Event()
    server.routes["/a"] = lambda seen: go_on.wait(60) and page("a")
    with crawl.feed.open() as reader:
        killed = crawl.start("site", url=server.url(), engine="none")
        wait_until(lambda: server.url() in crawl.feed.read_text())
        killed.kill()
        killed.communicate()
        assert json.loads(reader.read())["url"] == server.url()
    go_on.set()

    failed = run(expect=1)
    assert len(failed.items) == 2
    without_items = crawl("site", url=f"http://127.0.0.1:{closed_port}/", expect=1)
    for each in failed, without_items:
        assert f"The last good feed is kept as {kept}." in each.stderr
    assert kept.read_text() == GOOD
    assert {path.stat().st_mode & 0o777 for path in (kept, crawl.feed)} == {0o640}

    assert "last good" not in run(expect=0).stderr
    assert names(crawl) == ["items.jsonl"]


def test_a_partial_first_feed_is_never_called_good(crawl, run):
    run(expect=1)
    assert "last good" not in run(expect=1).stderr
    crawl.feed.write_text(GOOD)
    run(expect=1)
    assert (crawl.folder / "items.jsonl.last-good").read_text() == GOOD
    assert names(crawl) == ["items.jsonl", "items.jsonl.last-good"]


def test_links_and_batches_keep_theirs(crawl, run):
    for name in "real.jsonl", "part-2.jsonl":
        (crawl.folder / name).write_text(GOOD)
    crawl.feed.symlink_to("real.jsonl")
    batches = {"format": "jsonl", "overwrite": True, "batch_item_count": 1}
    feeds = json.dumps({"part-%(batch_id)d.jsonl": batches})
    run(expect=1, FEEDS=feeds)
    for name in "real.jsonl", "part-2.jsonl":
        assert (crawl.folder / f"{name}.last-good").read_text() == GOOD
    assert len(run(expect=0, FEEDS=feeds).items) == 2
    assert crawl.feed.is_symlink()
    assert names(crawl) == ["items.jsonl", "part-1.jsonl", "part-2.jsonl", "real.jsonl"]


def test_workers_keep_the_feed_that_they_share(crawl, run):
    crawl.feed.write_text(GOOD)
    kept = crawl.folder / "items.jsonl.last-good"
    with closing(RedisServer(crawl.folder)) as redis:
        assert str(kept) in run(expect=1, REDIS_URL=redis.url).stderr
        assert kept.read_text() == GOOD
        assert len(run(expect=0, REDIS_URL=redis.url).items) == 2
    assert not kept.exists()


def test_a_packed_feed_is_whole_and_keeps_its_last_good_one(crawl, run):
    plugins = ["scrapy.extensions.postprocessing.GzipPlugin"]
    feeds = json.dumps({"a.gz": {"format": "json", "overwrite": True, "postprocessing": plugins}})
    run(expect=0, FEEDS=feeds)
    run(expect=1, FEEDS=feeds)
    assert len(json.loads(gzip.decompress((crawl.folder / "a.gz.last-good").read_bytes()))) == 2


def test_a_feed_that_cannot_be_copied_is_not_replaced(crawl, run):
    crawl.feed.write_text(GOOD * 1000)
    crawl.limit_file_size(5000)
    assert "File too large" in run(expect=1).stderr
    assert crawl.feed.read_text() == GOOD * 1000
    assert names(crawl) == ["items.jsonl"]

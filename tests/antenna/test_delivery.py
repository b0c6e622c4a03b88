"""A change counts as reported only once a run has exited with 0."""

import gzip
import os

import pytest

from tests.support.server import Answer, page
from tests.support.webhook import Webhook

FIRST = "- Old.\n+ New."
PARTS = """
import os, signal
from scrapy.exceptions import IgnoreRequest
from crawlproj.pipelines.base import PublishingPipeline
from crawlproj.utils.errors import RunError

class Unwritable(PublishingPipeline):
    def publish(self):
        raise RunError("the disk is full")

class Killed(PublishingPipeline):
    def publish(self):
        os.kill(os.getpid(), signal.SIGKILL)

class RefusedUpload:
    def __init__(self, uri, *, feed_options=None):
        pass
    def open(self, spider):
        return open("upload", "wb")
    def store(self, file):
        raise OSError("the upload was refused")

class Loud:
    def process_item(self, item):
        item.diff = item.diff and item.diff.upper()
        return item

class SkipA:
    def process_request(self, request):
        if request.url.endswith("/a"):
            raise IgnoreRequest
"""
UNWRITABLE = {"expect": 1, "ITEM_PIPELINES": '{"parts.Unwritable": 1}'}


@pytest.fixture
def hook():
    with Webhook() as hook:
        yield hook


@pytest.fixture
def server(serve):
    return serve({"/a": page("a", text="Old."), "/b": page("b")})


@pytest.fixture
def run(crawl, server, hook):
    """Runs an antenna that has seen /a, which has changed since."""
    (crawl.folder / "parts.py").write_text(PARTS)
    crawl.environment["PYTHONPATH"] = os.pathsep.join(
        filter(None, (str(crawl.folder), crawl.environment.get("PYTHONPATH")))
    )
    (crawl.folder / "urls.txt").write_text(f"{server.url('/a')}\n{server.url('/b')}\n")

    def changes(*flags, **options):
        items = crawl("antenna", *flags, config="urls.txt", webhook=hook.url, **options).by_path
        return {path: item["diff"] for path, item in items.items() if item["changed"]}

    changes()
    server.routes["/a"] = page("a", text="New.")
    return changes


def notified(hook):
    return [change["diff"] for payload in hook.payloads for change in payload["changes"]]


def atom(crawl):
    return (crawl.folder / "antenna/feed.atom").read_text()


@pytest.mark.parametrize(
    ("flags", "options"),
    [
        ((), UNWRITABLE),
        ((), {"expect": -9, "ITEM_PIPELINES": '{"parts.Killed": 1}'}),
        ((), {"expect": -9, "ITEM_PIPELINES": '{"parts.Killed": 999}'}),
        (("-o", "up://x/a.jsonl"), {"expect": 1, "FEED_STORAGES": '{"up": "parts.RefusedUpload"}'}),
    ],
    ids=["publishing fails", "killed before publishing", "killed after notices", "feed fails"],
)
def test_the_next_run_reports_the_change_again_and_doubles_nothing(
    run, crawl, hook, flags, options
):
    run(*flags, **options)
    assert run() == {"/a": FIRST}
    assert run() == {}
    assert notified(hook) == [FIRST]
    assert atom(crawl).count("<entry>") == 1


def test_a_later_change_follows_the_unreported_one_through_a_users_pipeline(
    run, server, crawl, hook
):
    run(expect=1, ITEM_PIPELINES='{"parts.Unwritable": 1, "parts.Loud": 2}')
    server.routes["/a"] = page("a", text="Newer.")
    assert run(ITEM_PIPELINES='{"parts.Loud": 2}') == {"/a": "- OLD.\n+ NEW.\n- NEW.\n+ NEWER."}
    assert notified(hook) == ["- OLD.\n+ NEW.", "- NEW.\n+ NEWER."]
    assert (atom(crawl).count("<entry>"), atom(crawl).count("NEW.")) == (2, 1)


def test_a_change_waits_through_failed_runs_and_runs_that_skip_its_page(run, server):
    run(**UNWRITABLE)
    run(**UNWRITABLE)
    assert run(DOWNLOADER_MIDDLEWARES='{"parts.SkipA": 1}') == {}
    server.routes["/a"] = Answer(status=404)
    assert run() == {"/a": FIRST}


def test_apaches_etag_for_a_compressed_page_gets_a_304(serve, crawl):
    def apache(seen):
        """It compares If-None-Match with the file's own ETag, before mod_deflate adds to that."""
        if '"1f-5a"' in seen.headers.get("if-none-match", "").split(", "):
            return Answer(status=304, headers={"ETag": '"1f-5a"'}, type=None)
        # The test server would itself answer 304 to a header spelt "ETag".
        headers = {"etag": '"1f-5a-gzip"', "Content-Encoding": "gzip"}
        return Answer(gzip.compress(page("a").encode()), headers=headers)

    server = serve({"/a": apache})
    (crawl.folder / "urls.txt").write_text(server.url("/a"))
    for _ in range(2):
        (item,) = crawl("antenna", config="urls.txt").items
    assert [seen.status for seen in server.seen if seen.path == "/a"] == [200, 304]
    assert (item["status"], item["changed"]) == (200, False)

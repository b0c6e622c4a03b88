import os
import select
import signal
import subprocess
import sys
import threading
from pathlib import Path

import pytest

from tests.support.command import COMMAND, wait_until
from tests.support.server import Answer, page


def test_the_summary_is_all_that_a_quiet_run_says(serve, crawl):
    server = serve({"/": page("home", "gone", "http://elsewhere.test/")})
    headline, *details = crawl("site", url=server.url()).stderr.splitlines()
    assert headline.startswith("site finished in ")
    assert [line.strip() for line in details] == [
        "Read 1 page.",
        "Problems:",
        f"1 Not Found (404): {server.url('/gone')} (linked from {server.url()})",
        "Skipped:",
        "1 outside the scope: http://elsewhere.test/",
        f"Wrote {crawl.feed} (1 item).",
    ]


def test_a_terminal_shows_progress_and_how_to_save(serve, crawl):
    pty = pytest.importorskip("pty")
    progress_shown = threading.Event()
    server = serve({"/": page("home", "a"), "/a": lambda _: progress_shown.wait(60) and page("a")})
    screen, terminal = pty.openpty()
    crawl.environment["TERM"] = "xterm"
    process = crawl.popen([COMMAND, "crawl", "site", "-a", f"url={server.url()}"], stderr=terminal)
    shown = ""
    while "\x1b[Ksite: 1 page, 1 to go, at depth 1" not in shown:
        assert select.select([screen], [], [], 60)[0], shown
        shown += os.read(screen, 65536).decode()
    progress_shown.set()
    process.communicate()
    shown = os.read(screen, 65536).decode()
    assert "\x1b[Ksite finished" in shown
    assert "Add -O pages.jsonl" in shown


@pytest.mark.parametrize("spider", ["site", "sitemap"])
def test_an_unreachable_start_page_fails_and_keeps_the_old_feed(crawl, closed_port, spider):
    crawl.feed.write_text('{"old": 1}\n')
    run = crawl(spider, url=f"http://127.0.0.1:{closed_port}/", expect=1)
    assert run.stderr.splitlines()[0].endswith(": connection refused")
    assert run.items == [{"old": 1}]


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_fails_the_run_and_publishes_nothing(serve, crawl, stop):
    server = serve({"*": lambda seen: Answer(page(seen.path, f"/{len(server.seen)}"), delay=0.1)})
    process = crawl.start("sitemap", url=server.url())
    wait_until(lambda: len(server.paths) > 2)
    process.send_signal(stop)
    assert "cut short by a signal" in crawl.wait(process, expect=1).stderr
    assert not (crawl.folder / "sitemap.xml").exists()


def test_a_forced_stop_keeps_the_items_so_far(serve, crawl):
    server = serve({"/": page("home", "hang"), "/hang": Answer(delay=60)})
    process = crawl.start("site", url=server.url())
    wait_until(
        lambda: "/hang" in server.paths and crawl.feed.exists() and crawl.feed.stat().st_size
    )
    wait_until(lambda: process.send_signal(signal.SIGINT) or process.poll() is not None)
    assert list(crawl.wait(process, expect=1).by_path) == ["/"]


def test_an_unwritable_feed_is_found_before_the_first_request(serve, crawl):
    server = serve({"/": page("home")})
    (crawl.folder / "file").touch()
    run = crawl("site", "-O", "file/pages.csv", url=server.url(), expect=1)
    assert run.stderr.startswith("crawlproj: cannot write file/pages.csv")
    assert server.seen == []


def test_a_full_disk_fails_the_run(serve, crawl):
    crawl.limit_file_size(10)
    run = crawl("site", url=serve({"/": page("home")}).url(), expect=1)
    assert f"cannot write {crawl.feed}: File too large" in run.stderr
    assert "Wrote" not in run.stderr


class BrokenPipeline:
    def process_item(self, item):
        raise KeyError("a bug")


def test_a_bug_fails_the_run_even_without_a_log(serve):
    pipelines = f'ITEM_PIPELINES={{"{__name__}.BrokenPipeline": 1}}'
    url = f"url={serve({'/': page('home')}).url()}"
    command = [
        sys.executable,
        "-m",
        "scrapy",
        "crawl",
        "site",
        "--nolog",
        "-a",
        url,
        "-s",
        pipelines,
    ]
    run = subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, text=True)
    assert run.returncode == 1
    assert run.stderr.startswith("site failed: unexpected KeyError: 'a bug'")


def test_the_log_file_gets_the_summary(serve, crawl):
    crawl("site", url=serve({"/": page("home")}).url(), LOG_FILE="logs/site.log")
    assert "Read 1 page." in (crawl.folder / "logs/site.log").read_text()

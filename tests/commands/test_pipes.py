"""Outputs whose path is not a regular file."""

import json
import os
import select
import subprocess
from pathlib import Path

import pytest

from tests.support.command import COMMAND, write_files
from tests.support.server import page

pytestmark = pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="there are no named pipes")


@pytest.mark.parametrize(
    ("spider", "name", "options"),
    [
        ("sitemap", "sitemap.xml", {}),
        ("sitemap", "sitemap-2.xml", {}),
        ("sitemap", "pipe", {"report": "pipe"}),
        ("antenna", "hina.di", {"output_dir": "."}),
        ("site", "pipe", {"outcome_file": "pipe"}),
        ("site", "pipe", {"state": "pipe"}),
        ("site", "site.db-wal", {"state": "site.db"}),
        ("site", "pipe", {"LOG_FILE": "pipe"}),
        ("site", "items.jsonl", {}),
    ],
)
def test_a_pipe_without_a_reader_is_refused_before_any_request(serve, crawl, spider, name, options):
    server = serve({"/": page("home")})
    write_files(crawl.folder, {"urls.txt": server.url()})
    os.mkfifo(pipe := crawl.folder / name)
    own = {"config": "urls.txt"} if spider == "antenna" else {"url": server.url()}
    process = crawl.start(spider, **own, **options)
    crawl.feed = crawl.folder / "unread"
    (line,) = crawl.wait(process, expect=1).stderr.splitlines()
    assert line.startswith("crawlproj: cannot write")
    assert name in line
    assert pipe.is_fifo()
    assert server.seen == []


def test_wcheet_refuses_a_pipe_for_its_cache(crawl):
    write_files(crawl.folder, {"index.html": page("home")})
    os.mkfifo(crawl.folder / "pipe")
    process = crawl.popen([Path(COMMAND).with_name("wcheet"), "--cache-out=pipe", "index.html"])
    assert "not a regular file" in crawl.wait(process, expect=1).stderr


def test_feeds_and_the_log_go_through_pipes(serve, crawl):
    url = serve({"/": page("home")}).url()
    readers = []
    for name in "feed", "log":
        os.mkfifo(crawl.folder / name)
        readers.append(os.open(crawl.folder / name, os.O_RDONLY | os.O_NONBLOCK))
    script = (
        '"$0" crawl site -a url="$1" --logfile log -O feed:jsonl -O=-:jsonl -O >(cat >&2):jsonl'
    )
    run = crawl.wait(crawl.popen(["bash", "-c", script, COMMAND, url]))
    feed, log = (os.read(reader, 65536).decode() for reader in readers)
    for reader in readers:
        os.close(reader)
    assert json.loads(feed)["url"] == url
    assert run.stdout == feed
    assert feed in run.stderr
    assert "site finished" in log


@pytest.mark.parametrize("feed", ["pipe", "-"])
def test_a_reader_that_takes_nothing_does_not_outlast_a_signal(serve, crawl, feed):
    url = serve({"/": page("home", text="Many words. " * 20_000)}).url()
    os.mkfifo(pipe := crawl.folder / "pipe")
    with (
        os.fdopen(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader,
        pipe.open("wb") as writer,
    ):
        command = [COMMAND, "crawl", "site", f"-aurl={url}", "-o", f"{feed}:jsonl"]
        process = crawl.popen(command, stdout=writer if feed == "-" else subprocess.PIPE)
        assert select.select([reader], [], [], 60)[0]
        process.terminate()
        stderr = crawl.wait(process, expect=1).stderr
    assert "its reader took nothing" in stderr
    assert "Wrote" not in stderr

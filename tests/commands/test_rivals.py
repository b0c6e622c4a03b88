"""Runs that name one outcome file or one output folder."""

import json
import shutil
import threading

from tests.support.command import wait_until, write_files
from tests.support.server import page


def test_a_refused_job_leaves_the_outcome_file_to_the_running_one(serve, crawl):
    go_on = threading.Event()
    server = serve({"/": lambda seen: go_on.wait(60) and page("home")})
    options = {"url": server.url(), "state": "site.db", "outcome_file": "outcome.json"}

    def outcome():
        fields = json.loads((crawl.folder / "outcome.json").read_bytes())
        return fields["job"], fields["status"]

    first = crawl.start("site", _job="first", **options)
    wait_until(lambda: server.paths)
    assert "in use by another run" in crawl("site", _job="second", expect=1, **options).stderr
    assert outcome() == ("first", "running")
    first.kill()
    first.communicate()
    go_on.set()
    crawl("site", _job="third", depth="deep", expect=2, **options)
    assert outcome() == ("third", "refused")


def test_an_output_folder_belongs_to_one_antenna(serve, crawl):
    go_on = threading.Event()
    server = serve({"/one": lambda seen: go_on.wait(60) and page("one"), "/two": page("two")})
    folder = write_files(crawl.folder, {f"{n}.txt": server.url(f"/{n}") for n in ("one", "two")})
    first = crawl.start("antenna", config="one.txt", DOWNLOAD_TIMEOUT=60)
    wait_until(lambda: server.paths)
    assert "one.txt" in crawl("antenna", config="two.txt", expect=2).stderr
    go_on.set()
    crawl.wait(first)
    assert f"move {folder}/one.txt away" in crawl("antenna", config="two.txt", expect=2).stderr
    assert "/two" not in server.paths

    (folder / "one.txt").rename(folder / "renamed.txt")
    crawl("antenna", config="renamed.txt")
    shutil.rmtree(folder / "state")  # as after the release, which kept no record
    crawl("antenna", config="two.txt")
    crawl("antenna", config="renamed.txt", expect=2)
    assert server.url("/two") in (folder / "antenna/hina.di").read_text()

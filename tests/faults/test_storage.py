"""Full disks, read-only folders, kills, rival runs and damaged states."""

import os
import random
import shutil
import sqlite3
import threading
from contextlib import closing
from functools import partial

import pytest

from crawlproj.search import Index
from crawlproj.utils.errors import RunError
from crawlproj.utils.state import StateFile, StateFormat
from tests.support.command import wait_until, write_files
from tests.support.server import page

resource = pytest.importorskip("resource")

NAMES = [f"p{number}.html" for number in range(20)]
SITE = {"/": page("home", *NAMES), **{f"/{name}": page(name) for name in NAMES}}
FORMAT = StateFormat("site", ["CREATE TABLE notes (text TEXT)"])


def options_for(spider, server, folder):
    if spider == "antenna":
        write_files(folder, {"urls.txt": "\n".join(map(server.url, SITE))})
        return {"config": "urls.txt", "output_dir": "public", "state": "state.db"}
    own = {"output": "public/sitemap.xml"} if spider == "sitemap" else {"engine": "none"}
    return {"url": server.url(), "state": "state.db", **own}


def published(crawl):
    return {path.name: path.read_bytes() for path in crawl.folder.glob("public/*")}


def test_a_full_disk_leaves_whole_items_in_the_feed(serve, crawl):
    crawl.limit_file_size(3000)
    run = crawl("site", url=serve(SITE).url(), engine="none", expect=1)
    assert run.stderr.startswith(f"site failed: cannot write {crawl.feed}")
    assert run.items


def test_a_full_disk_under_the_log_costs_one_line(serve, crawl):
    (crawl.folder / "full.log").write_bytes(bytes(100_000))
    crawl.limit_file_size(100_000)
    run = crawl("sitemap", url=serve(SITE).url(), LOG_FILE="full.log", LOG_LEVEL="WARNING")
    assert run.stderr.count(f"cannot write {crawl.folder}/full.log") == 1
    assert (crawl.folder / "sitemap.xml").exists()


def test_a_full_disk_under_the_output_keeps_the_old_one(crawl):
    write_files(crawl.folder / "root", {"index.html": SITE["/"], **dict.fromkeys(NAMES, "text")})
    write_files(crawl.folder, {"public/sitemap.xml": "earlier"})
    crawl.limit_file_size(500)
    options = {"root": "root", "url": "http://127.0.0.1/", "output": "public/sitemap.xml"}
    run = crawl("sitemap", "-o", "-:jsonl", expect=1, **options)
    assert run.stderr.startswith("sitemap failed: cannot write public/sitemap.xml")
    assert [path.read_text() for path in (crawl.folder / "public").iterdir()] == ["earlier"]


@pytest.mark.parametrize("spider", ["site", "antenna", "sitemap"])
def test_a_rival_is_turned_away_and_a_kill_costs_nothing(serve, crawl, spider):
    go_on = threading.Event()
    server = serve({**SITE, "/": lambda seen: go_on.wait(60) and SITE["/"]})
    options = options_for(spider, server, crawl.folder)
    first = crawl.start(spider, **options)
    wait_until(lambda: "/" in server.paths)
    rival = crawl(spider, "-O", "rival.jsonl", expect=1, **options)
    assert rival.stderr == "crawlproj: the state state.db is in use by another run\n"
    go_on.set()
    moment = random.Random(spider).randrange(2, len(SITE))
    wait_until(lambda: len(server.paths) >= moment)
    first.kill()
    first.communicate()
    assert set(crawl(spider, **options).by_path) == set(SITE)


def test_a_full_disk_under_the_state_publishes_nothing(serve, crawl):
    options = options_for("antenna", serve(SITE), crawl.folder)
    crawl("antenna", **options)
    before = published(crawl), (crawl.folder / "state.db").read_bytes()
    crawl.limit_file_size(33_000)  # room for SQLite's index of the log, but not for the log
    assert "cannot use the state state.db" in crawl("antenna", expect=1, **options).stderr
    assert (published(crawl), (crawl.folder / "state.db").read_bytes()) == before


def test_a_full_disk_under_the_index_leaves_it_whole_for_the_next_crawl(serve, crawl):
    def pages(word):
        text = " ".join(f"w{number}" for number in range(500))
        return {**SITE, **{f"/{name}": f"<p>{word} {name} {text}" for name in NAMES}}

    def hits(word):
        return len(Index(crawl.folder / "index.db").search(word, limit=99))

    server = serve(pages("earlier"))
    run = partial(crawl, "site", "-o", "-:jsonl", url=server.url(), index="index.db")
    run()
    server.routes.update(pages("later"))
    crawl.limit_file_size(33_000)
    stderr = run(expect=1).stderr
    assert "search index index.db: disk I/O error (the disk may be full)" in stderr
    assert (hits("earlier"), hits("later")) == (len(NAMES), 0)
    crawl.limit_file_size(None)
    run()
    assert (hits("earlier"), hits("later")) == (0, len(NAMES))


def pragma(setting):
    def change(path):
        with closing(sqlite3.connect(path)) as db:
            db.execute(f"PRAGMA {setting}")

    return change


def edit(change):
    return lambda path: path.write_bytes(change(path.read_bytes()))


@pytest.mark.parametrize(
    ("damage", "words"),
    [
        (edit(lambda data: data[:5000]), "is damaged"),
        (edit(lambda data: b"some text" * 99), "is damaged"),
        (edit(lambda data: data.replace(b"CREATE", b"CRE\xffTE")), "is damaged"),
        (edit(lambda data: data.replace(b"a note", b"a \xff\nte")), "is damaged"),
        (pragma("user_version = -1"), "is damaged"),
        (pragma("user_version = 2"), "newer"),
        (pragma("application_id = 7"), "not a state"),
    ],
)
def test_a_bad_state_is_named_in_one_line_and_left_alone(tmp_path, damage, words):
    with closing(StateFile(path := tmp_path / "state.db", FORMAT)) as state:
        state.write("INSERT INTO notes VALUES ('a note')")
    damage(path)
    before = path.read_bytes()
    with pytest.raises(RunError, match=words) as refusal, closing(StateFile(path, FORMAT)) as state:
        state.rows("SELECT * FROM notes")
    assert "\n" not in str(refusal.value)
    assert path.read_bytes() == before


def give_up_privileges(crawl):
    """Root without its capabilities obeys modes, and unlike another user can read its Python."""
    if os.geteuid() == 0:
        if not shutil.which("setpriv"):
            pytest.skip("nothing is read-only to root")
        popen = crawl.popen
        crawl.popen = lambda command: popen(
            ["setpriv", "--bounding-set=-all", "--inh-caps=-all", *command]
        )


@pytest.mark.parametrize(
    ("spider", "name"), [("antenna", "output_dir"), ("sitemap", "state"), ("site", "feed")]
)
def test_a_read_only_folder_is_named_before_any_request(serve, crawl, spider, name):
    options = options_for(spider, server := serve(SITE), crawl.folder)
    folder = write_files(crawl.folder / "closed", {"state": "", "state.lock": ""})
    folder.chmod(0o555)
    if name == "feed":
        crawl.feed = folder / "items.jsonl"
    else:
        options[name] = folder / name
    give_up_privileges(crawl)
    (line,) = crawl(spider, expect=1, **options).stderr.splitlines()
    assert line.endswith(f"{folder} is read-only")
    assert server.paths == []


def test_a_rival_leaves_the_feed_to_the_run_that_is_writing_it(serve, crawl):
    go_on = threading.Event()
    slow = serve({**SITE, "/p9.html": lambda seen: go_on.wait(60) and SITE["/p9.html"]})
    first = crawl.start("site", url=slow.url(), engine="none")
    wait_until(lambda: crawl.feed.exists() and crawl.feed.stat().st_size)
    rival = crawl.start("site", url=serve(SITE).url(), engine="none")
    _, stderr = rival.communicate()
    go_on.set()
    assert {item["url"] for item in crawl.wait(first).items} == set(map(slow.url, SITE))
    assert rival.returncode == 1
    assert stderr.startswith(f"site failed: cannot write {crawl.feed}: another run is writing it")

"""States in which one value is valid JSON, but of the wrong type or shape."""

import json
import random
import shutil
import sqlite3
import zlib
from contextlib import closing
from datetime import UTC, datetime

import pytest

from crawlproj.antenna.checking.copies import Copy
from crawlproj.antenna.config.model import Target
from crawlproj.antenna.store import AntennaStore
from crawlproj.documents.document import Document
from crawlproj.site.page import CrawledPage
from crawlproj.site.store import SiteStore
from crawlproj.site.templates import Templates
from crawlproj.utils.errors import RunError
from tests.support.command import free_port, write_files
from tests.support.server import page

COLUMNS = {
    "site": "answers.page texts.fields reported.details reported.fingerprint samples.sample",
    "antenna": """targets.record targets.result targets.baseline targets.edits copies.data
        unreported.diff outbox.notice""",
}
OTHERS = (None, True, 7, 0.5, "text", [], [[0]], {}, {"a": None})
# No stored field may hold this, except those that a user's pipeline can set.
ODD = {"odd": [0.5]}
RUNS = 2


def pages(word):
    names = [f"p{number}.html" for number in range(4)]
    text = "<title>Day {0}</title><h1>Day {0}</h1><p>The river {1} on day {0}, and we watched it."
    return {"/": page("home", *names), **{f"/{name}": text.format(name, word) for name in names}}


def unpacked(stored):
    """The value, and a function that packs another in its place with a valid checksum."""
    if isinstance(stored, str):
        return json.loads(stored), json.dumps
    head, newline, body = zlib.decompress(stored).partition(b"\n")
    return json.loads(head), lambda new: zlib.compress(json.dumps(new).encode() + newline + body)


def variants(value, other):
    """The value with each of its parts in turn replaced. A long list gives its first few."""
    yield other
    if isinstance(value, dict):
        for name, each in value.items():
            yield from (value | {name: new} for new in variants(each, other))
    elif isinstance(value, list):
        for at, each in enumerate(value[:8]):
            yield from ([*value[:at], new, *value[at + 1 :]] for new in variants(each, other))


def mutations(path, column, other):
    """Statements that each spoil the column's last row in one place."""
    table, name = column.split(".")
    with closing(sqlite3.connect(path)) as db:
        *_, (row, stored) = db.execute(f"SELECT rowid, {name} FROM {table} ORDER BY rowid")
    value, pack = unpacked(stored)
    statement = f"UPDATE {table} SET {name} = ? WHERE rowid = {row}"
    return [(statement, [pack(each)]) for each in variants(value, other)]


def spoilt(sound, statement, values=()):
    path = shutil.copy(sound, sound.with_name("state.db"))
    with closing(sqlite3.connect(path)) as db, db:
        db.execute("PRAGMA synchronous = OFF")
        db.execute(statement, values)
    return path


def run_twice(spider, server, crawl):
    """Leaves sound.db with a change in its history, and gives the options of a further run."""
    if spider == "site":
        options = {"url": server.url(), "index": "index.db", "MAINTEXT_CHUNK_SIZE": 200}
    else:
        write_files(crawl.folder, {"urls.txt": "\n".join(map(server.url, server.routes))})
        options = {"config": "urls.txt", "webhook": f"http://127.0.0.1:{free_port()}/"}
    crawl(spider, state="sound.db", **options)
    server.routes.update(pages("fell"))
    # The antenna fails, since nobody takes its notices.
    crawl(spider, state="sound.db", expect=int(spider == "antenna"), **options)
    return options


def read_antenna(path):
    with closing(AntennaStore(path, read_only=True)) as store, closing(sqlite3.connect(path)) as db:
        (key,) = db.execute("SELECT key FROM targets ORDER BY rowid DESC").fetchone()
        store.load(key), store.last_check(key, Target("", "")), store.edits(key)
        for (key,) in db.execute("SELECT key FROM copies").fetchall():
            store.copy(key)
        store.undelivered("webhook"), store.robots_files(datetime.now(UTC))


def read_site(path):
    with closing(SiteStore(path, "")) as store, closing(sqlite3.connect(path)) as db:
        templates = Templates(store)
        for (url,) in db.execute("SELECT url FROM answers").fetchall():
            templates.sample(store.last_answer(url))
        templates.key_for(url)


@pytest.mark.parametrize(
    ("spider", "read", "strict"),
    [
        ("site", read_site, "answers.page samples.sample"),
        ("antenna", read_antenna, COLUMNS["antenna"].replace("unreported.diff", "")),
    ],
    ids=["site", "antenna"],
)
def test_a_value_of_another_shape_names_the_state(serve, crawl, spider, read, strict):
    options = run_twice(spider, server := serve(pages("rose")), crawl)
    read(sound := crawl.folder / "sound.db")
    for column in strict.split():
        for mutation in mutations(sound, column, ODD):
            with pytest.raises(RunError, match=r"state\.db is damaged"):
                read(spoilt(sound, *mutation))

    chance = random.Random(spider)
    for _ in range(RUNS):
        column, other = chance.choice(COLUMNS[spider].split()), chance.choice(OTHERS)
        spoilt(sound, *(mutation := chance.choice(mutations(sound, column, other))))
        server.routes.update(pages(chance.choice(["fell", "froze"])))
        _, stderr = crawl.start(spider, state="state.db", **options).communicate()
        assert "Traceback" not in stderr, (mutation, stderr)
        endings = ("state.db is damaged", " finished in ", "webhook not delivered")
        assert any(each in stderr for each in endings), (mutation, stderr)


def test_a_stored_header_without_a_value_is_refused():
    packed = Copy(Document("http://a.test/", 200, {"etag": []}, b"")).packed()
    with pytest.raises(ValueError, match="no value"):
        Copy.unpacked(packed)


@pytest.mark.parametrize("change", ["crawl = 'one'", "url = CAST(url AS BLOB)", "html = 5"])
def test_a_column_of_another_type_is_refused_before_anything_is_written(tmp_path, change):
    with closing(SiteStore(sound := tmp_path / "sound.db", "")) as store:
        store.keep_answer(CrawledPage("http://a.test/", 200, ""))
    before = (path := spoilt(sound, f"UPDATE answers SET {change}")).read_bytes()
    with pytest.raises(RunError, match=r"state\.db is damaged"):
        SiteStore(path, "")
    assert path.read_bytes() == before

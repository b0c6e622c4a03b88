import os
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from crawlproj.search import Index
from crawlproj.search.writer import IndexWriter
from crawlproj.utils.errors import RunError
from tests.search.pages import found, index_of, put


@pytest.fixture
def path(tmp_path):
    return tmp_path / "search.db"


def sql(path, statement):
    with closing(sqlite3.connect(path)) as db, db:
        return db.execute(statement).fetchall()


def test_replaced_and_removed_text_leaves_no_term_behind(path):
    with IndexWriter(path) as writer:
        put(writer, "a", ("見出し", "古い文 old .net"), title="Former")
        put(writer, "b", "消える文")
        writer.commit()
        put(writer, "a", "fresh")
        put(writer, "c", "never")
        writer.remove(["b", "c", "unknown"])
        assert writer.count() == 1
    assert found(Index(path), "古い old former 消 never") == []
    sql(path, "CREATE VIRTUAL TABLE words USING fts5vocab(terms, row)")
    assert sql(path, "SELECT term FROM words") == [(".",), ("fresh",)]


def test_the_same_content_changes_only_version_and_source(path):
    with IndexWriter(path) as writer:
        put(writer, "a", "text")
        assert (writer.version_of("a"), writer.version_of("b")) == ("1", None)
        writer.commit()
        before = sql(path, "SELECT * FROM contents")
        put(writer, "a", "text", version="2", source="other")
        assert writer.pages_of("other") == {"a": 0}
        assert writer.version_of("a") == "2"
    assert sql(path, "SELECT * FROM contents") == before


def test_misses_are_counted_until_a_page_is_seen(path):
    with IndexWriter(path) as writer:
        put(writer, "a", "text")
        put(writer, "b")
        writer.note_missed(["a", "b"])
        writer.note_missed(["a"])
        assert writer.pages_of("site") == {"a": 2, "b": 1}
        writer.keep("a", "other")
        writer.keep("unknown", "other")
        assert (writer.pages_of("site"), writer.pages_of("other")) == ({"b": 1}, {"a": 0})


def test_a_reader_sees_later_commits_and_a_replaced_file(path, tmp_path):
    with IndexWriter(path) as writer:
        index = Index(str(path))
        put(writer, "a", "text")
        assert found(index, "text") == []
        writer.commit()
        assert found(index, "text") == ["a"]
        assert {each.stat().st_mode & 0o777 for each in tmp_path.iterdir()} == {0o600}
    index_of(tmp_path / "new", {"b": "text"}).path.replace(path)
    assert found(index, "text") == ["b"]


def test_two_writers_and_readers_work_at_once(path):
    def crawl(site):
        with IndexWriter(path) as writer:
            for number in range(30):
                put(writer, f"{site}{number}", f"text {site}", source=site)
                writer.commit()
                assert len(found(Index(path), site, limit=50)) == number + 1

    with ThreadPoolExecutor() as pool:
        list(pool.map(crawl, ["x", "y"]))
        assert set(pool.map(Index.count, [Index(path)] * 4)) == {60}


def write_in_another_process(path, before, after):
    script = f"""
import os, resource, sys
from crawlproj.search.writer import IndexWriter
writer = IndexWriter(sys.argv[1])
{before}
for n in range(500):
    writer.put(str(n), "", [dict(text=f"text {{n}} " * 100)], version="", source="")
{after}
"""
    command = [sys.executable, "-c", script, path]
    return subprocess.run(command, capture_output=True, text=True, check=False)


def test_a_killed_writer_leaves_whole_batches(path):
    write_in_another_process(path, "", "os.kill(os.getpid(), 9)")
    index = Index(path)
    assert 0 < index.count() == len(found(index, "text", limit=500)) < 500
    assert sql(path, "PRAGMA integrity_check") == [("ok",)]


def test_a_full_disk_names_the_file_and_loses_nothing(path, tmp_path):
    index = index_of(tmp_path, {"a": "text"})
    limit = "resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))"
    error = write_in_another_process(path, limit, "").stderr.splitlines()[-1]
    assert f"RunError: cannot use the search index {path}" in error
    assert found(index, "text") == ["a"]


def test_a_search_works_on_a_full_disk(path, tmp_path):
    index = index_of(tmp_path, {"a": "text"})
    for companion in tmp_path.glob("search.db-*"):
        companion.unlink()
    script = f"""
import resource
from crawlproj.search import Index
resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))
print(Index({str(path)!r}).search("text")[0].page_url)
"""
    assert subprocess.check_output([sys.executable, "-B", "-c", script], text=True) == "a\n"
    assert found(index, "text") == ["a"]


def newer(path):
    index_of(path.parent, {"a": "text"})
    sql(path, "PRAGMA user_version = 2")


def cut_short(path):
    index_of(path.parent, {"a": "text"})
    os.truncate(path, 5000)


@pytest.mark.parametrize("opener", [Index, IndexWriter])
@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda path: path.write_text("notes " * 100), "not a"),
        (lambda path: sql(path, "CREATE TABLE other (a)"), "not a search index"),
        (newer, "newer crawlproj"),
        (cut_short, "damaged"),
    ],
)
def test_a_file_that_cannot_be_used_is_named_and_left_alone(path, opener, make, message):
    make(path)
    before = path.read_bytes(), path.stat().st_mode
    with pytest.raises(RunError, match=message) as raised:
        opener(path)
    assert str(path) in str(raised.value)
    assert (path.read_bytes(), path.stat().st_mode) == before


def test_a_missing_file_is_not_made(path):
    with pytest.raises(RunError, match="does not exist"):
        Index(path)
    assert not path.exists()


@pytest.mark.parametrize(
    "damage",
    [
        "UPDATE contents SET sections = '['",
        "UPDATE contents SET folded = CAST(x'74657874ff' AS TEXT)",
        "UPDATE terms_data SET block = x'00000fff' WHERE id > 10",
    ],
)
def test_damage_inside_is_named_by_a_search_and_before_a_crawl_writes(path, tmp_path, damage):
    index = index_of(tmp_path, {"a": "text"})
    sql(path, damage)
    before = path.read_bytes()
    for use in lambda: index.search("text"), lambda: IndexWriter(path):
        with pytest.raises(RunError, match="damaged"):
            use()
    assert path.read_bytes() == before


def test_a_value_of_another_type_is_damage(path, tmp_path):
    index = index_of(tmp_path, {"a": "text"})
    sql(path, "UPDATE contents SET folded = x'00'")
    with pytest.raises(RunError, match="damaged"):
        index.search("text")
    with IndexWriter(path) as writer, pytest.raises(RunError, match="damaged"):
        writer.remove(["a"])

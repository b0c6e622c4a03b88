import os

import pytest

from crawlproj.utils.errors import RunError
from crawlproj.utils.files import publish


def test_a_web_server_can_read_what_is_published_under_a_strict_umask(tmp_path):
    before = os.umask(0o077)
    try:
        publish({tmp_path / "new/a.txt": b"a"})
    finally:
        os.umask(before)
    assert (tmp_path / "new").stat().st_mode & 0o777 == 0o755
    assert (tmp_path / "new/a.txt").stat().st_mode & 0o777 == 0o644


def test_one_failure_leaves_every_old_file_and_no_draft(tmp_path):
    (tmp_path / "a").write_text("old")
    with pytest.raises(RunError, match="cannot write"):
        publish({tmp_path / "a": b"new", tmp_path / "a/b": b"new"})
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("a", "old")]


def test_a_symbolic_link_is_written_through(tmp_path):
    (tmp_path / "link").symlink_to("real")
    publish({tmp_path / "link": b"new"})
    assert (tmp_path / "link").is_symlink()
    assert (tmp_path / "real").read_text() == "new"

import shutil
from pathlib import Path

import pytest

from tests.support.server import page

PROJECT = Path(__file__).parents[2]
SOURCES = ("README.md", "pyproject.toml", "requirements.txt", "scrapy.cfg", "setup.py")


@pytest.fixture
def checkout(tmp_path):
    """A copy to build from. Its version shows in User-Agent that the built code is what ran."""
    copy = tmp_path / "checkout"
    shutil.copytree(PROJECT / "crawlproj", copy / "crawlproj")
    for name in SOURCES:
        shutil.copy(PROJECT / name, copy)
    (copy / "crawlproj/__init__.py").write_text('__version__ = "99.0"\n')
    return copy


@pytest.fixture
def site(serve):
    return serve({"/": page("ホーム", "a.html", "gone.html"), "/a.html": page("a")})

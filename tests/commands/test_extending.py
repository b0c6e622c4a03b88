"""Runs the project that docs/extending.md builds."""

import re
from pathlib import Path

import pytest

from tests.support.command import write_files
from tests.support.server import Answer, page

MANUAL = (Path(__file__).parents[2] / "docs/extending.md").read_text("utf-8")
PRICES = "name,price\nkite,1200\n"


@pytest.fixture
def server(serve, crawl):
    files = re.findall(r"```\w+\n# (\S+)\n(.*?)```", MANUAL, re.DOTALL)
    write_files(crawl.folder, dict(files))
    crawl.environment.pop("SCRAPY_SETTINGS_MODULE", None)
    links = ("ja/", "diary.html", "prices.csv")
    return serve(
        {
            "/": page("Home | Example Inc.", *links),
            "/prices.csv": Answer(PRICES, type="text/csv", headers={"ETag": '"1"'}),
            "*": page("Other"),
        }
    )


def test_site(crawl, server):
    pages = crawl("site", url=server.url()).by_path
    assert {path: (item["title"], item["text"]) for path, item in pages.items()} == {
        "/": ("Tea: Home | Example Inc.", "This is the page called Home | Example Inc.."),
        "/prices.csv": ("Tea: prices.csv", "name: kite, price: 1200"),
    }
    assert "/diary.html" not in server.paths
    assert {seen.headers["accept-language"] for seen in server.seen} == {"ja"}


def test_site_keeps_a_document_in_its_state_and_survives_a_failing_reader(crawl, server):
    def night():
        run = crawl("site", url=server.url(), state="state.db")
        return run, (item := run.by_path.get("/prices.csv")) and (item["change"], item["text"])

    assert night()[1] == ("new", "name: kite, price: 1200")
    assert night()[1] == ("unchanged", "name: kite, price: 1200")
    too_long = "x" * 200_000  # for a cell of the csv module
    server.routes["/prices.csv"] = Answer(too_long, type="text/csv")
    run, item = night()
    assert "the reader for text/csv failed" in run.stderr
    assert item is None
    server.routes["/prices.csv"].body = PRICES.replace("1200", "900")
    assert night()[1] == ("changed", "name: kite, price: 900")


def test_antenna(crawl, server):
    paths = ("/", "/ja/", "/prices.csv")
    (crawl.folder / "urls.txt").write_text("\n".join(map(server.url, paths)))
    crawl("antenna", config="urls.txt")
    server.routes["/prices.csv"] = Answer(PRICES + "reel,300\n", type="text/csv")
    run = crawl("antenna", config="urls.txt")
    assert run.by_path["/prices.csv"]["diff"] == "+ name: reel, price: 300"
    published = (crawl.folder / "antenna/index.html").read_text("utf-8")
    assert ">Tea: Home | Example Inc.<" in published
    assert "/ja/" not in published


def test_sitemap(crawl, server):
    crawl("sitemap", url=server.url())
    assert re.findall("<loc>(.*?)<", (crawl.folder / "sitemap.xml").read_text()) == [server.url()]


def test_a_bad_reader_is_refused(crawl, server):
    run = crawl("site", url=server.url(), DOCUMENT_READERS='{"text/csv": "no.such"}', expect=2)
    assert "(DOCUMENT_READERS): cannot load 'no.such'" in run.stderr

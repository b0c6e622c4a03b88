import json
import subprocess
import sys
import zipfile

import pytest

from tests.support.command import write_files

SCRAPY = [sys.executable, "-m", "scrapy"]
OTHER_PROJECT = """
import dataclasses, attrs, scrapy

class AsItem(scrapy.Item):
    url, html, text, title = (scrapy.Field() for _ in range(4))

@dataclasses.dataclass
class AsDataclass:
    url: str
    html: str
    text: str = ""

@attrs.define
class AsAttrs:
    url: str
    html: bytes
    text: str = ""

class Own(scrapy.Spider):
    name = "own"
    custom_settings = {
        "ITEM_PIPELINES": {
            "crawlproj.pipelines.maintext.MaintextPipeline": 100,
            "crawlproj.pipelines.sitemap.SitemapPipeline": 200,
            "crawlproj.pipelines.hinadi.HinaDiPipeline": 300,
            "crawlproj.pipelines.antenna_page.AntennaPagePipeline": 400,
        },
        "FEED_EXPORT_FIELDS": ["url", "text"],
        "SITEMAP_URL": "https://a.test/",
        "TELNETCONSOLE_ENABLED": False,
        "REMOTE_CONTROL_ENABLED": False,
    }

    async def start(self):
        yield scrapy.Request("data:,")

    def parse(self, response):
        html = "<title>題</title><p>本文です。</p>"
        yield {"url": "https://a.test/dict", "html": html}
        yield AsItem(url="https://a.test/item", html=html)
        yield AsDataclass("https://a.test/dataclass", html)
        yield AsAttrs("https://a.test/attrs", html.encode("cp932"))
"""


@pytest.fixture(autouse=True)
def no_settings_module(crawl):
    crawl.environment.pop("SCRAPY_SETTINGS_MODULE", None)


def test_the_wheel_holds_every_file_of_the_package(checkout):
    build = "from setuptools.build_meta import build_wheel; build_wheel('dist')"
    subprocess.run([sys.executable, "-c", build], cwd=checkout, check=True, capture_output=True)
    (wheel,) = checkout.glob("dist/*.whl")
    files = {each for each in (checkout / "crawlproj").rglob("*.*") if each.suffix != ".pyc"}
    with zipfile.ZipFile(wheel) as archive:
        assert files - {checkout / name for name in archive.namelist()} == set()


def test_a_user_keeps_settings_in_a_module_of_their_own(crawl, site):
    files = {
        "scrapy.cfg": "[settings]\ndefault = mine",
        "mine.py": "from crawlproj.settings import *\nSITE_DEPTH = 0\nUSER_AGENT = 'mine'",
    }
    write_files(crawl.folder, files)
    assert len(crawl("site", url=site.url()).items) == 1
    assert {seen.headers["user-agent"] for seen in site.seen} == {"mine"}


def test_the_pipelines_serve_another_project_and_its_item_types(crawl):
    write_files(crawl.folder, {"own.py": OTHER_PROJECT})
    run = crawl.wait(crawl.popen([*SCRAPY, "runspider", "own.py", "-O", crawl.feed, "-L", "ERROR"]))
    assert [item["text"] for item in run.items] == ["本文です。"] * 4
    assert (crawl.folder / "sitemap.xml").read_text().count("<loc>") == 4
    assert (crawl.folder / "antenna/hina.di").read_bytes().count(b"\nURL: ") == 4
    assert "a.test/attrs" in (crawl.folder / "antenna/index.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("options", "status", "said"),
    [({}, 0, "site finished"), ({"depth": "x"}, 2, "depth"), ({"LOG_LEVEL": "x"}, 2, "log level")],
)
def test_the_outcome_file_tells_how_a_run_ended(crawl, site, options, status, said):
    crawl("site", url=site.url(), outcome_file="%(spider)s.json", expect=status, **options)
    outcome = json.loads((crawl.folder / "site.json").read_bytes())
    assert outcome["exit_status"] == status
    assert said in outcome["message"]
    assert outcome["problems"] == ({} if status else {"Not Found (404)": 1})

"""The manual and the demo say what the code does."""

import json
import re
import subprocess
import sys
from functools import cache
from itertools import pairwise
from pathlib import Path
from urllib.parse import unquote

import pytest
from markdown_it import MarkdownIt

from crawlproj.items import feed_fields
from crawlproj.options.admin import AdminOptions
from crawlproj.options.help import markdown_rows
from crawlproj.spiders.antenna import AntennaSpider
from crawlproj.spiders.site import SiteSpider
from crawlproj.spiders.sitemap import SitemapSpider

PROJECT = Path(__file__).parents[1]
SPIDERS = (SiteSpider, AntennaSpider, SitemapSpider)
GROUPS = dict.fromkeys([AdminOptions, *(x for spider in SPIDERS for x in spider.option_groups)])
PAGES = [*PROJECT.glob("*.md"), *PROJECT.glob("docs/*.md")]


@cache
def tokens(page):
    return MarkdownIt().enable("table").parse(page.read_text("utf-8"))


def inline_tokens(page):
    return [child for token in tokens(page) for child in token.children or ()]


def anchors(page):
    """The ids that GitHub gives to the headings."""
    pairs = pairwise(tokens(page))
    headings = (inline.content for before, inline in pairs if before.type == "heading_open")
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def leads_somewhere(page, link):
    path, _, anchor = link.partition("#")
    target = page.parent / path if path else page
    return target.exists() and (not anchor or anchor in anchors(target))


@pytest.mark.parametrize("group", GROUPS)
def test_the_manual_lists_exactly_the_declared_options(group):
    lines = [line for page in PAGES for line in page.read_text("utf-8").splitlines()]
    assert [line for line in lines if line.startswith(f"| `{group.prefix}_")] == markdown_rows(
        group
    )


@pytest.mark.parametrize("spider", SPIDERS)
def test_the_manual_names_every_item_field(spider):
    manual = (PROJECT / f"docs/{spider.name}.md").read_text("utf-8")
    assert [name for name in feed_fields(spider.item_class) if f"`{name}`" not in manual] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_local_links_lead_somewhere(page):
    links = (token.attrs.get("href") or token.attrs.get("src") for token in inline_tokens(page))
    local = [link for link in links if link and not link.startswith("http")]
    assert [link for link in local if not leads_somewhere(page, unquote(link))] == []


def test_the_demo_runs_all_three_jobs(tmp_path):
    command = [sys.executable, PROJECT / "examples/demo.py", tmp_path]
    shown = subprocess.check_output(command, encoding="utf-8")
    assert re.findall(r"Changed: http://[^/]+(\S+)", shown) == ["/en/brewing.html"]
    assert re.search(r"\n  \+ .*60 degrees", shown)
    assert "70 degrees" in (PROJECT / "examples/site/en/brewing.html").read_text()
    assert re.findall(r"^1\. (.*)", shown, re.MULTILINE) == ["How to brew green tea", "作業日記"]
    pages = [json.loads(line) for line in (tmp_path / "pages.jsonl").read_bytes().splitlines()]
    assert any("①" in page["text"] and page["encoding"] == "Shift_JIS" for page in pages)
    sitemap = (tmp_path / "sitemap.xml").read_text()
    assert sitemap.count("<loc>") == len(pages)
    assert "draft" not in sitemap
    assert "staff" not in sitemap
    assert (tmp_path / "antenna/hina.di").read_bytes().count(b"\nURL: ") == 4

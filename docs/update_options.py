"""Rewrites the manual's option tables from the declarations in crawlproj.options."""

from itertools import groupby
from pathlib import Path

from crawlproj.options.admin import AdminOptions
from crawlproj.options.help import markdown_rows
from crawlproj.spiders.antenna import AntennaSpider
from crawlproj.spiders.site import SiteSpider
from crawlproj.spiders.sitemap import SitemapSpider

SPIDERS = (SiteSpider, AntennaSpider, SitemapSpider)
GROUPS = {AdminOptions, *(group for spider in SPIDERS for group in spider.option_groups)}


def group_of(line: str) -> type | None:
    return next((group for group in GROUPS if line.startswith(f"| `{group.prefix}_")), None)


for page in Path(__file__).parent.glob("*.md"):
    old = page.read_text("utf-8").splitlines()
    runs = groupby(old, group_of)
    new = [line for group, lines in runs for line in (markdown_rows(group) if group else lines)]
    if new != old:
        page.write_text("\n".join(new) + "\n", "utf-8")

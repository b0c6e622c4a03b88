import argparse

from scrapy.commands import parse
from scrapy.exceptions import UsageError

from crawlproj.spiders.base import ProjectSpider


class Command(parse.Command):
    """Our callbacks depend on the crawl around them, so they cannot be run on one page."""

    def set_spidercls(self, url: str, opts: argparse.Namespace) -> None:
        super().set_spidercls(url, opts)
        if self.spidercls and issubclass(self.spidercls, ProjectSpider):
            raise UsageError("to see one page, use: crawl site -a url=URL -a depth=0 -o -:jsonl")

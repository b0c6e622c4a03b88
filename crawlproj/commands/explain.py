"""`scrapy explain`: why one path is or is not in the sitemap."""

import argparse
import sys

from scrapy.crawler import Crawler

from crawlproj.commands import crawl
from crawlproj.extensions.outcome import outcome_of
from crawlproj.run.outcome import ExitStatus
from crawlproj.utils.errors import InputError
from crawlproj.utils.text import printable

# These override the crawl's command line, so that `explain` writes nothing.
_NO_EFFECTS = {"report": "", "state": "", "lastmod": "none", "check_external": False, "fail_on": ""}


class Command(crawl.Command):
    def syntax(self) -> str:
        return "PATH... -a url=URL [-a root=FOLDER] [the sitemap spider's other options]"

    def short_desc(self) -> str:
        return "Tell why a path is or is not in the sitemap"

    def process_options(self, args: list[str], opts: argparse.Namespace) -> None:
        assert self.settings is not None
        if opts.help:
            print(f"Usage: explain {self.syntax()}\n\n{self.short_desc()}. Nothing is written.")
            print("Without root it walks the whole live site first, as slowly as a crawl.")
            sys.exit(0)
        if not args:
            crawl.refuse(InputError(f"name a path: explain {self.syntax()}"))
        self._paths = args
        super().process_options(["sitemap"], opts)
        opts.spargs.update(_NO_EFFECTS)
        self.settings.set("FEEDS", {}, "cmdline")
        from crawlproj.spiders.sitemap import SitemapSpider

        pipelines = [*SitemapSpider.pipelines, *self.settings.getdict("ITEM_PIPELINES")]
        self.settings.set("ITEM_PIPELINES", dict.fromkeys(pipelines), "cmdline")

    def _begin_outcome_file(self, args: list[str], opts: argparse.Namespace) -> None:
        """Writes none, so that the last crawl's outcome file stays as it is."""

    def run(self, args: list[str], opts: argparse.Namespace) -> None:
        super().run(["sitemap"], opts)

    def report(self, crawler: Crawler) -> None:
        from crawlproj.sitemap.findings.explanation import explain

        survey, outcome = vars(crawler.spider)["survey"], outcome_of(crawler)
        if not hasattr(survey, "listing"):
            super().report(crawler)
            return
        try:
            paragraphs = ["\n".join(map(printable, explain(survey, path))) for path in self._paths]
        except InputError as error:
            crawl.refuse(error)
        print("\n\n".join(paragraphs))
        if outcome.failures:
            print(f"A crawl would fail: {printable(outcome.failures[0])}", file=sys.stderr)
        self.exitcode = int(ExitStatus.FINISHED)

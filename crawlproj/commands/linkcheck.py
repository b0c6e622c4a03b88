"""`crawlproj linkcheck`: the sitemap spider as a link checker. Each flag is a setting."""

import argparse
from pathlib import Path
from typing import Any

from scrapy.crawler import Crawler

from crawlproj.commands import crawl
from crawlproj.options import settings_for
from crawlproj.utils.errors import InputError, RunError

# For each option: the name of its value (None for a switch), and its help.
_FLAGS = {
    "url": ("URL", "where the folder is published; by default what its pages say"),
    "server": ("NAME", "apache (default), nginx, github-pages, netlify, cloudflare or plain"),
    "baseline": ("FILE", "fail only on the findings that this file lacks"),
    "update_baseline": (None, "write today's findings to the baseline"),
    "check_external": (None, "also check links to other sites"),
}
_DEFAULTS = {
    "SITEMAP_LINKCHECK": "text",
    # A page that fails is a finding, and no page is too large to be checked.
    "SITEMAP_ALLOW_PARTIAL": True,
    "SITEMAP_MAX_HTML_SIZE": 2**31,
}


class Command(crawl.Command):
    def syntax(self) -> str:
        return "FOLDER_OR_URL [options]"

    def short_desc(self) -> str:
        return "Check the links of a folder or a live site"

    def long_desc(self) -> str:
        return (
            f"{self.short_desc()}. Exits with 0 if clean, 3 on findings, 1 if it could not check."
        )

    def add_options(self, parser: argparse.ArgumentParser) -> None:
        add = parser.add_argument
        add(
            "--format",
            dest="linkcheck",
            metavar="NAME",
            help="text (default), json, junit, sarif or github",
        )
        add("--ignore", action="append", metavar="REGEX", help="leave out such links; repeatable")
        for name, (value, text) in _FLAGS.items():
            kind: dict[str, Any] = {"metavar": value} if value else {"action": "store_true"}
            add(f"--{name.replace('_', '-')}", default=None, help=text, **kind)
        super().add_options(parser)
        # It takes the long name from -o: here the output is the findings, not the items.
        add("--output", dest="linkcheck_output", metavar="FILE", help="write the findings there")
        parser.usage = f"crawlproj linkcheck {self.syntax()}"

    def process_options(self, args: list[str], opts: argparse.Namespace) -> None:
        if opts.help:
            self._parser.print_help()
            self._parser.exit()
        super().process_options(["sitemap"], opts)
        try:
            self._apply(self._subject(args), opts)
        except (InputError, RunError) as error:
            self._refuse(error)

    def run(self, args: list[str], opts: argparse.Namespace) -> None:
        super().run(["sitemap"], opts)

    def name_in_summary(self, crawler: Crawler) -> str:
        return "linkcheck"

    def _subject(self, args: list[str]) -> str:
        if strays := [arg for arg in args if arg.startswith("-")] or args[1:]:
            raise InputError(f"unexpected {strays[0]!r} (see crawlproj linkcheck --help)")
        if not any(args):
            raise InputError("name a folder or a URL (see crawlproj linkcheck --help)")
        return args[0]

    def _apply(self, subject: str, opts: argparse.Namespace) -> None:
        from crawlproj.options.sitemap import SitemapOptions
        from crawlproj.spiders.sitemap import SitemapSpider

        assert self.settings is not None
        flags = {
            name: getattr(opts, name)
            for name in (*_FLAGS, "linkcheck", "linkcheck_output", "ignore")
        }
        given = {name: value for name, value in flags.items() if value is not None}
        # An unset shell variable must not turn the baseline off, or ignore every link.
        if empty := [
            x for x, value in given.items() if "" in (value if x == "ignore" else [value])
        ]:
            raise InputError(f"{SitemapOptions.label(empty[0])} is empty")
        is_live = "://" in subject
        if is_live and opts.url:
            raise InputError("--url says where a folder is published, and a URL needs none")
        given["url" if is_live else "root"] = subject
        self.settings.setdict(_DEFAULTS, "command")
        self.settings.setdict(
            settings_for({**opts.spargs, **given}, SitemapSpider.option_groups), "cmdline"
        )
        opts.spargs = {}
        if not is_live:
            self._describe_folder(Path(subject))

    def _describe_folder(self, root: Path) -> None:
        from crawlproj.options.sitemap import SitemapOptions
        from crawlproj.sitemap.linkcheck.folder import (
            UNNAMED_SITE,
            html_files,
            published_address,
            redirects,
        )
        from crawlproj.sitemap.walk.address import quote_path

        assert self.settings is not None
        if not root.is_dir():
            raise InputError(f"{root} is neither a folder nor a URL that starts with http(s)://")
        found: dict[str, Any] = {"SITEMAP_ALL_PAGES": True, "SITEMAP_URL": UNNAMED_SITE}
        self.settings.setdict(found, "command")
        options = SitemapOptions.read(self.settings)
        if not (pages := html_files(root, options.html)):
            raise RunError(f"{root} holds no HTML file")
        if options.url == UNNAMED_SITE:
            found["SITEMAP_URL"] = published_address(root, pages) or UNNAMED_SITE
        # A walk fails if its start leads nowhere, though here that is one finding among others.
        if any(redirects(root / name) for name in options.directory_index):
            start = next((page for page in pages if not redirects(root / page)), None)
            found["SITEMAP_START"] = start and [quote_path(start)]
        self.settings.setdict(found, "command")

"""`sitemapgen`: the sitemap that a sitemap.conf describes, on standard output."""

import argparse
from functools import partial

from crawlproj.commands._console import Console
from crawlproj.run.outcome import ExitStatus
from crawlproj.utils.errors import RunError


def main() -> None:
    console = Console(
        prog="sitemapgen",
        usage="%(prog)s [sitemap] [-t xml|list] sitemap.conf",
        description="Print a sitemap of the files that links lead to.",
    )
    console.add_argument("words", nargs="*", metavar="sitemap.conf", help="read, never run")
    console.add_argument(
        "-t", dest="type", choices=("xml", "list"), default="xml", help="the format [xml]"
    )
    console.run(partial(_print_sitemap, console))


def _print_sitemap(console: Console, arguments: argparse.Namespace) -> ExitStatus:
    from crawlproj.options.sitemap import SitemapOptions
    from crawlproj.sitemap.findings import troubles
    from crawlproj.sitemap.output import sitemap_files, urlset
    from crawlproj.sitemap.survey import Survey

    words = arguments.words
    if not words or not words[-1] or words[:-1] not in ([], ["sitemap"]):
        console.error("name one sitemap.conf")
    survey = Survey.of_disk(SitemapOptions.read({"SITEMAP_CONFIG": words[-1]}))
    if failure := next(troubles.failures(survey), None):
        raise RunError(failure)
    for warning in troubles.warnings(survey):
        console.warn(warning)
    if not (entries := list(survey.entries())):
        raise RunError("no file can be listed: see robots.txt, noindex and canonical links")
    content = (urlset.write_urlset if arguments.type == "xml" else urlset.write_list)(entries)
    if len(entries) > sitemap_files.MOST_URLS or len(content) > sitemap_files.MOST_BYTES:
        console.warn(
            "search engines refuse a sitemap of over 50,000 URLs or 50 MB; "
            f"`crawlproj crawl sitemap -a config={words[-1]}` splits it"
        )
    console.write(content)
    return ExitStatus.FINISHED

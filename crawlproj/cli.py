"""The `crawlproj` command: `scrapy` with this project's settings, from any directory."""

import sys

from crawlproj import __version__
from crawlproj.extensions.settings_module import use_project_settings as use_project_settings
from crawlproj.run.process import tune_process
from crawlproj.spiders import SPIDER_NAMES


def main() -> None:
    if sys.argv[1:] == ["--version"]:
        print(f"crawlproj {__version__}")
        return
    if sys.argv[1:2] == ["search"]:  # importing Scrapy would take five times as long as searching
        from crawlproj.commands._search import main as search

        search(sys.argv[2:])
    tune_process()
    command = "".join(sys.argv[1:2])  # Scrapy takes it out of sys.argv
    try:
        use_project_settings()
        from scrapy.cmdline import execute

        execute()
    except SystemExit as end:
        if end.code == 2 and command in SPIDER_NAMES:
            print(f"To run that spider, use: crawlproj crawl {command}", file=sys.stderr)
        raise
    except KeyboardInterrupt:  # before Scrapy has installed its own signal handlers
        sys.exit("crawlproj: interrupted")

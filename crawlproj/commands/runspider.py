"""`scrapy runspider`, with the summary and the exit status of our `crawl`."""

import argparse
import sys
from importlib import import_module
from pathlib import Path

from scrapy.utils.spider import iter_spider_classes

from crawlproj.commands import crawl
from crawlproj.utils.errors import InputError


class Command(crawl.Command):
    def syntax(self) -> str:
        return "[options] <spider_file>"

    def short_desc(self) -> str:
        return "Run the spider that a file defines"

    def process_options(self, args: list[str], opts: argparse.Namespace) -> None:
        if args:
            file = Path(args[0]).resolve()
            if file.suffix != ".py" or not file.is_file():
                crawl.refuse(InputError(f"{args[0]} is not a Python file"))
            sys.path.insert(0, str(file.parent))
            if not (spiders := list(iter_spider_classes(import_module(file.stem)))):
                crawl.refuse(InputError(f"{args[0]} defines no spider"))
            args[0] = spiders[-1].name
            opts.set.append(f"SPIDER_MODULES={file.stem}")
        super().process_options(args, opts)

import argparse

from scrapy.commands import fetch

from crawlproj.commands._local_files import allow_local_files


class Command(fetch.Command):
    def process_options(self, args: list[str], opts: argparse.Namespace) -> None:
        super().process_options(args, opts)
        allow_local_files(self.settings)

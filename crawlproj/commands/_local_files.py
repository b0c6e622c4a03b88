import argparse

from scrapy.commands import ScrapyCommand
from scrapy.settings.default_settings import DOWNLOAD_HANDLERS_BASE

from crawlproj.extensions.components import add_project_components


class ReadsLocalFiles(ScrapyCommand):
    """For the commands that fetch only what the user types. No page can lead them to a file."""

    def process_options(self, args: list[str], opts: argparse.Namespace) -> None:
        super().process_options(args, opts)
        assert self.settings is not None
        add_project_components(self.settings)
        for scheme, handler in DOWNLOAD_HANDLERS_BASE.items():
            if self.settings["DOWNLOAD_HANDLERS_BASE"][scheme] is None:
                self.settings["DOWNLOAD_HANDLERS_BASE"][scheme] = handler

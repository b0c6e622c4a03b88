"""`scrapy admin`: manage antennas in the browser."""

import argparse
from importlib.util import find_spec

from scrapy.commands import ScrapyCommand

from crawlproj.commands._settings import check_scrapy_settings
from crawlproj.commands.crawl import refuse
from crawlproj.options import settings_for
from crawlproj.utils.errors import InputError, RunError
from crawlproj.utils.extras import needs_extra

_FLAGS = {
    "host": "the address to listen on [127.0.0.1]",
    "port": "the port; 0 takes a free one [8470]",
    "url": "the page's address behind a reverse proxy",
    "mail-to": "who is mailed each saved configuration",
}


class Command(ScrapyCommand):
    requires_crawler_process = False

    def syntax(self) -> str:
        return "CONFIG... [--host HOST] [--port PORT] [options]"

    def short_desc(self) -> str:
        return "Manage antennas in the browser"

    def add_options(self, parser: argparse.ArgumentParser) -> None:
        super().add_options(parser)
        for flag, text in _FLAGS.items():
            parser.add_argument(f"--{flag}", help=text)
        parser.add_argument(
            "-a",
            dest="arguments",
            action="append",
            default=[],
            metavar="NAME=VALUE",
            help="an option of the antenna spider, which the settings screen then cannot change",
        )
        parser.add_argument(
            "--set-password", action="store_true", help="set the password, and serve nothing"
        )

    def run(self, args: list[str], opts: argparse.Namespace) -> None:
        try:
            if not (find_spec("flask") and find_spec("waitress")):
                raise RunError(needs_extra("the admin page", "admin"))
            if strays := [arg for arg in args if arg.startswith("-")]:
                raise InputError(f"unexpected {strays[0]!r}; see admin -h")
            self._run(args, opts)
        except (InputError, RunError) as error:
            refuse(error)

    def _run(self, configs: list[str], opts: argparse.Namespace) -> None:
        from crawlproj.admin import server
        from crawlproj.admin.settings import AdminSettings
        from crawlproj.antenna.notify.mail_settings import mail_server
        from crawlproj.options.admin import AdminOptions
        from crawlproj.options.antenna import AntennaOptions

        if opts.set_password:
            server.set_password()
            return
        settings = self.settings
        assert settings is not None
        flags = {flag: getattr(opts, flag.replace("-", "_")) for flag in _FLAGS}
        flags = {flag: value for flag, value in flags.items() if value is not None}
        arguments = dict(each.partition("=")[::2] for each in opts.arguments)
        settings.setdict(settings_for(flags, [AdminOptions]), "cmdline")
        settings.setdict(settings_for(arguments, [AntennaOptions]), "cmdline")
        check_scrapy_settings(settings)
        overrides = dict(each.partition("=")[::2] for each in opts.set)
        server.serve(AdminSettings(configs, settings, overrides, mail_server(settings)))

"""`scrapy crawl` with one-line errors, a closing summary and a meaningful exit status."""

import argparse
import asyncio
import gc
import logging
import sys
from collections.abc import Awaitable
from contextlib import suppress
from functools import cached_property
from typing import Any, NoReturn

from scrapy import signals
from scrapy.addons import AddonManager
from scrapy.commands import crawl
from scrapy.crawler import Crawler
from scrapy.exceptions import UsageError
from scrapy.spiderloader import SpiderLoaderProtocol, get_spider_loader
from scrapy.utils.log import get_scrapy_root_handler
from twisted.internet.defer import Deferred
from twisted.python.failure import Failure

from crawlproj.commands._settings import check_assignments, check_scrapy_settings
from crawlproj.extensions.components import add_project_components, require
from crawlproj.extensions.logs import skip_unread_records
from crawlproj.extensions.outcome import outcome_of
from crawlproj.feeds.checks import append_on_ftp, local_feeds
from crawlproj.feeds.last_good import LastGoodFeed
from crawlproj.options.help import describe_options
from crawlproj.options.run import RunOptions
from crawlproj.run.outcome import ExitStatus, Outcome
from crawlproj.run.outcome_file import OutcomeFile
from crawlproj.run.process import tune_process
from crawlproj.spiders import SPIDER_NAMES
from crawlproj.utils import pipes
from crawlproj.utils.errors import InputError, RunError
from crawlproj.utils.text import hide_credentials, nearest, printable


class Command(crawl.Command):
    _outcome_file: OutcomeFile | None = None

    def add_options(self, parser: argparse.ArgumentParser) -> None:
        super().add_options(parser)
        self._parser = parser
        parser.add_argument(
            "-h", "--help", action="store_true", help="show this help, or a spider's options"
        )

    def process_options(self, args: list[str], opts: argparse.Namespace) -> None:
        assert self.settings is not None
        try:
            if not opts.help:
                self._begin_outcome_file(args, opts)
            check_assignments(opts.set)
            given = [each.partition("=") for each in opts.spargs]
            super().process_options(args, opts)
            if opts.output:
                append_on_ftp(self.settings)
            check_scrapy_settings(self.settings)
            add_project_components(self.settings)
            require(self.settings, "EXTENSIONS", ["crawlproj.extensions.outcome.OutcomeExtension"])
            if opts.help:
                self._show_help(args)
            self._load_only(args)
            self._check_spider_name(args)
            spider = self._spider_loader.load(args[0])
            for name, separator in getattr(spider, "repeatable_arguments", {}).items():
                if values := [value for key, _, value in given if key == name and value]:
                    opts.spargs[name] = separator.join(values)
        except (InputError, UsageError, RunError) as error:
            self._refuse(error)
        except ImportError as error:
            self._refuse(InputError(f"cannot import what the settings name: {error}"))
        except OSError as error:
            self._refuse(RunError(f"cannot write {error.filename}: {error.strerror}"))

    def run(self, args: list[str], opts: argparse.Namespace) -> None:
        assert self.crawler_process is not None
        tune_process()  # for `scrapy crawl`, which does not pass through our `main`
        gc.freeze()  # what is loaded by now stays, so the collector need not walk it
        crawler = self.crawler_process.create_crawler(args[0])
        outcome_of(crawler).has_command = True
        crawler.signals.connect(self._started, signals.engine_started)
        errors = _errors_of(self.crawler_process.crawl(crawler, **opts.spargs))
        self.crawler_process.start()
        gc.freeze()  # and need not walk the crawl's objects at exit
        for error in errors:
            if isinstance(error, InputError | RunError):
                self._refuse(error)
            self._end_outcome_file(ExitStatus.FAILED, f"unexpected {error!r}")
            raise error
        self.report(crawler)

    def report(self, crawler: Crawler) -> None:
        outcome = outcome_of(crawler)
        if self._outcome_file:
            try:
                self._outcome_file.end_with(
                    outcome, crawler.stats.get_value("item_scraped_count", 0)
                )
            except RunError as error:
                outcome.fail(str(error))
        _report(crawler, outcome, self.name_in_summary(crawler))
        self.exitcode = int(outcome.exit_status)
        if outcome.sound and outcome.receipts:
            sys.stdout.flush()  # it may be a feed
            for receipt in outcome.receipts:
                receipt.confirm_at_exit()

    def name_in_summary(self, crawler: Crawler) -> str:
        return crawler.spidercls.name

    def _started(self) -> None:
        pipes.watch_signals()
        skip_unread_records()
        gc.freeze()  # the spider and its components stay too
        if self._outcome_file:
            with suppress(RunError):  # `report` names a file that cannot be written
                self._outcome_file.begin()  # a refused second run may have overwritten it

    def _begin_outcome_file(self, args: list[str], opts: argparse.Namespace) -> None:
        """Reads the raw command line, so that the file also records a run with bad options."""
        assert self.settings is not None
        (setting,) = RunOptions.declared()
        given = dict(each.partition("=")[::2] for each in (*opts.set, *opts.spargs))
        names = ("outcome_file", "outcome-file", setting.lower(), setting)
        value = next(filter(None, map(given.get, names)), self.settings[setting])
        if template := RunOptions.read({setting: value}).outcome_file:
            file = OutcomeFile(template, "".join(args[:1]), given.get("_job"))
            file.begin()
            self._outcome_file = file

    def _end_outcome_file(self, status: ExitStatus, message: str) -> None:
        if self._outcome_file:
            with suppress(RunError):  # the run's own cause matters more
                self._outcome_file.end(status, message)

    def _refuse(self, error: Exception) -> NoReturn:
        self._end_outcome_file(_status_for(error), str(error))
        refuse(error)

    def _load_only(self, args: list[str]) -> None:
        """Spare a run the import of the other spiders and their packages."""
        assert self.settings is not None
        module = f"crawlproj.spiders.{args[0]}" if args and args[0] in SPIDER_NAMES else None
        if module and self.settings.getlist("SPIDER_MODULES") == ["crawlproj.spiders"]:
            self.settings.set("SPIDER_MODULES", [module], "project")

    @cached_property
    def _spider_loader(self) -> SpiderLoaderProtocol:
        assert self.settings is not None
        settings = self.settings
        if settings["ADDONS"]:
            settings = settings.copy()  # Scrapy will apply the add-ons to the real ones
            AddonManager.load_pre_crawler_settings(settings)
        return get_spider_loader(settings)

    def _spider_names(self) -> list[str]:
        return sorted(self._spider_loader.list())

    def _check_spider_name(self, args: list[str]) -> None:
        names = self._spider_names()
        if not args:
            raise InputError(f"name a spider: {', '.join(names)}")
        if strays := [arg for arg in args if arg.startswith("-")] or args[1:]:
            raise InputError(f"unexpected {strays[0]!r}; options are given as -a NAME=VALUE")
        if "://" in args[0]:
            raise InputError("name a spider before the URL, as in: crawlproj crawl site -a url=URL")
        if args[0] not in names:
            raise InputError(
                f"unknown spider {args[0]!r}; the nearest is {nearest(args[0], names)!r}"
            )

    def _show_help(self, args: list[str]) -> NoReturn:
        if args:
            self._check_spider_name(args)
            spider = self._spider_loader.load(args[0])
            print(f"{spider.__doc__}\n\n{describe_options(getattr(spider, 'option_groups', ()))}")
        else:
            self._parser.print_help()
            print(f"\nSpiders: {', '.join(self._spider_names())}. Add -h to one for its options.")
        sys.exit(0)


def _errors_of(crawling: Awaitable[None]) -> list[BaseException]:
    """A list that receives the exception of a crawl that could not start."""
    errors: list[BaseException] = []

    def collect(task: asyncio.Future[Any]) -> None:
        if not task.cancelled() and (error := task.exception()):
            errors.append(error)

    def collect_failure(failure: Failure) -> None:
        errors.append(failure.value or RuntimeError(failure))

    if isinstance(crawling, Deferred):
        crawling.addErrback(collect_failure)
    else:
        asyncio.ensure_future(crawling).add_done_callback(collect)
    return errors


def refuse(error: Exception) -> NoReturn:
    line = printable(hide_credentials(f"crawlproj: {error}"))
    print(line, file=sys.stderr)
    _copy_to_log_file(line, logging.ERROR)
    sys.exit(int(_status_for(error)))


def _status_for(error: Exception) -> ExitStatus:
    return ExitStatus.FAILED if isinstance(error, RunError) else ExitStatus.BAD_INPUT


def _report(crawler: Crawler, outcome: Outcome, name: str) -> None:
    if outcome.close_reason is None:  # a second signal left no time to close anything
        print(end="\n" if sys.stderr.isatty() else "", file=sys.stderr)
        if any(
            each["format"] in ("json", "xml") for each in local_feeds(crawler.settings).values()
        ):
            outcome.advice.append("The feed holds the items so far, but lacks its ending.")
    if not outcome.sound:
        kept = (each.copy for each in outcome.receipts if isinstance(each, LastGoodFeed))
        outcome.advice += [
            f"The last good feed is kept as {each}." for each in kept if each.exists()
        ]
    if crawler.settings.getbool("LOG_ENABLED"):
        print(outcome.summary(name), file=sys.stderr)
    elif outcome.exit_status:
        print(outcome.headline(name), file=sys.stderr)
    _copy_to_log_file(outcome.summary(name), logging.INFO if outcome.sound else logging.ERROR)


def _copy_to_log_file(message: str, level: int) -> None:
    """Whatever the log level: under Scrapyd the job's log is all that anyone sees."""
    if isinstance(handler := get_scrapy_root_handler(), logging.FileHandler):
        handler.handle(logging.LogRecord("crawlproj", level, "", 0, message, None, None))

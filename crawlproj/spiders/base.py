from collections.abc import Sequence
from contextlib import suppress
from dataclasses import fields
from pathlib import Path
from typing import Any, ClassVar, Self

from scrapy import Request, Spider
from scrapy.crawler import Crawler
from scrapy.settings import SETTINGS_PRIORITIES, BaseSettings
from twisted.python.failure import Failure

from crawlproj import settings as project_settings
from crawlproj.extensions.components import add_project_components, load_addons, require
from crawlproj.extensions.logs import guard_log_file
from crawlproj.extensions.outcome import outcome_of
from crawlproj.feeds.checks import check_feeds, local_feeds
from crawlproj.items import feed_fields
from crawlproj.middlewares.login import prepare_login
from crawlproj.middlewares.pending import pending_of
from crawlproj.options import Options, refuse_misspelt, settings_for
from crawlproj.options.antenna import AntennaOptions
from crawlproj.run.outcome import Outcome
from crawlproj.utils.errors import InputError, RunError
from crawlproj.web.frontier import Limits

_COMMAND_LINE = SETTINGS_PRIORITIES["cmdline"]
_ARGUMENT_PRIORITY = _COMMAND_LINE + 10

# The spiders keep scope, depth and seen URLs themselves, and every status means something to them.
_UNUSED_SPIDER_MIDDLEWARES = (
    "scrapy.spidermiddlewares.depth.DepthMiddleware",
    "scrapy.spidermiddlewares.httperror.HttpErrorMiddleware",
    "scrapy.spidermiddlewares.metacopy.MetaCopyDetectionMiddleware",
    "scrapy.spidermiddlewares.referer.RefererMiddleware",
    "scrapy.spidermiddlewares.start.StartSpiderMiddleware",
    "scrapy.spidermiddlewares.urllength.UrlLengthMiddleware",
)
_SPIDER_MIDDLEWARES = {
    "crawlproj.middlewares.offline.LocalInputMiddleware": -10_000,
    "crawlproj.middlewares.pending.PendingRequestsMiddleware": 10_000,
    "crawlproj.middlewares.offline.LocalCallbackMiddleware": 10_010,
}
# Ours takes its place, since this one downloads the public suffix list.
_SCRAPY_COOKIES = "scrapy.downloadermiddlewares.cookies.CookiesMiddleware"
# Scrapy imports these even when they are off, which takes a quarter of a short run.
_SLOW_TO_IMPORT = {
    "REMOTE_CONTROL_ENABLED": ("EXTENSIONS_BASE", "scrapy.extensions.remote_control.RemoteControl"),
    "TELNETCONSOLE_ENABLED": ("EXTENSIONS_BASE", "scrapy.extensions.telnet.TelnetConsole"),
}


class ProjectSpider(Spider):
    """Turns `-a` arguments into settings and checks them all before the first request."""

    option_groups: ClassVar[tuple[type[Options], ...]]
    item_class: ClassVar[type]
    pipelines: ClassVar[dict[str, int]]
    # In place of the project's settings, unless the user has changed those.
    defaults: ClassVar[dict[str, Any]] = {}
    # Giving one of these again adds to it, after this separator.
    repeatable_arguments: ClassVar[dict[str, str]] = {}

    outcome: Outcome
    # Spider middlewares see this as the response's URL, for output that comes from no download.
    subject_url = "about:blank"

    @classmethod
    def add_defaults(cls, settings: BaseSettings) -> None:
        """Unlike `custom_settings`, these yield to the user's own settings module."""
        # The _BASE settings leave the user's own ITEM_PIPELINES and SPIDER_MIDDLEWARES in force.
        add_project_components(settings)
        settings["ITEM_PIPELINES_BASE"].update(cls.pipelines)
        settings["SPIDER_MIDDLEWARES_BASE"].update(_SPIDER_MIDDLEWARES)
        for middleware in _UNUSED_SPIDER_MIDDLEWARES:
            settings["SPIDER_MIDDLEWARES_BASE"].pop(middleware, None)
        settings.set("FEED_EXPORT_FIELDS", feed_fields(cls.item_class), "default")
        settings.set("SCHEDULER_MEMORY_QUEUE", "scrapy.squeues.FifoMemoryQueue", "default")
        # The spiders share the downloader among hosts; Scrapy's way costs a look at every host.
        settings.set("SCHEDULER_PRIORITY_QUEUE", "scrapy.pqueues.ScrapyPriorityQueue", "default")
        for name, value in cls.defaults.items():
            if settings[name] == getattr(project_settings, name, settings[name]):
                settings.set(
                    name, value, "project" if hasattr(project_settings, name) else "default"
                )

    @classmethod
    def add_saved_settings(cls, settings: BaseSettings) -> None:
        """Called when all that the user gave is known, and before any of it is checked."""

    @classmethod
    def update_settings(cls, settings: BaseSettings) -> None:
        guard_log_file()  # Scrapy is about to close it, long before there is an extension
        super().update_settings(settings)

    @classmethod
    def from_crawler(cls, crawler: Crawler, *args: Any, **kwargs: Any) -> Self:
        guard_log_file()
        cls.add_defaults(crawler.settings)
        from_scrapyd = {name: kwargs.pop(name) for name in list(kwargs) if name.startswith("_")}
        crawler.settings.setdict(settings_for(kwargs, cls.option_groups), _ARGUMENT_PRIORITY)
        load_addons(crawler)
        cls.add_saved_settings(crawler.settings)
        for switch, (components, component) in _SLOW_TO_IMPORT.items():
            if not crawler.settings.getbool(switch):
                crawler.settings[components].pop(component, None)
        for table in ("DOWNLOADER_MIDDLEWARES_BASE", "DOWNLOADER_MIDDLEWARES"):
            if _SCRAPY_COOKIES in crawler.settings[table]:
                crawler.settings[table].pop(_SCRAPY_COOKIES)
        require(crawler.settings, "SPIDER_MIDDLEWARES", _SPIDER_MIDDLEWARES)
        refuse_misspelt(crawler.settings, cls.option_groups)
        for group in cls.option_groups:
            group.read(crawler.settings)
        if crawler.settings["JOBDIR"]:
            raise InputError("JOBDIR is not supported: it loses pages when a crawl is killed")
        spider = super().from_crawler(crawler, *args, **from_scrapyd)
        spider.outcome = outcome_of(crawler)
        check_feeds(spider, [field.name for field in fields(cls.item_class)])
        if "_job" in from_scrapyd:
            spider._reserve_files()
        elif crawler.settings.getbool("OUTPUT_OWNER_CHECK_ENABLED", True):
            spider._reserve_antenna_folder()
        if cls.name != "site" and crawler.settings.getpriority("REDIS_URL") == _COMMAND_LINE:
            raise InputError(f"REDIS_URL shares only a crawl of site; {cls.name} runs alone")
        spider.prepare()
        prepare_login(crawler)
        has_login = crawler.settings["HTTPAUTH_USER"] or crawler.settings["HTTPAUTH_PASS"]
        if has_login and not crawler.settings.getpriority("HTTPAUTH_DOMAIN"):
            raise InputError("HTTPAUTH_USER needs HTTPAUTH_DOMAIN, or it would go to every host")
        return spider

    def prepare(self) -> None:
        """Read the options and what they name. Raises InputError or RunError."""
        raise NotImplementedError

    def own_files(self) -> tuple[str, Sequence[Path | None]]:
        """What the run is about, and the files that no run about something else may use."""
        raise NotImplementedError

    def work_left(self) -> str | None:
        """What is still to do, such as "3 pages". A run that closes with work left fails."""
        return None

    def request_failed(self, failure: Failure) -> None:
        """Stands in for every errback: see PendingRequestsMiddleware."""
        pending_of(self.crawler).failed(failure)

    @staticmethod
    def close(spider: Spider, reason: str) -> Any:
        """Scrapy calls this before `closed`, and before the pipelines publish."""
        assert isinstance(spider, ProjectSpider)
        is_cut_off = pending_of(spider.crawler).open_outputs > 0
        left = spider.work_left() or (is_cut_off and "output that a spider middleware cut off")
        if reason == "finished" and not spider.outcome.failures and left:
            spider.outcome.items_lost = True
            spider.outcome.fail(f"the spider was closed with work left: {left}")
        return Spider.close(spider, reason)

    def _reserve_files(self) -> None:
        """Scrapyd's jobs share one directory, and so the default names."""
        from crawlproj.run.owners import reserve

        subject, files = self.own_files()
        feeds = local_feeds(self.settings).items()
        replaced = [file for file, feed in feeds if feed.get("overwrite") and "%(" not in str(file)]
        antenna = self._antenna_options()
        self._reserved = reserve(
            [*filter(None, files), *replaced],
            f"{self.name} {subject}",
            antenna.config if antenna else None,
        )

    def _reserve_antenna_folder(self) -> None:
        antenna = self._antenna_options()
        if antenna and antenna.config and antenna.config.is_file():
            from crawlproj.run.owners import reserve

            owner = f"{self.name} {self.own_files()[0]}"
            with suppress(RunError):  # with a state of its own, an antenna needs no home folder
                self._reserved = reserve([antenna.output_dir], owner, antenna.config)

    def _antenna_options(self) -> AntennaOptions | None:
        return AntennaOptions.read(self.settings) if AntennaOptions in self.option_groups else None

    def limits(self, max_depth: int | None) -> Limits:
        settings = self.settings
        return Limits(
            # Enough requests out that a host's connections never wait for the next one.
            window=2 * settings.getint("CONCURRENT_REQUESTS_PER_DOMAIN"),
            max_depth=(settings.getint("DEPTH_LIMIT") or None) if max_depth is None else max_depth,
            max_redirects=settings.getint("REDIRECT_MAX_TIMES"),
            max_url_length=settings.getint("URLLENGTH_LIMIT"),
        )


def exact_request(url: str, *, meta: dict[str, Any], **kwargs: Any) -> Request:
    """A request for a URL as our resolver spelt it, which Scrapy neither rewrites nor filters."""
    return Request(url, dont_filter=True, meta={"verbatim_url": True, **meta}, **kwargs)

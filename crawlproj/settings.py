"""Scrapy settings shared by the three spiders. Their own options are in crawlproj.options."""

from importlib.util import find_spec

import scrapy

import crawlproj

BOT_NAME = "crawlproj"
SPIDER_MODULES = ["crawlproj.spiders"]
COMMANDS_MODULE = "crawlproj.commands"

# Both open a port that runs Python for whoever holds its secret.
TELNETCONSOLE_ENABLED = False
REMOTE_CONTROL_ENABLED = False

DOWNLOAD_HANDLERS = {
    "https": "crawlproj.https.HttpsDownloadHandler",
    # Without these no link or redirect can reach a local file.
    **dict.fromkeys(("data", "file", "ftp", "s3")),
}
DOWNLOAD_VERIFY_CERTIFICATES = True
DOWNLOAD_MAXSIZE = 32 * 1024 * 1024
DOWNLOAD_WARNSIZE = 0
DOWNLOAD_TIMEOUT = 30
REACTOR_THREADPOOL_MAXSIZE = 32  # for name look-ups
REDIRECT_MAX_TIMES = 10
TWISTED_DNS_RESOLVER = "scrapy.resolver.CachingHostnameResolver"  # the default knows no IPv6

USER_AGENT = f"crawlproj/{crawlproj.__version__} (Scrapy {scrapy.__version__})"
# No Accept-Language: a site that negotiates should answer in its own language.
DEFAULT_REQUEST_HEADERS = {"Accept": "text/html,application/xhtml+xml,*/*;q=0.8"}
COOKIES_ENABLED = False
ROBOTSTXT_OBEY = True

# At most two requests a second to a host, and fewer when it answers slowly.
CONCURRENT_REQUESTS = 64
CONCURRENT_REQUESTS_PER_DOMAIN = 2
DOWNLOAD_DELAY = 0.5
AUTOTHROTTLE_ENABLED = True
AUTOTHROTTLE_START_DELAY = 0
AUTOTHROTTLE_MAX_DELAY = 30

# The pipelines are synchronous, and Scrapy starts this many tasks for every response.
CONCURRENT_ITEMS = 1
WARN_ON_GENERATOR_RETURN_VALUE = False  # it parses every callback's source
ASYNCIO_EVENT_LOOP = "uvloop.Loop" if find_spec("uvloop") else None

DOWNLOADER_MIDDLEWARES = {
    "crawlproj.middlewares.offline.OfflineMiddleware": 10,
    "crawlproj.middlewares.render.RenderMiddleware": 50,
    "crawlproj.middlewares.login.LoginMiddleware": 90,
    "scrapy.downloadermiddlewares.robotstxt.RobotsTxtMiddleware": None,
    "crawlproj.middlewares.robots.RobotsMiddleware": 100,
    "scrapy.downloadermiddlewares.redirect.MetaRefreshMiddleware": None,
    "scrapy.downloadermiddlewares.httpcompression.HttpCompressionMiddleware": None,
    "crawlproj.middlewares.unpacking.UnpackingMiddleware": 590,
    "scrapy.downloadermiddlewares.redirect.RedirectMiddleware": None,
    "crawlproj.middlewares.redirect.RedirectMiddleware": 600,
    "crawlproj.middlewares.credentials.CredentialsMiddleware": 710,
    "scrapy.downloadermiddlewares.cookies.CookiesMiddleware": None,
    "crawlproj.middlewares.cookies.CookiesMiddleware": 720,
    "crawlproj.middlewares.bodies.UnwantedBodyMiddleware": 800,
    "crawlproj.middlewares.crowding.CrowdingMiddleware": 940,
    "crawlproj.middlewares.pace.PaceMiddleware": 950,
}
EXTENSIONS = {
    "crawlproj.extensions.outcome.OutcomeExtension": 0,
    "crawlproj.extensions.logs.SafeLogExtension": 0,
    "crawlproj.extensions.progress.ProgressExtension": 0,
    "crawlproj.extensions.connections.ConnectionsExtension": 0,
}

FEED_EXPORT_ENCODING = "utf-8"
FEED_EXPORTERS = {
    **dict.fromkeys(("jsonl", "jsonlines", "jl"), "crawlproj.exporters.SlicingJsonLinesExporter"),
    "bulk": "crawlproj.exporters.bulk.BulkExporter",
    "csv": "crawlproj.exporters.SpreadsheetCsvExporter",
    "xml": "crawlproj.exporters.WellFormedXmlExporter",
}
FEED_STORAGES = {
    "": "crawlproj.extensions.feeds.CheckedFileStorage",
    "file": "crawlproj.extensions.feeds.CheckedFileStorage",
    "stdout": "crawlproj.extensions.feeds.CheckedStdoutStorage",
    "ftp": "crawlproj.extensions.uploads.CheckedFtpStorage",
    "ftps": "crawlproj.extensions.uploads.CheckedFtpStorage",
    "gs": "crawlproj.extensions.uploads.CheckedGcsStorage",
    "s3": "crawlproj.extensions.uploads.CheckedS3Storage",
}

STATS_CLASS = "crawlproj.extensions.stats.PlainStatsCollector"
LOG_LEVEL = "WARNING"
RETRY_GIVE_UP_LOG_LEVEL = "INFO"  # the summary counts failed pages

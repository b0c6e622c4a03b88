"""What stands between Scrapy's downloader and the plain packages."""

from crawlproj.downloader.imports import import_tls_support

import_tls_support()

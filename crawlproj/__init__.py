"""Scrapy spiders that extract a site's text, watch pages for changes and write sitemaps."""

from crawlproj.compat import finder

__version__ = "0.2.0"

finder.install()

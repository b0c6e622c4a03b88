"""Scrapy spiders that extract a site's text, watch pages for changes and write sitemaps."""

__version__ = "0.1.0"

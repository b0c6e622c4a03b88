from scrapy.statscollectors import MemoryStatsCollector


class PlainStatsCollector(MemoryStatsCollector):
    """Scrapy's collector, less its check of every attribute access for a deprecated argument."""

    __getattribute__ = object.__getattribute__

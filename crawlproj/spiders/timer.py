"""Wakes a spider while no response comes."""

import asyncio
from collections.abc import Callable
from typing import Any

from scrapy import signals
from scrapy.crawler import Crawler

from crawlproj.middlewares.offline import call_soon


def call_when(
    crawler: Crawler, condition: Callable[[], bool], interval: float, callback: Callable[..., Any]
) -> None:
    """Test the condition until the spider closes, and call back each time that it holds."""

    # Scrapy's looping call keeps to the clock, so after a late call the next one comes too soon.
    async def watch() -> None:
        while True:
            await asyncio.sleep(interval)
            if condition():
                call_soon(crawler, callback)

    def stop() -> None:
        task.cancel()

    task = asyncio.ensure_future(watch())
    crawler.signals.connect(stop, signals.spider_closed, weak=False)

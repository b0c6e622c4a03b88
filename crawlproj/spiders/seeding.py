"""Fetches the sitemaps whose pages `site` starts from."""

from collections.abc import Callable, Iterable

from scrapy import Request
from scrapy.crawler import Crawler

from crawlproj.downloader.results import document_of, fault_of
from crawlproj.middlewares.robots import robots_of
from crawlproj.site.seeds import LARGEST_SITEMAP, SitemapReader
from crawlproj.web.fault import Fault


async def fetch_sitemaps(
    crawler: Crawler, reader: SitemapReader, starts: Iterable[str], request: Callable[..., Request]
) -> bool:
    """Gives the reader every sitemap of these start URLs. False if the run stopped meanwhile."""
    engine = crawler.engine
    for url in starts:
        rules = await robots_of(crawler).rules_for(request(url))
        reader.look_for(url, [] if isinstance(rules, Fault) else rules.sitemaps)
    while engine.running and (sitemap := reader.next_sitemap()):
        for_sitemap = request(sitemap.url, download_maxsize=LARGEST_SITEMAP)
        try:
            response = await engine.download_async(for_sitemap)
        except Exception as error:
            reader.failed(sitemap, fault_of(error))
        else:
            reader.read(sitemap, document_of(response))
    return engine.running

"""The usual way to collect a site's text with Scrapy: a CrawlSpider that calls trafilatura."""

import trafilatura
from scrapy.linkextractors import LinkExtractor
from scrapy.spiders import CrawlSpider, Rule


class PeerSpider(CrawlSpider):
    name = "peer"

    def __init__(self, url):
        self.start_urls = [url]
        extractor = LinkExtractor(allow=f"^{url}")
        self.rules = [Rule(extractor, "parse_page", follow=True)]
        super().__init__()

    def parse_page(self, response):
        if b"html" in response.headers.get("Content-Type", b""):
            yield {"url": response.url, "text": trafilatura.extract(response.text)}

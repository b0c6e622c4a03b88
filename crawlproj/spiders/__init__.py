# Each is also the name of its module, so it is known without importing the spider.
SPIDER_NAMES = ("site", "antenna", "sitemap")

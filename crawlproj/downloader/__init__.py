"""What stands between Scrapy's downloader and the plain packages."""

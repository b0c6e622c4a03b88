"""The Scrapy components of a `site` worker. They need the `redis` extra."""

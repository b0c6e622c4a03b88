from redis import Redis
from redis.backoff import ExponentialBackoff
from redis.retry import Retry
from scrapy.settings import BaseSettings

from crawlproj.utils.errors import InputError

# Calls block the crawl, and a worker that is silent for long loses its pages to the others.
_TIMEOUTS = {"socket_timeout": 4, "socket_connect_timeout": 4}


def connect(settings: BaseSettings) -> Redis:
    """By REDIS_URL and REDIS_PARAMS, as in scrapy-redis. Nothing is sent yet."""
    parameters = _TIMEOUTS | settings.getdict("REDIS_PARAMS") | {"decode_responses": False}
    try:
        retry = Retry(ExponentialBackoff(cap=1, base=0.1), retries=2)
        return Redis.from_url(str(settings["REDIS_URL"]).strip(), retry=retry, **parameters)
    except ValueError:
        raise InputError("REDIS_URL: write it like redis://localhost:6379/0") from None

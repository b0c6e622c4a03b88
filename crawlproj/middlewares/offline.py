from collections.abc import Callable
from typing import Any

from scrapy import Request
from scrapy.http import Response


class OfflineMiddleware:
    """Answers `local_callback()` requests at once."""

    def process_request(self, request: Request) -> Response | None:
        return Response(request.url) if request.meta.get("offline") else None


def local_callback(callback: Callable[..., Any]) -> Request:
    """Have the engine call back soon, for the next batch of work that needs no download.

    Between two turns Scrapy can stop, which it cannot inside one long callback or `start()`.
    """
    return Request("data:,", callback, dont_filter=True, meta={"offline": True})

from typing import Self

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import StopDownload
from scrapy.http import Headers, Response

from crawlproj.documents.document import declared_type

# A body this small costs the server less than a new connection would.
_SMALL_BODY = 16 * 1024


class UnwantedBodyMiddleware:
    """Hangs up after the headers unless the media type is among the meta's `wanted_types`."""

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        middleware = cls()
        crawler.signals.connect(middleware.headers_received, signals.headers_received)
        return middleware

    def headers_received(self, headers: Headers, body_length: object, request: Request) -> None:
        wanted = request.meta.get("wanted_types")
        if wanted is None or (isinstance(body_length, int) and body_length <= _SMALL_BODY):
            return
        media_type = declared_type((headers.get("Content-Type") or b"").decode("latin-1"))
        if media_type and media_type not in wanted:
            raise StopDownload(fail=False)

    def process_response(self, request: Request, response: Response) -> Response:
        if "download_stopped" in response.flags:
            response.headers.pop("Content-Encoding", None)  # nothing is left to unpack
        return response

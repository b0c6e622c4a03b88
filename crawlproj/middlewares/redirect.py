from typing import Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.http import Response

from crawlproj.downloader.patches import forget_proxy
from crawlproj.downloader.results import RequestRefusedError, document_of
from crawlproj.web.fault import BAD_REDIRECT, TOO_MANY_REDIRECTS
from crawlproj.web.urls import origin

_ORIGIN_BOUND_HEADERS = ("Authorization", "Cookie", "Proxy-Authorization")


class RedirectMiddleware:
    """Follows redirects with the project's URL resolver, and names the cause when it cannot.

    `dont_redirect` and `max_redirects` in a request's meta change that for the request.
    """

    def __init__(self, max_redirects: int) -> None:
        self.max_redirects = max_redirects

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        if not crawler.settings.getbool("REDIRECT_ENABLED"):
            raise NotConfigured
        return cls(crawler.settings.getint("REDIRECT_MAX_TIMES"))

    def process_response(self, request: Request, response: Response) -> Request | Response:
        if (
            _is_for_the_callback(request, response)
            or not (reply := document_of(response)).is_redirect
        ):
            return response
        if (target := reply.redirect_target()) is None:
            raise RequestRefusedError(BAD_REDIRECT)
        passed = [*request.meta.get("redirect_urls", ()), request.url]
        if len(passed) > request.meta.get("max_redirects", self.max_redirects):
            raise RequestRefusedError(TOO_MANY_REDIRECTS)

        redirected = request.replace(url=target, priority=request.priority + 1)
        if request.method == "POST" and response.status < 307:
            redirected = redirected.replace(method="GET", body=b"")
        redirected.meta["redirect_urls"] = passed
        if origin(target) != origin(request.url):
            _forget_origin(redirected)
        return redirected


def _is_for_the_callback(request: Request, response: Response) -> bool:
    meta = request.meta
    wants_all = meta.get("dont_redirect") or meta.get("handle_httpstatus_all")
    return bool(wants_all) or response.status in meta.get("handle_httpstatus_list", ())


def _forget_origin(request: Request) -> None:
    forget_proxy(request)
    request.meta.pop("download_slot", None)
    for name in _ORIGIN_BOUND_HEADERS:
        request.headers.pop(name, None)

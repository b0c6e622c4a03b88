from typing import TYPE_CHECKING, Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.http import Response

from crawlproj.extensions.stores import give_store, store_of
from crawlproj.options.site import SiteOptions
from crawlproj.site.logins import Logins
from crawlproj.utils.errors import InputError

if TYPE_CHECKING:
    from crawlproj.middlewares.session import LoginSession


def prepare_login(crawler: Crawler) -> None:
    """Check the login options and read the cookie file, before any output is opened."""
    if (logins := store_of(crawler, Logins)) is None:
        return
    settings = crawler.settings
    options = SiteOptions.read(settings)
    if bool(options.login_url) != bool(options.login_fields):
        url, fields = map(SiteOptions.label, ("login_url", "login_fields"))
        raise InputError(f"a form login needs both {url} and {fields}")
    has_password = settings["HTTPAUTH_USER"] or settings["HTTPAUTH_PASS"]
    if logins.origins or has_password or options.cookies or options.login_url:
        from crawlproj.middlewares.session import LoginSession

        give_store(crawler, LoginMiddleware(LoginSession(crawler, logins, options)))
    logins.is_in_use |= bool(logins.origins) or settings.getbool("COOKIES_ENABLED")


class LoginMiddleware:
    """Logs `site` in before its first request, and keeps logged-out answers from the spider."""

    def __init__(self, session: "LoginSession") -> None:
        self.session = session

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        if (prepared := store_of(crawler, cls)) is None:
            raise NotConfigured
        return prepared

    async def process_request(self, request: Request) -> None:
        # An unpaced request may be made on behalf of the login, which then waits for it.
        if not (request.meta.get("for_login") or request.meta.get("dont_pace")):
            await self.session.admit(request)

    async def process_response(self, request: Request, response: Response) -> Response:
        return await self.session.check(request, response) if is_for_page(request) else response


def is_for_page(request: Request) -> bool:
    """False for a script's request, and for a copy that a middleware sends itself."""
    meta = request.meta
    return "was_page" in meta and not (meta.get("for_login") or meta.get("dont_pace"))

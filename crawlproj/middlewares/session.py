"""The downloads behind LoginMiddleware. A crawl without a login never imports this."""

import asyncio
from collections.abc import Mapping
from contextlib import suppress
from time import monotonic
from typing import Any
from urllib.parse import urlsplit

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy.http.request import NO_CALLBACK

from crawlproj.documents.document import HTML_TYPES, Document
from crawlproj.downloader.results import RequestRefusedError, document_of, fault_of
from crawlproj.extensions.outcome import outcome_of
from crawlproj.extensions.stores import store_of
from crawlproj.middlewares.login import is_for_page
from crawlproj.options.site import SiteOptions
from crawlproj.site.gone import STARTS
from crawlproj.site.history import History
from crawlproj.site.login.cookie_file import hosts_of, read_cookie_file
from crawlproj.site.login.evidence import Proof
from crawlproj.site.login.form import LoginError, Submission
from crawlproj.site.login.form_login import FormLogin
from crawlproj.site.login.signs import Barrier, Signs, is_login_url, read_signs
from crawlproj.site.login.watch import LoginWatch
from crawlproj.site.logins import Logins
from crawlproj.utils.text import counted
from crawlproj.web.credentials import Credentials
from crawlproj.web.fault import Fault, FaultKind
from crawlproj.web.identity import clean
from crawlproj.web.statuses import describe_status, is_transient_status
from crawlproj.web.urls import normalize, origin, without_credentials

# The state keeps an origin's proofs as the links of this prefix and the origin.
_PROOFS = "login:"
_MOST_LOGINS_PER_PAGE = 2
_MOST_FUTILE_LOGINS = 4
# A cookie this long is hidden in messages. Shorter ones are preferences, such as a language.
_LONG_COOKIE = 12
_LOGIN_PAGE = Fault(FaultKind.DROPPED, "a login form in place of the page")
_ENDS_LOGIN = Fault(FaultKind.OTHER, "asking for it ends the login")


class LoginSession:
    """A crawl's login: makes it, has each page's answer judged, and repeats it when it lapses."""

    def __init__(self, crawler: Crawler, logins: Logins, options: SiteOptions) -> None:
        self.crawler, self.logins, self.outcome = crawler, logins, outcome_of(crawler)
        self.options = options
        self._form = self._read_options()
        history = store_of(crawler, History)
        self._memory = history.memory if history else None
        # The start URLs and where they redirect to, each with the origin whose login it needs.
        self._starts = {
            clean(normalize(url)): origin(url)
            for url in logins.start_urls
            if origin(url) in logins.origins
        }
        self._watches: dict[str, LoginWatch] = {}
        self._locks: dict[str, asyncio.Lock] = {}
        self._login: asyncio.Future[None] | None = None
        self._logins_made = self._futile_logins = 0
        self._has_tested_doubt = False
        self._failure: str | None = None
        crawler.signals.connect(self._idle, signals.spider_idle)
        crawler.signals.connect(self._closed, signals.spider_closed)

    async def admit(self, request: Request) -> None:
        """Hold a request back while the crawl logs in, and refuse it if the login is lost."""
        if self._form and self._login is None:
            self._login = asyncio.ensure_future(self._log_in(self._form))
        if self._login:
            await asyncio.shield(self._login)
        watch = self._watches.get(origin(request.url)) if is_for_page(request) else None
        self._refuse_if_lost(watch)
        request.meta["logins_made"] = self._logins_made

    async def check(self, request: Request, response: Response) -> Response:
        """The answer as a member gets it. Raises RequestRefusedError if there is none."""
        site = self._starts.get(request.url, origin(request.url))
        if site not in self.logins.origins or is_transient_status(response.status):
            return response
        arrived, made = monotonic(), request.meta.get("logins_made")
        watch = self._watch_of(site)
        async with self._locks[site]:
            for attempt in range(_MOST_LOGINS_PER_PAGE + 1):
                self._refuse_if_lost(watch)
                signs = self._signs(response)
                if made != self._logins_made and not signs.has_logout:
                    response, made = await self._ask_again(request), self._logins_made
                    arrived, signs = monotonic(), self._signs(response)
                if is_transient_status(response.status):
                    return response
                lapse = await self._find_lapse(watch, request, signs, arrived)
                if lapse is None:
                    self._futile_logins = 0
                    return self._accept(site, request, response, signs)
                await self._recover(site, lapse, is_last_try=attempt == _MOST_LOGINS_PER_PAGE)
                made = None
        raise RequestRefusedError(_ENDS_LOGIN)

    def _read_options(self) -> FormLogin | None:
        options, logins = self.options, self.logins
        named = [*logins.start_urls, *filter(None, [options.login_url])]
        saved = read_cookie_file(options.cookies, named) if options.cookies else []
        logins.cookies.add(saved)
        logins.add_secrets(each.value for each in saved if len(each.value) >= _LONG_COOKIE)
        logins.add_secrets(value for _, value in options.login_fields)
        domain = self.crawler.settings["HTTPAUTH_DOMAIN"] or ""
        for url in logins.start_urls:
            has_cookie = any(each.is_for_host(host) for each in saved for host in hosts_of(url))
            is_in_domain = domain and f".{urlsplit(url).hostname}".endswith(f".{domain}")
            if has_cookie or is_in_domain or options.login_url:
                logins.origins |= Credentials(origin(url), {}).origins
        if not options.login_url:
            return None
        return FormLogin(options.login_url, dict(options.login_fields), logins, saved)

    def _watch_of(self, site: str) -> LoginWatch:
        if site not in self._watches:
            is_certain = self._form and self._form.is_confirmed
            stored = (
                self._memory.links_of(_PROOFS + site) if self._memory and not is_certain else []
            )
            earlier = []
            with suppress(ValueError):
                earlier = [Proof.parse(text) for text in stored]
            self._watches[site] = LoginWatch(self._ask, earlier, remembers=bool(self._memory))
            self._locks[site] = asyncio.Lock()
        return self._watches[site]

    async def _find_lapse(
        self, watch: LoginWatch, request: Request, signs: Signs, arrived: float
    ) -> str | None:
        was_page, is_start = request.meta["was_page"], request.url in self._starts
        if signs.barrier is Barrier.FORBIDDEN and len(self.logins.start_urls) > 1:
            is_start = False  # one page of a list may be closed to this account
        lapse = await watch.find_lapse(
            request.url, signs, was_page=was_page, is_start=is_start, arrived=arrived
        )
        if not lapse and (doubt := watch.doubt) and self._form and self._form.is_confirmed:
            # A page that a fresh login does not open is closed to this account.
            watch.dismiss_doubt()
            if not self._has_tested_doubt:
                self._has_tested_doubt = True
                return doubt
        return lapse

    def _accept(self, site: str, request: Request, response: Response, signs: Signs) -> Response:
        if signs.target and request.url in self._starts:
            self._starts.setdefault(clean(signs.target), site)
            self.logins.origins.add(origin(signs.target))
        self.logins.is_lost = any(each.loss or each.doubt for each in self._watches.values())
        is_wall = signs.barrier is Barrier.LOGIN_FORM and not is_login_url(request.url)
        if is_wall and self._watches[site].doubt:
            raise RequestRefusedError(_LOGIN_PAGE)
        return response

    async def _recover(self, site: str, lapse: str, *, is_last_try: bool) -> None:
        watch, form = self._watches[site], self._form
        has_worked = bool(watch.evidence.proofs)
        self._futile_logins += 1
        # A password that has opened nothing may be wrong, and is not tried again.
        may_repeat = form and (has_worked or (form.is_confirmed and self._futile_logins == 1))
        if form and may_repeat and self._futile_logins <= _MOST_FUTILE_LOGINS:
            if self._login is None or self._login.done():
                self._login = asyncio.ensure_future(self._log_in(form))
            await asyncio.shield(self._login)
            self._refuse_if_lost(watch)
            if not (is_last_try and await watch.evidence.find_lapse(thoroughly=False)):
                return
        self._lose(site, lapse)
        self._refuse_if_lost(watch)

    def _lose(self, site: str, lapse: str) -> None:
        watch = self._watches[site]
        has_worked = watch.evidence.proofs or watch.earlier
        state = "was lost" if has_worked else "was lost or is not accepted"
        if self._form:
            advice = "the login form does not bring it back"
        else:
            advice = "renew the cookie file" if self.options.cookies else "renew the login"
        watch.loss = self.logins.hide(f"the login {state} ({lapse}); {advice}")
        self.logins.is_lost = True
        self.outcome.fail(f"{site}: {watch.loss}")

    def _refuse_if_lost(self, watch: LoginWatch | None) -> None:
        if cause := self._failure or (watch and watch.loss):
            raise RequestRefusedError(Fault(FaultKind.GIVEN_UP, cause))

    async def _log_in(self, form: FormLogin) -> None:
        try:
            await form.log_in(self._send)
        except (LoginError, RequestRefusedError) as error:
            if isinstance(error, RequestRefusedError) and error.fault.kind is FaultKind.STOPPED:
                raise
            subject = "the login was lost, and a new one" if self._logins_made else "the login"
            cause = self.logins.hide(str(error))
            self._failure = f"{subject} at {without_credentials(form.url)} failed: {cause}"
            self.logins.is_lost = True
            self.outcome.fail(f"{origin(self.logins.start_urls[0])}: {self._failure}")
        self._logins_made += 1

    async def _send(
        self, url: str, headers: Mapping[str, str], submission: Submission | None
    ) -> Document:
        request = self._request(url, dont_obey_robotstxt=True, dont_retry=submission is not None)
        if (own := Credentials.of(self.options.login_url or url)) and own.belong_to(url):
            request.meta["credentials"] = own
        if submission:
            request = request.replace(method="POST", body=submission.body)
            request.headers["Content-Type"] = submission.content_type
        request.headers.update(headers)
        return document_of(await self._download(request))

    async def _ask(self, url: str, is_anonymous: bool) -> Signs:
        request = self._request(url, dont_obey_robotstxt=True, wanted_types=HTML_TYPES)
        if is_anonymous:
            request.meta.update(credentials=None, anonymous=True, dont_merge_cookies=True)
        response = await self._download(request)
        if is_transient_status(response.status):
            cause = f"the login could not be checked ({describe_status(response.status)})"
            raise RequestRefusedError(Fault(FaultKind.OTHER, cause))
        return self._signs(response)

    async def _ask_again(self, request: Request) -> Response:
        # The answer goes on to the renderer in the place of the first one.
        meta = request.meta | {"for_login": True, "dont_cache": True, "render": None}
        response = await self._download(request.replace(meta=meta))
        response.request = request
        return response

    def _request(self, url: str, **meta: Any) -> Request:
        meta |= dict.fromkeys(("for_login", "verbatim_url", "dont_redirect", "dont_cache"), True)
        meta["credentials"] = self.logins.for_url(url)
        return Request(url, NO_CALLBACK, dont_filter=True, meta=meta)

    async def _download(self, request: Request) -> Response:
        try:
            return await self.crawler.engine.download_async(request)
        except Exception as error:
            raise RequestRefusedError(fault_of(error)) from None

    def _signs(self, response: Response) -> Signs:
        return read_signs(document_of(response), self.options.login_url)

    def _idle(self) -> None:
        # A worker sees only some pages, and is idle long before the end.
        if not self.crawler.settings["REDIS_URL"]:
            for site, watch in self._watches.items():
                if watch.doubt and not watch.loss:
                    self._lose(site, watch.doubt)

    def _closed(self) -> None:
        if self._logins_made > 1 and not self.logins.is_lost:
            self.outcome.done.append(f"Logged in again {counted(self._logins_made - 1, 'time')}.")
        if self._memory is None:
            return
        if self.logins.is_lost:
            self._memory.begin_anew()  # the next run must not replay logged-out answers
        for site, watch in self._watches.items():
            if watch.evidence.proofs and not watch.loss:
                self._memory.keep_links(_PROOFS + site, map(str, watch.evidence.proofs))
                # The state forgets whatever the start URLs do not lead to.
                self._memory.keep_links(STARTS, [*self._memory.links_of(STARTS), _PROOFS + site])

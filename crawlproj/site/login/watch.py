"""Decides for each page of one origin whether it was read with a working login."""

from time import monotonic

from crawlproj.site.login.evidence import Ask, Difference, Evidence, Proof
from crawlproj.site.login.signs import Barrier, Signs, is_login_url
from crawlproj.web.logout import is_logout_url
from crawlproj.web.urls import origin

_MOST_HOPS = 5
# Without a logout link, these pages of a run are also asked for without the login.
_COMPARED = frozenset({1, 2, 3, 4, 5, 6, 8, 12, 16, 24, 32, 64, 128, 256, 512, 1024})


class LoginWatch:
    """Judges the answers of one origin, one at a time, and keeps the evidence of its login."""

    def __init__(self, ask: Ask, earlier: list[Proof], *, remembers: bool) -> None:
        """`earlier` are the last run's proofs. With `remembers`, it looks for new ones."""
        self.evidence = Evidence(ask)
        self.earlier = earlier
        # Why the login counts as lost, once it does.
        self.loss: str | None = None
        self._ask = ask
        self._remembers = remembers
        self._has_checked_earlier = False
        self._worked_at = 0.0
        self._asking_for_login: list[str] = []
        self._forbidden: list[str] = []
        self._newly_forbidden = 0

    @property
    def doubt(self) -> str | None:
        """The first page that asked for a login, as long as no page has shown that ours works."""
        if self.evidence.proofs:
            return None
        is_mostly_forbidden = len(self._forbidden) > max(1, self.evidence.pages)
        if self._asking_for_login or is_mostly_forbidden or self._newly_forbidden > 1:
            return (self._asking_for_login or self._forbidden)[0]
        return None

    def dismiss_doubt(self) -> None:
        self._asking_for_login, self._forbidden, self._newly_forbidden = [], [], 0

    async def find_lapse(
        self, url: str, signs: Signs, *, was_page: bool, is_start: bool, arrived: float
    ) -> str | None:
        """The sign that this answer was given to a visitor who is logged out, if it was."""
        evidence, barrier = self.evidence, signs.barrier
        if signs.has_logout:  # whatever else it says, as a 403 for administrators' pages does
            self._has_checked_earlier = True
            if not barrier:
                evidence.note(url, signs)
            return None
        if is_start and barrier and (lapse := await self._check_start(url, signs, barrier)):
            return lapse
        if lapse := await self._check_earlier(url, signs):
            return lapse
        is_refusal = barrier is not None and (
            was_page or barrier not in (Barrier.MISSING, Barrier.REDIRECT)
        )
        is_suspect = is_refusal or _may_hide_a_page(url, signs) or evidence.looks_logged_out(signs)
        if is_suspect and arrived > self._worked_at:
            began = monotonic()
            if lapse := await evidence.find_lapse(thoroughly=is_refusal):
                return lapse
            self._worked_at = began
        await self._note(url, signs, was_page)
        return None

    async def _check_start(self, url: str, signs: Signs, barrier: Barrier) -> str | None:
        """A start page must be open to the login, unless other pages prove that it works."""
        if self.evidence.proofs or not await self._is_shut_out(url, signs):
            return None
        lapse = await self.evidence.find_lapse(thoroughly=True)
        return lapse or (None if self.evidence.proofs else f"{url} {barrier.value}")

    async def _check_earlier(self, url: str, signs: Signs) -> str | None:
        if self._has_checked_earlier or not self.earlier:
            return None
        lapse = await self.evidence.find_lapse_since(self.earlier)
        # The pages of the last run may all have moved.
        if lapse and not signs.barrier and signs.size and await self.evidence.compare(url, signs):
            lapse = None
        self._has_checked_earlier = lapse is None
        return lapse

    async def _is_shut_out(self, url: str, signs: Signs) -> bool:
        if signs.barrier is Barrier.REDIRECT:
            return False  # the crawl follows it, and its target is a start page too
        # Some sites send everyone through the login page, which lets a member pass.
        for _ in range(_MOST_HOPS):
            if not signs.target or origin(signs.target) != origin(url):
                break
            if is_logout_url(url := signs.target):
                return True
            signs = await self._ask(url, False)
            if not signs.barrier:
                return is_login_url(url) and not signs.has_logout
        return signs.barrier is not None and (
            signs.barrier is not Barrier.MISSING or is_login_url(url)
        )

    async def _note(self, url: str, signs: Signs, was_page: bool) -> None:
        evidence, barrier = self.evidence, signs.barrier
        if barrier is None:
            evidence.note(url, signs)
            has_link = any(proof.difference is Difference.LOGOUT_LINK for proof in evidence.proofs)
            is_due = self._remembers and evidence.pages in _COMPARED and not has_link
            if signs.is_html and evidence.wants_proof and (is_due or self.doubt):
                await evidence.compare(url, signs)
        elif evidence.proofs or is_login_url(url):
            return
        elif barrier.asks_for_login:
            self._asking_for_login.append(f"{url} {barrier.value}")
        elif barrier is Barrier.FORBIDDEN:
            self._forbidden.append(f"{url} {barrier.value}")
            self._newly_forbidden += was_page


def _may_hide_a_page(url: str, signs: Signs) -> bool:
    """Some sites answer a visitor with 404, or send one to the home page."""
    only_adds_slash = signs.target is not None and signs.target.rstrip("/") == url.rstrip("/")
    return signs.barrier is not None and not only_adds_slash

"""Finds out whether a login still works, by asking again for pages that needed it."""

from collections import deque
from collections.abc import Awaitable, Callable, Iterable
from enum import StrEnum
from typing import NamedTuple

from crawlproj.site.login.signs import Barrier, Signs

# Takes a URL, and whether to ask without the login.
Ask = Callable[[str, bool], Awaitable[Signs]]

_PROOFS_KEPT = 3
_CANDIDATES_KEPT = 4
_MOST_COMPARISONS = 40
# A teaser is at most this share of the whole page.
_TEASER_SHARE = 0.8


class Difference(StrEnum):
    """How a page differs for a visitor who is logged in."""

    LOGOUT_LINK = "logout"
    READABLE = "readable"
    NO_INVITATION = "uninvited"
    LONGER = "longer"


class Proof(NamedTuple):
    """A page that shows whether the login works."""

    url: str
    difference: Difference
    least_size: int = 0

    def __str__(self) -> str:
        return f"{self.url}#{self.difference}-{self.least_size}"

    @classmethod
    def parse(cls, text: str) -> "Proof":
        url, _, rest = text.rpartition("#")
        difference, _, size = rest.partition("-")
        return cls(url, Difference(difference), int(size))

    @classmethod
    def between(cls, url: str, member: Signs, visitor: Signs) -> "Proof | None":
        if member.barrier:
            return None
        if visitor.barrier:
            return cls(url, Difference.READABLE)
        if visitor.invites_login and not member.invites_login:
            return cls(url, Difference.NO_INVITATION)
        if visitor.size < member.size * _TEASER_SHARE:
            return cls(url, Difference.LONGER, (visitor.size + member.size) // 2)
        return None

    def fault(self, now: Signs) -> str | None:
        """What is wrong with the page now, if the login no longer shows."""
        if now.has_logout:
            return None
        if now.barrier:
            return f"{self.url} {now.barrier.value}"
        if self.difference is Difference.LOGOUT_LINK:
            return f"{self.url} has lost its logout link"
        if self.difference is Difference.NO_INVITATION and now.invites_login:
            return f"{self.url} asks for a login"
        return f"{self.url} is cut short" if now.size < self.least_size else None


class Evidence:
    """The pages of one origin that were read with the login, and what they prove."""

    def __init__(self, ask: Ask) -> None:
        self.proofs: list[Proof] = []
        self.pages = 0
        self._ask = ask
        # Pages that were readable, but may be so for anyone.
        self._candidates: deque[tuple[str, Signs]] = deque(maxlen=_CANDIDATES_KEPT)
        self._comparisons = 0
        self._with_logout = self._without_invitation = self._suspects = 0

    @property
    def wants_proof(self) -> bool:
        return len(self.proofs) < _PROOFS_KEPT and self._comparisons < _MOST_COMPARISONS

    def looks_logged_out(self, signs: Signs) -> bool:
        """Whether a readable page looks more logged out than the earlier ones.

        Where such pages are the rule, only every tenth one is worth a check.
        """
        if signs.has_logout or not signs.is_html:
            return False
        is_short = any(signs.size < proof.least_size for proof in self.proofs)
        if not (
            self._with_logout or is_short or (signs.invites_login and self._without_invitation)
        ):
            return False
        self._suspects += 1
        usual = self._with_logout or self._without_invitation
        return self._suspects <= 20 + usual or self._suspects % 10 == 0

    def note(self, url: str, signs: Signs) -> None:
        """Count a page that was readable."""
        self.pages += 1
        self._without_invitation += signs.is_html and not signs.invites_login
        if signs.has_logout:
            self._with_logout += 1
            self._keep(Proof(url, Difference.LOGOUT_LINK))
        elif signs.is_html or not self._candidates:
            self._candidates.append((url, signs))

    async def compare(self, url: str, member: Signs) -> bool:
        """Ask for a page without the login. True if that makes a difference."""
        self._comparisons += 1
        proof = Proof.between(url, member, await self._ask(url, True))
        if proof:
            self._keep(proof)
        return proof is not None

    async def find_lapse(self, *, thoroughly: bool) -> str | None:
        """The sign that the login has lapsed during this run, if there is one."""
        if self.proofs:
            proof = self.proofs[0]
            now = await self._ask(proof.url, False)
            # One page may have been deleted or moved meanwhile.
            if now.barrier in (Barrier.MISSING, Barrier.REDIRECT) and len(self.proofs) > 1:
                self.proofs.append(self.proofs.pop(0))
                return proof.fault(now) and await self._fault(self.proofs[0])
            return proof.fault(now)
        for url, then in list(reversed(self._candidates))[: None if thoroughly else 2]:
            now = await self._ask(url, False)
            if (change := Proof.between(url, then, now)) and (fault := change.fault(now)):
                self._keep(change)
                return fault
            if thoroughly and self.wants_proof:
                if await self.compare(url, now):
                    break
                if (url, then) in self._candidates:
                    self._candidates.remove((url, then))
        return None

    async def find_lapse_since(self, earlier: Iterable[Proof]) -> str | None:
        """The sign that it has lapsed since the last run, unless one of that run's proofs holds."""
        faults = []
        for proof in earlier:
            now = await self._ask(proof.url, False)
            if (fault := proof.fault(now)) is None:
                self._keep(proof)
                return None
            if not now.barrier and await self.compare(proof.url, now):
                return None
            faults.append(fault)
        return faults[0] if faults else None

    async def _fault(self, proof: Proof) -> str | None:
        return proof.fault(await self._ask(proof.url, False))

    def _keep(self, proof: Proof) -> None:
        if len(self.proofs) < _PROOFS_KEPT and all(proof.url != each.url for each in self.proofs):
            self.proofs.append(proof)

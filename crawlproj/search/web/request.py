"""Reads what a visitor asked for."""

import re
from collections.abc import Collection
from http import HTTPStatus
from urllib.parse import parse_qsl, urlencode
from wsgiref.types import WSGIEnvironment

from crawlproj.search.web.words import LANGUAGES
from crawlproj.web.serving import accepted_language, is_own_host

LONGEST_QUERY = 1000
PAGE_SIZE, LARGEST_PAGE_SIZE = 10, 100
LAST_PAGE = 100


class RefusedError(Exception):
    """A request that gets no hits. `key` and `values` word the reason in either language."""

    def __init__(self, status: HTTPStatus, key: str, *values: object) -> None:
        super().__init__(key)
        self.status, self.key, self.values = status, key, values


class SearchRequest:
    """A request's parameters. Each is checked when it is used, so that a refusal has a language."""

    def __init__(self, environ: WSGIEnvironment) -> None:
        self._environ = environ
        self.method: str = environ["REQUEST_METHOD"]
        self.path: str = environ.get("PATH_INFO") or "/"
        # WSGI holds bytes as Latin-1, and some clients send UTF-8 unescaped.
        self._parameters = dict(parse_qsl(environ.get("QUERY_STRING", ""), encoding="latin-1"))
        wish = self._parameters.get("lang")
        self.chosen_language = wish if wish in LANGUAGES else None
        accepted = environ.get("HTTP_ACCEPT_LANGUAGE", "")
        self.language = self.chosen_language or accepted_language(accepted, LANGUAGES)

    @property
    def typed(self) -> str:
        """The query for the search box, even if it was refused."""
        text = self._parameters.get("q", "").encode("latin-1").decode(errors="replace")
        return re.sub(r"[\x00-\x1f\x7f]", " ", text).strip()[: LONGEST_QUERY + 1]

    def query(self) -> str:
        try:
            self._parameters.get("q", "").encode("latin-1").decode()
        except UnicodeDecodeError:
            raise RefusedError(HTTPStatus.BAD_REQUEST, "not_utf8") from None
        if len(self.typed) > LONGEST_QUERY:
            raise RefusedError(HTTPStatus.BAD_REQUEST, "too_long", LONGEST_QUERY)
        return self.typed

    def page(self) -> int:
        return self._number("page", 1, LAST_PAGE)

    def limit(self) -> int:
        return self._number("limit", PAGE_SIZE, LARGEST_PAGE_SIZE)

    def link(self, **changes: object) -> str:
        """This request with other parameters. It is relative, and so holds under any proxy."""
        wanted = {"q": self.typed, "page": None, "lang": self.chosen_language} | changes
        if wanted["page"] == 1:
            del wanted["page"]
        return "?" + urlencode({name: value for name, value in wanted.items() if value})

    def is_for(self, host_names: Collection[str]) -> bool:
        header = self._environ.get("HTTP_HOST", "localhost")  # every browser sends one
        return "*" in host_names or is_own_host(header, host_names)

    def _number(self, name: str, default: int, most: int) -> int:
        text = self._parameters.get(name, str(default))
        if not (re.fullmatch(r"[0-9]{1,9}", text) and 1 <= int(text) <= most):
            raise RefusedError(HTTPStatus.BAD_REQUEST, "bad_number", name, most)
        return int(text)

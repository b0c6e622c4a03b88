"""The search page as a WSGI application."""

import json
import os
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import partial
from http import HTTPStatus
from pathlib import Path
from wsgiref.types import StartResponse, WSGIEnvironment

import jinja2

from crawlproj.search import Hit, Index
from crawlproj.search.display import hits_as_json, section_name
from crawlproj.search.web.request import (
    LAST_PAGE,
    LONGEST_QUERY,
    PAGE_SIZE,
    RefusedError,
    SearchRequest,
)
from crawlproj.search.web.words import say
from crawlproj.utils.errors import InputError, RunError
from crawlproj.utils.page_assets import policy_hash, template_file
from crawlproj.utils.text import printable
from crawlproj.web.readable import readable_url
from crawlproj.web.urls import is_http, without_credentials

_JSON_PATHS = ("/search.json", "/search", "/api/search")
_HTML, _JSON, _TEXT = "text/html", "application/json", "text/plain"


def create_app(index: Path | str | None = None, hosts: Iterable[str] | None = None) -> "SearchApp":
    """For any WSGI server. `hosts` are the names that it answers to besides localhost, or "*".

    The environment gives the defaults, since `waitress-serve --call` passes no arguments.
    """
    if not (index := index or os.environ.get("CRAWLPROJ_SEARCH_INDEX")):
        raise InputError("name the index: create_app(PATH), or CRAWLPROJ_SEARCH_INDEX=PATH")
    if hosts is None:
        hosts = os.environ.get("CRAWLPROJ_SEARCH_HOSTS", "")
    return SearchApp(Path(index).absolute(), hosts.split() if isinstance(hosts, str) else hosts)


@dataclass
class _Response:
    body: bytes
    media_type: str
    status: HTTPStatus = HTTPStatus.OK
    headers: dict[str, str] = field(default_factory=dict)


class SearchApp:
    """Answers the page and the JSON route from whichever index is now at the path."""

    def __init__(self, path: Path, hosts: Iterable[str]) -> None:
        self._path = path
        self._hosts = {"localhost", *(name.lower() for name in hosts)}
        style = template_file(__package__, "search.css")
        self._template = _load_template(style)
        self._headers = _common_headers(style)

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> list[bytes]:
        request = SearchRequest(environ)
        try:
            response = self._answer(request)
        except RefusedError as refusal:
            response = self._refuse(request, refusal)
        except RunError as error:
            # The cause holds a path, which is for the operator alone.
            environ["wsgi.errors"].write(f"crawlproj search: {printable(str(error))}\n")
            unavailable = RefusedError(HTTPStatus.SERVICE_UNAVAILABLE, "unavailable")
            response = self._refuse(request, unavailable)
        headers = {
            "Content-Type": f"{response.media_type}; charset=utf-8",
            "Content-Length": str(len(response.body)),
            **self._headers,
            **response.headers,
        }
        start_response(f"{response.status.value} {response.status.phrase}", list(headers.items()))
        return [] if request.method == "HEAD" else [response.body]

    def _answer(self, request: SearchRequest) -> _Response:
        if not request.is_for(self._hosts):
            raise RefusedError(HTTPStatus.BAD_REQUEST, "host")
        if request.path != "/" and request.path not in _JSON_PATHS:
            raise RefusedError(HTTPStatus.NOT_FOUND, "not_found")
        if request.method not in ("GET", "HEAD"):
            raise RefusedError(HTTPStatus.METHOD_NOT_ALLOWED, "method")
        return self._page(request) if request.path == "/" else self._json(request)

    def _page(self, request: SearchRequest) -> _Response:
        page = request.page()
        hits, has_more = self._search(request.query(), page, PAGE_SIZE)
        body = self._render(
            request,
            hits=hits,
            page=page,
            first=(page - 1) * PAGE_SIZE + 1,
            has_more=has_more,
            count=None if hits else Index(self._path).count(),
        )
        return _Response(body, _HTML)

    def _json(self, request: SearchRequest) -> _Response:
        page, limit = request.page(), request.limit()
        hits, has_more = self._search(request.query(), page, limit)
        following = request.link(page=page + 1, limit=limit)
        headers = {"Link": f'<{following}>; rel="next"'} if has_more else {}
        return _Response(hits_as_json(hits), _JSON, headers=headers)

    def _search(self, query: str, page: int, size: int) -> tuple[list[Hit], bool]:
        """A page of hits, and whether another follows."""
        index = Index(self._path)
        hits = index.search(query, limit=size + 1, offset=(page - 1) * size) if query else []
        return hits[:size], len(hits) > size and page < LAST_PAGE

    def _refuse(self, request: SearchRequest, refusal: RefusedError) -> _Response:
        message = say(request.language, refusal.key, *refusal.values)
        if request.path in _JSON_PATHS:
            body, media_type = json.dumps({"error": message}, ensure_ascii=False).encode(), _JSON
        elif request.path == "/" and refusal.key != "host":
            body, media_type = self._render(request, problem=message, hits=[], page=1), _HTML
        else:  # the search form would not work from here
            body, media_type = f"{message}\n".encode(), _TEXT
        headers = {"Allow": "GET, HEAD"} if refusal.key == "method" else {}
        return _Response(body, media_type, refusal.status, headers)

    def _render(self, request: SearchRequest, **values: object) -> bytes:
        page = self._template.render(request=request, say=partial(say, request.language), **values)
        return page.encode(errors="replace")


def _load_template(style: str) -> jinja2.Template:
    environment = jinja2.Environment(autoescape=True, trim_blocks=True, lstrip_blocks=True)
    environment.filters.update(
        readable_url=readable_url,
        section_name=section_name,
        without_credentials=without_credentials,
    )
    environment.tests["http"] = is_http
    constants = {"style": style, "longest_query": LONGEST_QUERY}
    return environment.from_string(template_file(__package__, "search.html"), constants)


def _common_headers(style: str) -> dict[str, str]:
    return {
        "Content-Security-Policy": (
            f"default-src 'none'; style-src '{policy_hash(style)}'; img-src data:; "
            "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
        ),
        "Referrer-Policy": "no-referrer",
        "X-Content-Type-Options": "nosniff",
        "X-Robots-Tag": "noindex, nofollow",
        "Cache-Control": "private, no-cache",
        "Vary": "Accept-Language",
    }

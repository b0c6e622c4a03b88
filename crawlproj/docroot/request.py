"""A request on its way through the server, and the variables that rules read from it."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from enum import Enum, auto
from urllib.parse import unquote, urlsplit

from crawlproj.docroot.client import Client
from crawlproj.docroot.judgement import StatusError
from crawlproj.docroot.octets import from_text
from crawlproj.docroot.syntax import Directive

_DEFAULT_PORTS = {"http": 80, "https": 443}
_BROWSER_HEADERS = {
    "user-agent": "Mozilla/5.0 (X11; Linux x86_64; rv:140.0) Gecko/20100101 Firefox/140.0",
    "accept": "text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8",
}
# A site that tests these sits behind a proxy that sets them, or it would redirect for ever.
_HTTPS_PROXY_HEADERS = {
    "x-forwarded-proto": "https",
    "x-forwarded-scheme": "https",
    "x-forwarded-ssl": "on",
    "x-forwarded-port": "443",
    "cf-visitor": '{"scheme":"https"}',
    "cloudfront-forwarded-proto": "https",
}
_BAD_ESCAPE = re.compile(r"%(?![0-9A-Fa-f]{2})")


class FileType(Enum):
    MISSING = auto()
    FILE = auto()
    FOLDER = auto()


class Site:
    """Where the root is, on disk and on the web."""

    def __init__(self, root: str, url: str | None) -> None:
        parts = urlsplit(url or "http://localhost/")
        if parts.scheme not in _DEFAULT_PORTS or not parts.hostname:
            raise ValueError("site_url must be an http or https URL")
        self.root = root.rstrip("/") + "/"
        self.address_known = url is not None
        self.scheme = parts.scheme
        self.name = parts.hostname.encode("idna").decode()
        self.port = parts.port or _DEFAULT_PORTS[parts.scheme]
        self.authority = f"[{self.name}]" if ":" in self.name else self.name
        if self.port != _DEFAULT_PORTS[parts.scheme]:
            self.authority += f":{self.port}"
        self.origin = f"{self.scheme}://{self.authority}"
        self.prefix = unquote(from_text(parts.path), "latin-1").rstrip("/") + "/"
        self.headers = {"host": self.authority, **_BROWSER_HEADERS}
        if self.scheme == "https":
            self.headers |= _HTTPS_PROXY_HEADERS

    @property
    def document_root(self) -> str:
        """The server's DocumentRoot, taking a sub-path for a folder inside it."""
        return self.root.removesuffix(self.prefix).removesuffix("/")


@dataclass(slots=True)
class Request:
    """One request's state as it passes through Apache's phases."""

    site: Site
    client: Client
    target: str
    """The path and query as the browser sent them."""
    uri: str = ""
    query: str | None = None
    env: dict[str, str] = field(default_factory=dict)
    """Names are in lower case."""
    is_subrequest: bool = False
    depth: int = 0
    rewriting_ended: bool = False
    path: str = ""
    """Relative to the root, up to the first name that is not a folder."""
    path_info: str = ""
    kind: FileType = FileType.MISSING
    filename: str = ""
    """What rules see as REQUEST_FILENAME."""

    def aim_at(self, target: str) -> None:
        path, mark, query = target.partition("?")
        self.query = query if mark else None
        self.uri = _normalize(path)

    def header(self, name: str, line: Directive) -> str:
        name = name.lower()
        if name == "host" or name in _HTTPS_PROXY_HEADERS:
            self._need_address(line)
        return self.site.headers.get(name, "")

    def environment(self, name: str, line: Directive) -> str:
        name = name.lower()
        if name == "https" and name not in self.env:
            self._need_address(line)
            return "on" if self.site.scheme == "https" else ""
        return self.env.get(name, "")

    def variable(self, name: str, line: Directive) -> str | None:
        """None if Apache has no such variable."""
        if name in _HEADER_VARIABLES:
            return self.header(name.removeprefix("HTTP_").replace("_", "-"), line)
        if name in _ADDRESS_VARIABLES:
            self._need_address(line)
            return _ADDRESS_VARIABLES[name](self.site)
        if name.startswith(_UNKNOWABLE_PREFIXES) and name not in _VARIABLES:
            raise line.unknowable(f"{name} cannot be known from files")
        return _VARIABLES[name](self) if name in _VARIABLES else None

    def _need_address(self, line: Directive) -> None:
        if not self.site.address_known:
            raise line.unknowable("depends on the site's address, which was not given")


def is_variable(name: str) -> bool:
    tables = (_HEADER_VARIABLES, _ADDRESS_VARIABLES, _VARIABLES)
    return name.startswith(_UNKNOWABLE_PREFIXES) or any(name in table for table in tables)


def _normalize(path: str) -> str:
    if not path.startswith("/") or ("%" in path and _BAD_ESCAPE.search(path)):
        raise StatusError(400, "malformed URL")
    if "%" not in path and "//" not in path and "/." not in path:
        return path
    kept: list[str] = []
    names = [unquote(name, "latin-1") for name in path.split("/")]
    for name in names:
        if name == "..":
            if not kept:
                raise StatusError(400, "the URL climbs above the root")
            kept.pop()
        elif name not in ("", "."):
            kept.append(name)
    if any("/" in name or "\0" in name for name in kept):
        raise StatusError(404, "the URL holds an encoded slash or NUL")
    if names[-1] in ("", ".", ".."):
        kept.append("")
    return "/" + "/".join(kept)


_HEADER_VARIABLES = {
    "HTTP_ACCEPT",
    "HTTP_COOKIE",
    "HTTP_FORWARDED",
    "HTTP_HOST",
    "HTTP_PROXY_CONNECTION",
    "HTTP_REFERER",
    "HTTP_USER_AGENT",
}
_UNKNOWABLE_PREFIXES = (
    *("TIME", "SERVER_ADDR", "SERVER_ADMIN", "SERVER_SOFTWARE", "API_VERSION", "REMOTE_PORT"),
    *("SCRIPT_USER", "SCRIPT_GROUP", "SSL", "LA-", "CONTENT_TYPE", "HANDLER", "CONTEXT_"),
    *("REQUEST_STATUS", "HTTP2", "H2", "REQUEST_LOG_ID", "CONN_LOG_ID", "LAST_MODIFIED"),
    *("DOCUMENT_URI", "SERVER_PROTOCOL_"),
)
_ADDRESS_VARIABLES: dict[str, Callable[[Site], str]] = {
    "HTTPS": lambda site: "on" if site.scheme == "https" else "off",
    "REQUEST_SCHEME": lambda site: site.scheme,
    "SERVER_NAME": lambda site: site.name,
    "SERVER_PORT": lambda site: str(site.port),
}
_VARIABLES: dict[str, Callable[[Request], str]] = {
    "AUTH_TYPE": lambda request: "",
    "CONN_REMOTE_ADDR": lambda request: request.client.address_text,
    "CONTEXT_DOCUMENT_ROOT": lambda request: request.site.document_root,
    "CONTEXT_PREFIX": lambda request: "",
    "DOCUMENT_ROOT": lambda request: request.site.document_root,
    "IPV6": lambda request: "on" if ":" in request.client.address_text else "off",
    "IS_SUBREQ": lambda request: "true" if request.is_subrequest else "false",
    "PATH_INFO": lambda request: request.path_info,
    "QUERY_STRING": lambda request: request.query or "",
    "REMOTE_ADDR": lambda request: request.client.address_text,
    # With HostnameLookups off, the default, Apache has only the address to give.
    "REMOTE_HOST": lambda request: request.client.address_text,
    "REMOTE_IDENT": lambda request: "",
    "REMOTE_USER": lambda request: "",
    "REQUEST_FILENAME": lambda request: request.filename,
    "REQUEST_METHOD": lambda request: "GET",
    "REQUEST_URI": lambda request: request.uri,
    "SCRIPT_FILENAME": lambda request: request.filename,
    "SERVER_PROTOCOL": lambda request: "HTTP/1.1",
    "THE_REQUEST": lambda request: f"GET {request.target} HTTP/1.1",
}

"""URLs as a browser reads them (the WHATWG URL standard), and one spelling for each."""

import re
import string
from functools import lru_cache
from urllib.parse import quote, unquote

import ada_url

from crawlproj.web.encoders import UNICODE_ENCODINGS, encode_query

BLANKS = "".join(map(chr, range(0x21)))
"""What the URL parser trims from both ends of its input."""
FILE_EXTENSION = re.compile(r"\.[A-Za-z][A-Za-z0-9]{1,4}$")
"""At the end of a name. The .2 of v1.2 is none."""

_TAB_OR_NEWLINE = re.compile(r"[\t\n\r]")
_SURROGATE = re.compile(r"[\ud800-\udfff]")
_QUERY = re.compile(r"([^?#]*\?)([^#]*)(.*)", re.DOTALL)
_SCHEMES_WITH_LEGACY_QUERIES = ("http:", "https:", "ftp:", "file:")
_RAW_IN_QUERY = "".join(sorted(set(string.punctuation) - set("\"#<>'")))

_PARTS = re.compile(r"([^:/?#]+://)(?:([^/?#]*)@)?([^/?#]*)(.*)", re.DOTALL)
_ORIGIN_PART = re.compile(r"https?://[\w.:-]{1,260}/", re.ASCII)
_UNRESERVED = frozenset(string.ascii_letters + string.digits + "-._~")
_ESCAPE_OR_FORBIDDEN = re.compile(r"%[0-9A-Fa-f]{2}|[^A-Za-z0-9._~!$&'()*+,;=:@/?-]")
_FORBIDDEN = re.compile(r"[^A-Za-z0-9._~!$&'()*+,;=:@/?%-]")
_NORMAL = re.compile(r"https?://[a-z0-9.:-]++/[A-Za-z0-9._~!$&'()*+,;=:@/?-]*+")
_STRAY_PERCENT = re.compile(r"%(?![0-9A-Fa-f]{2})")
_FORBIDDEN_IN_HOST = re.compile(r'["`{}]')

_WRAPPERS = ('""', "''", "<>", "“”", "‘’", "「」")
_MOST_WRAPPERS = 8  # each one costs a copy of the text
_SCHEME = re.compile(r"([A-Za-z][A-Za-z0-9+.-]*):")
_PORT_OR_PASSWORD = re.compile(r"\d+(?:[/?#]|$)|[^/]*@")
_SCHEMES_WITH_AT_SIGN = frozenset({"mailto", "sip", "xmpp", "tel", "data", "javascript"})


class MalformedUrlError(ValueError):
    """The message is one line and never quotes the URL, which may hold a password."""


def resolve(base: str, href: str, encoding: str = "UTF-8") -> str:
    """Where `href` leads from the page at `base`, which was written in `encoding`."""
    if href.isascii():
        return _join(base, href)
    href = _SURROGATE.sub("\ufffd", href)
    url = _join(base, href)
    if encoding in UNICODE_ENCODINGS or not url.startswith(_SCHEMES_WITH_LEGACY_QUERIES):
        return url
    parts = _QUERY.match(_TAB_OR_NEWLINE.sub("", href.strip(BLANKS)))
    if parts is None:
        return url
    before, query, after = parts.groups()
    return _join(base, before + quote(encode_query(query, encoding), _RAW_IN_QUERY) + after)


def is_http(url: str) -> bool:
    return url[:8].lower().startswith(("http://", "https://"))


def origin(url: str) -> str:
    """`https://host[:port]`, without credentials or a default port."""
    start = _ORIGIN_PART.match(url)
    return _origin(start[0] if start else url)


@lru_cache(maxsize=4096)
def _origin(url: str) -> str:
    try:
        return ada_url.URL(url).origin
    except ValueError:
        raise MalformedUrlError("not a valid URL") from None


def split_fragment(url: str) -> tuple[str, str]:
    rest, _, fragment = url.partition("#")
    return rest, fragment


def without_credentials(url: str) -> str:
    parts = _PARTS.match(url) if "@" in url else None
    return parts[1] + parts[3] + parts[4] if parts else url


def place_of(url: str) -> str:
    """Without what a site may change and stay the same: the scheme, "www." and a login."""
    return without_credentials(url).partition("://")[2].removeprefix("www.")


def credentials(url: str) -> tuple[str, str] | None:
    """The user name and password in `url`, percent-decoded."""
    parts = _PARTS.match(url)
    if parts is None or not parts[2]:
        return None
    user, _, password = parts[2].partition(":")
    return unquote(user), unquote(password)


def normalize(url: str) -> str:
    """The one spelling of a resolved http(s) URL.

    Only rewrites that RFC 3986 calls equivalent are made, so the server sees the same resource.
    """
    if _NORMAL.fullmatch(url):
        return url
    parts = _PARTS.match(url.partition("#")[0])
    if parts is None:
        raise MalformedUrlError("not an absolute URL")
    scheme, _, host, rest = parts.groups()
    host = _FORBIDDEN_IN_HOST.sub(_respell, host)
    # A browser sends a stray % as it is. Decoding what follows one could make a new escape.
    spelling = _FORBIDDEN if "%" in rest and _STRAY_PERCENT.search(rest) else _ESCAPE_OR_FORBIDDEN
    return scheme + host + (spelling.sub(_respell, rest) or "/")


def escape_stray_percents(url: str) -> str:
    """For formats that want a valid URI."""
    return _STRAY_PERCENT.sub("%25", url)


def parse_typed(text: str) -> str:
    """An http(s) URL from what a person typed or pasted. No scheme means https."""
    text = text.strip()
    for _ in range(_MOST_WRAPPERS):
        if len(text) > 1 and text[0] + text[-1] in _WRAPPERS:
            text = text[1:-1].strip()
    if not text:
        raise MalformedUrlError("the URL is empty")
    if text.startswith((".", "~", "\\", "/")) and not text.startswith("//"):
        raise MalformedUrlError("this is a file path, not an http or https URL")
    if re.match(r"(?i)https?(?:;/|//)", text):
        raise MalformedUrlError("the colon after http or https is missing")
    scheme = _typed_scheme(text)
    if scheme is None:
        text = "https://" + text
    elif scheme not in ("http", "https"):
        # Without the slashes, what looks like a scheme may be a user name.
        is_certain = text[len(scheme) :].startswith("://") or scheme in _SCHEMES_WITH_AT_SIGN
        named = f", not {scheme}:" if is_certain else ""
        raise MalformedUrlError(f"only http and https URLs can be fetched{named}")
    try:
        url = ada_url.normalize_url(text)
    except ValueError:
        raise MalformedUrlError(_why_invalid(text)) from None
    if (parts := _PARTS.match(url)) and (stray := _FORBIDDEN_IN_HOST.search(parts[3])):
        raise MalformedUrlError(f"the host name holds a {stray[0]}")
    return url


def _join(base: str, href: str) -> str:
    try:
        return ada_url.join_url(base, href)
    except ValueError:
        raise MalformedUrlError("not a valid URL") from None


def _respell(match: re.Match[str]) -> str:
    found = match[0]
    if len(found) == 1:
        return quote(found, safe="", errors="replace")
    character = chr(int(found[1:], 16))
    return character if character in _UNRESERVED else found.upper()


def _typed_scheme(text: str) -> str | None:
    """The scheme, unless the colon belongs to `host:8000` or `user:password@host`."""
    match = _SCHEME.match(text)
    if match is None:
        return None
    scheme, rest = match[1].lower(), text[match.end() :]
    if scheme in ("http", "https") or scheme in _SCHEMES_WITH_AT_SIGN or rest.startswith("/"):
        return scheme
    return None if "." in scheme or _PORT_OR_PASSWORD.match(rest) else scheme


def _why_invalid(url: str) -> str:
    authority = re.split(r"[/?#]", url.partition(":")[2].lstrip("/"))[0]
    if "@" in url and "@" not in authority:
        return "the host is not valid (in a password, write / ? # as %2F %3F %23)"
    host, _, port = authority.rpartition("@")[2].rpartition("]")[2].partition(":")
    if port and not (port.isascii() and port.isdigit() and float(port) < 65536):
        return "the port must be a number up to 65535"
    return "the host name is not valid" if host or "]" in authority else "the URL has no host name"

"""What the admin page and the search page share as servers."""

import ipaddress
import re
import socket
from collections.abc import Collection, Sequence
from urllib.parse import urlsplit

from crawlproj.utils.errors import InputError, RunError

_LANGUAGE_RANGE = re.compile(r"\s*([a-z]+)[\w-]*\s*(?:;\s*q\s*=\s*([01](?:\.\d*)?))?\s*")


def listen(host: str, port: int) -> socket.socket:
    host = host.strip("[]")
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family)
    except OSError as error:
        cause = (error.strerror or str(error)).partition(" (while")[0]
        raise RunError(f"cannot listen on {host} port {port}: {cause}") from error
    except (TypeError, UnicodeError):
        raise InputError(f"{host!r} is not a host name or an address") from None


def url_of(listener: socket.socket) -> str:
    address, port = listener.getsockname()[:2]
    return f"http://{f'[{address}]' if ':' in address else address}:{port}/"


def is_loopback(listener: socket.socket) -> bool:
    return ipaddress.ip_address(listener.getsockname()[0]).is_loopback


def is_own_host(header: str, names: Collection[str]) -> bool:
    """Checks a Host header against DNS rebinding. That needs a name, so any IP address passes."""
    try:
        name = urlsplit(f"//{header}").hostname or ""
        if name.rstrip(".") not in names:
            ipaddress.ip_address(name)
    except ValueError:
        return False
    return "@" not in header


def accepted_language(header: str, languages: Sequence[str]) -> str:
    """The one that an Accept-Language header prefers, whatever its region, or else the first."""
    ranges = filter(None, map(_LANGUAGE_RANGE.fullmatch, header[:1000].lower().split(",")))
    wishes = [(found[1], float(found[2] or 1)) for found in ranges if found[1] in languages]
    language, quality = max(wishes, key=lambda wish: wish[1], default=("", 0))
    return language if quality else languages[0]

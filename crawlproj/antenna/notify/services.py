"""Sends a message through Apprise to one of its services."""

import json
import logging
import re
from contextvars import ContextVar
from dataclasses import dataclass
from functools import cache, wraps
from typing import Any

from crawlproj.antenna.notify.errors import DeliveryError, http_refusal, safe_reason, secrets_in
from crawlproj.utils.extras import needs_extra

# These would hand a page's text to a program of this machine.
_DESKTOP = frozenset({"dbus", "gio", "glib", "gnome", "kde", "macosx", "qt", "windows"})
# For what a service puts between the title and the body.
_MARGIN = 20
# ntfy turns a longer message into an attachment, and so does Apprise with longer JSON.
_NTFY_BYTES, _NTFY_JSON = 4000, 7500


@dataclass
class _Exchange:
    """Apprise returns only True or False. This is what else was seen while it sent."""

    refusal: Any = None
    warning: str = ""


_exchange: ContextVar[_Exchange | None] = ContextVar("exchange", default=None)


class Service:
    """One Apprise URL. The URL is a secret, so messages name it by its place in the list."""

    def __init__(self, url: str, number: int, timeout: float) -> None:
        """Raises ValueError if it cannot be used."""
        apprise = _apprise()
        scheme = url.partition("://")[0].lower()
        if "://" not in url or not re.fullmatch(r"[a-z0-9]{1,20}", scheme):
            raise ValueError(f"URL {number} does not start with a service, as in ntfys://")
        if scheme in _DESKTOP:
            raise ValueError(f"URL {number}: {scheme}:// is for the desktop, and is not supported")
        asset = apprise.AppriseAsset(
            app_id="crawlproj",
            app_desc="crawlproj",
            app_url="",
            image_url_mask="",
            image_url_logo="",
            interpret_emojis=False,
            interpret_escapes=False,
            http_redirects=False,
            allow_templates=False,
        )
        self._secrets = secrets_in(url)
        token = _exchange.set(seen := _Exchange())
        try:
            plugin = apprise.Apprise.instantiate(url, asset, suppress_exceptions=False)
        except Exception as error:
            plugin, seen.warning = None, str(error)
        finally:
            _exchange.reset(token)
        if plugin is None:
            reason = safe_reason(seen.warning, self._secrets) or "unknown service or wrong form"
            raise ValueError(f"Apprise cannot use URL {number} ({scheme}://): {reason}")
        if not re.search(r"[?&][rc]to=", url):
            plugin.socket_connect_timeout = plugin.socket_read_timeout = timeout
        self._plugin = plugin
        self._format = plugin.resolve_format(apprise.NotifyFormat.TEXT)
        # Our text is valid Markdown, and Apprise's backslashes would spoil the URLs in it.
        is_markdown = self._format == apprise.NotifyFormat.MARKDOWN
        self._given_as = self._format if is_markdown else apprise.NotifyFormat.TEXT
        self.name = f"notify URL {number} ({plugin.service_name})"

    def fits(self, title: str, body: str) -> bool:
        plugin, text = self._plugin, f"{title}\n{self._with_breaks(body)}"
        if 0 < plugin.body_max_line_count <= text.count("\n"):
            return False
        if plugin.service_name == "ntfy":
            return len(text.encode()) <= _NTFY_BYTES and len(json.dumps(text)) <= _NTFY_JSON
        converted = _apprise().conversion.convert_between(self._given_as, self._format, text)
        forms = (converted, plugin.dialect_convert(converted, self._format))
        # Some services count an emoji as two characters.
        length = max(len(form.encode("utf-16-le")) // 2 for form in forms)
        return bool(length + _MARGIN <= plugin.body_maxlen)

    def send(self, title: str, body: str) -> None:
        plugin = self._plugin
        if 0 < plugin.body_max_line_count <= body.count("\n") + 1:
            body = body.replace("\n", " ")  # Apprise would drop the further lines
        token = _exchange.set(seen := _Exchange())
        try:
            if plugin.notify(
                body=self._with_breaks(body),
                title=title,
                body_format=self._given_as,
                overflow="split",
            ):
                return
        finally:
            _exchange.reset(token)
        if (reply := seen.refusal) is not None:
            pause = reply.headers.get("Retry-After")
            raise http_refusal(self.name, reply.status_code, reply.content, pause, self._secrets)
        raise DeliveryError(f"{self.name}: {safe_reason(seen.warning, self._secrets) or 'failed'}")

    def _with_breaks(self, body: str) -> str:
        # Teams' cards, like strict Markdown, join lines that no empty line separates.
        is_card = type(self._plugin).__name__ == "NotifyWorkflows"
        return re.sub(r"\n+", "\n\n", body) if is_card else body


class _WarningRecorder(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        if seen := _exchange.get():
            seen.warning = seen.warning or record.getMessage()


@cache
def _apprise() -> Any:
    try:
        import apprise
    except ImportError:
        raise ValueError(needs_extra("an Apprise URL", "notify")) from None
    # Its log quotes tokens.
    logger = logging.getLogger("apprise")
    logger.propagate = False
    logger.setLevel(logging.WARNING)
    logger.addHandler(_WarningRecorder())
    _record_refusals()
    return apprise


def _record_refusals() -> None:
    """Apprise has no hook for a server's answer. Other users of requests are not affected."""
    import requests

    send = requests.Session.send

    @wraps(send)
    def recording(session: Any, request: Any, **options: Any) -> Any:
        reply = send(session, request, **options)
        if seen := _exchange.get():
            seen.refusal = reply if reply.status_code >= 300 else seen.refusal
            if reply.status_code == 429:
                # Some plugins would sleep for as long as the server asks.
                raise requests.RequestException
        return reply

    requests.Session.send = recording  # type: ignore[method-assign,assignment]

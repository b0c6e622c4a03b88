"""Where notices go: the webhook, mail recipients and Apprise's services."""

import json
import threading
from abc import ABC, abstractmethod
from collections.abc import Sequence
from concurrent.futures import Future
from dataclasses import dataclass
from typing import Any, NamedTuple
from zoneinfo import ZoneInfo

from crawlproj.antenna.notify import THREAD_NAME
from crawlproj.antenna.notify.errors import DeliveryError
from crawlproj.antenna.notify.mail import MailServer, send_to_each
from crawlproj.antenna.notify.mail_settings import mail_server
from crawlproj.antenna.notify.notices import Notice, chat_text, mail_text, send_webhook
from crawlproj.antenna.notify.services import Service
from crawlproj.options.antenna import AntennaOptions
from crawlproj.utils import times
from crawlproj.utils.errors import InputError
from crawlproj.utils.text import short_hash

_TIMEOUTS_FOR_EACH_MESSAGE = 3
_MAIL_TIMEOUT = 30
# Many web frameworks refuse a body of over 100 kB.
_WEBHOOK_BYTES = 80_000
_MAIL_BYTES = 500_000


@dataclass(frozen=True)
class Sender:
    """The antenna, as its messages present it."""

    title: str
    language: str
    zone: ZoneInfo
    user_agent: str = "crawlproj"
    timeout: float = 10
    mail_server: MailServer = MailServer()  # noqa: RUF009
    mail_from: str = ""


def sender_of(options: AntennaOptions, settings: Any) -> Sender:
    return Sender(
        options.title,
        options.language,
        options.timezone,
        settings["USER_AGENT"],
        settings.getfloat("DOWNLOAD_TIMEOUT"),
        mail_server(settings),
        settings["MAIL_FROM"],
    )


class Destination(ABC):
    """A receiver with its own backlog. Neither `name` nor `channel` holds a secret."""

    def __init__(self, sender: Sender, name: str, channel: str) -> None:
        self.sender, self.name, self.channel = sender, name, channel
        self.timeout = sender.timeout

    @abstractmethod
    def fits(self, notices: Sequence[Notice]) -> bool:
        """Whether they may go in one message."""

    @abstractmethod
    def _send(self, notices: Sequence[Notice]) -> dict[str, str]: ...

    def send(self, notices: Sequence[Notice]) -> dict[str, str]:
        """Returns the mail recipients that were refused while others were not, with the reasons.

        A socket's time-out does not stop a server that answers byte by byte, so a thread sends.
        """
        result: Future[dict[str, str]] = Future()

        def work() -> None:
            try:
                result.set_result(self._send(notices))
            except DeliveryError as error:
                result.set_exception(error)
            except Exception as error:  # a service's plugin may raise anything, and quote its URL
                result.set_exception(DeliveryError(f"{self.name}: {type(error).__name__}"))

        threading.Thread(target=work, name=THREAD_NAME, daemon=True).start()
        try:
            return result.result(self.timeout * _TIMEOUTS_FOR_EACH_MESSAGE)
        except TimeoutError:
            raise DeliveryError(f"{self.name}: timed out") from None


class WebhookDestination(Destination):
    def __init__(self, sender: Sender, url: str) -> None:
        # There is only one, so its backlog follows a corrected URL.
        super().__init__(sender, "webhook", "webhook")
        self._url = url

    def fits(self, notices: Sequence[Notice]) -> bool:
        return _within(notices, _WEBHOOK_BYTES)

    def _send(self, notices: Sequence[Notice]) -> dict[str, str]:
        sender = self.sender
        send_webhook(
            self._url,
            notices,
            title=sender.title,
            user_agent=sender.user_agent,
            timeout=self.timeout,
            language=sender.language,
        )
        return {}


class MailDestination(Destination):
    def __init__(self, sender: Sender, recipients: Sequence[str], channel: str = "mail") -> None:
        super().__init__(sender, "mail", channel)
        self._recipients, self.timeout = recipients, _MAIL_TIMEOUT

    def fits(self, notices: Sequence[Notice]) -> bool:
        return _within(notices, _MAIL_BYTES)

    def _send(self, notices: Sequence[Notice]) -> dict[str, str]:
        sender = self.sender
        text = mail_text(notices, title=sender.title, language=sender.language, zone=sender.zone)
        return send_to_each(
            sender.mail_server, sender.mail_from, self._recipients, *text, timeout=self.timeout
        )

    def for_each_recipient(self) -> list[Destination]:
        """A destination for each address, to retry the mail that was refused only for it."""
        return [
            MailDestination(self.sender, [address], recipient_channel(address))
            for address in dict.fromkeys(self._recipients)
        ]


class ServiceDestination(Destination):
    def __init__(self, sender: Sender, url: str, number: int) -> None:
        self._service = Service(url, number, sender.timeout)
        super().__init__(sender, self._service.name, f"notify:{short_hash(url)}")

    def fits(self, notices: Sequence[Notice]) -> bool:
        return self._service.fits(*self._text(notices))

    def _send(self, notices: Sequence[Notice]) -> dict[str, str]:
        self._service.send(*self._text(notices))
        return {}

    def _text(self, notices: Sequence[Notice]) -> tuple[str, str]:
        sender = self.sender
        return chat_text(notices, title=sender.title, language=sender.language, zone=sender.zone)


def destinations_of(
    sender: Sender, *, webhook: str = "", mail_to: Sequence[str] = (), notify: Sequence[str] = ()
) -> list[Destination]:
    """Raises InputError for an Apprise URL that cannot be used. It sends nothing."""
    found: list[Destination] = [WebhookDestination(sender, webhook)] if webhook else []
    if mail_to:
        found.append(MailDestination(sender, mail_to))
    for url in dict.fromkeys(notify):
        try:
            found.append(ServiceDestination(sender, url, notify.index(url) + 1))
        except ValueError as error:
            raise InputError(f"notify (ANTENNA_NOTIFY): {error}") from None
    return found


class TrialResult(NamedTuple):
    name: str
    # Empty if the message was taken.
    error: str


def send_test_message(destinations: Sequence[Destination]) -> list[TrialResult]:
    """It needs no state, and nothing is kept for later."""
    notice = {
        "state": "test",
        "name": "",
        "url": "",
        "title": "",
        "noticed": times.iso(times.now()),
    }
    results = []
    for destination in destinations:
        try:
            refused = destination.send([notice])
            error = "; ".join(f"mail to {address}: {why}" for address, why in refused.items())
        except DeliveryError as failure:
            error = str(failure)
        results.append(TrialResult(destination.name, error))
    return results


def recipient_channel(address: str) -> str:
    from email.utils import parseaddr

    return f"mail:{short_hash(parseaddr(address)[1].lower())}"


def _within(notices: Sequence[Notice], size: int) -> bool:
    """One notice is always tried whole, since the real limit is not known."""
    text = json.dumps(notices, ensure_ascii=False)
    return len(notices) == 1 or len(text.encode(errors="replace")) <= size

"""Sends one mail by SMTP."""

from collections.abc import Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from crawlproj.utils.text import printable, xml_safe

if TYPE_CHECKING:
    from email.message import EmailMessage


class DeliveryError(Exception):
    """A notice was not delivered. The message is one line and holds no secret."""


@dataclass(frozen=True)
class MailServer:
    """As Scrapy's MAIL_* settings: `tls` demands STARTTLS, and `ssl` is TLS from the start."""

    host: str = "localhost"
    port: int = 25
    user: str | None = None
    password: str | None = field(default=None, repr=False)
    tls: bool = False
    ssl: bool = False


def send_mail(
    server: MailServer,
    sender: str,
    recipients: Sequence[str],
    subject: str,
    body: str,
    attachment: tuple[str, bytes] | None = None,
    *,
    timeout: float = 30,
) -> list[str]:
    """Returns the recipients that were refused while others were accepted.

    That is no failure, since sending again would repeat the mail for the others.
    """
    from email.errors import MessageError

    try:
        return _deliver(server, _message(sender, recipients, subject, body, attachment), timeout)
    except (OSError, ValueError, MessageError) as error:
        cause = _cause(error)
        if server.password:
            cause = cause.replace(server.password, "***")
        raise DeliveryError(printable(f"mail by {server.host}:{server.port}: {cause}")) from None


def _message(
    sender: str,
    recipients: Sequence[str],
    subject: str,
    body: str,
    attachment: tuple[str, bytes] | None,
) -> "EmailMessage":
    from email.message import EmailMessage
    from email.policy import SMTP
    from email.utils import formatdate, make_msgid, parseaddr

    for address in (sender, *recipients):
        if not address.isprintable() or not all(parseaddr(address)[1].split("@")):
            raise ValueError(f"{address!r} is not a mail address")
    message = EmailMessage(SMTP.clone(cte_type="7bit"))
    message["From"] = sender
    message["To"] = ", ".join(recipients)
    message["Subject"] = _header_text(subject)
    message["Date"] = formatdate(usegmt=True)
    message["Message-ID"] = make_msgid(domain=parseaddr(sender)[1].rpartition("@")[2])
    message["Auto-Submitted"] = "auto-generated"
    message.set_content(xml_safe(body))
    if attachment:
        name, data = attachment
        message.add_attachment(data, "application", "octet-stream", filename=_header_text(name))
    return message


def _header_text(text: str) -> str:
    # The email package decodes RFC 2047 words in a value, and one could hide a line break.
    return printable(" ".join(text.split())).replace("=?", "= ?")


def _deliver(server: MailServer, message: "EmailMessage", timeout: float) -> list[str]:
    import smtplib
    import ssl

    context = ssl.create_default_context()
    with closing(
        smtplib.SMTP_SSL(server.host, server.port, timeout=timeout, context=context)
        if server.ssl
        else smtplib.SMTP(server.host, server.port, timeout=timeout)
    ) as smtp:
        smtp.ehlo_or_helo_if_needed()
        # Like Scrapy, use STARTTLS for a password even when it was not demanded.
        if not server.ssl and (server.tls or (server.user and smtp.has_extn("starttls"))):
            smtp.starttls(context=context)
        if server.user:
            smtp.login(server.user, server.password or "")
        refused = smtp.send_message(message)
        # The server has accepted the mail, so a failed QUIT does not matter.
        with suppress(OSError):
            smtp.quit()
    return list(refused)


def _cause(error: Exception) -> str:
    import smtplib

    if isinstance(error, smtplib.SMTPAuthenticationError):
        return f"the user name or password was refused ({error.smtp_code})"
    if isinstance(error, smtplib.SMTPRecipientsRefused):
        return f"every recipient was refused ({', '.join(error.recipients)})"
    if isinstance(error, smtplib.SMTPResponseException):
        reply = error.smtp_error
        text = reply.decode(errors="replace") if isinstance(reply, bytes) else reply
        return f"{error.smtp_code} {' '.join(text.split())}"
    if isinstance(error, UnicodeError):
        return "the host, user name or password has characters that SMTP cannot carry"
    return getattr(error, "strerror", None) or str(error) or type(error).__name__

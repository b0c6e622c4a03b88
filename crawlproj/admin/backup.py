"""Mails each saved configuration to its keeper, as WDB does."""

from collections.abc import Sequence
from pathlib import Path

from crawlproj.antenna.notify.mail import MailServer, send_mail


def mail_configuration(
    path: Path, content: bytes, to: str | Sequence[str], server: MailServer, sender: str = ""
) -> list[str]:
    """Returns the recipients that were refused. If none gets it, that is a DeliveryError."""
    addresses = to.split(",") if isinstance(to, str) else to
    recipients = [address.strip() for address in addresses if address.strip()]
    return send_mail(
        server,
        sender or next(iter(recipients), ""),
        recipients,
        f"Saved configuration: {path.name}",
        f"{path.name} was saved on the admin page. A copy is attached.\n"
        f"管理ページで {path.name} が保存されました。控えを添付します。\n",
        (path.name, content),
    )

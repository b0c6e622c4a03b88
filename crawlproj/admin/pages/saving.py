"""What follows every save."""

from flask import flash, redirect, url_for
from werkzeug.wrappers import Response

from crawlproj.admin.backup import mail_configuration
from crawlproj.admin.editing import Problem, Saved
from crawlproj.admin.pages.antenna import Antenna, row_ids
from crawlproj.admin.pages.context import context
from crawlproj.admin.pages.language import say
from crawlproj.admin.pages.listing import PAGE_SIZE
from crawlproj.antenna.notify.mail import DeliveryError

# Messages travel in a cookie, which holds 4 KB.
_LONGEST_MESSAGE = 200


def announce(antenna: Antenna, saved: Saved, message: str, near: int = 0) -> Response:
    """Mails the copy, and leads to the list's page with the saved entry, or else with `near`."""
    _tell(message, "good")
    _mail(antenna, saved.content)
    index = near if saved.index is None else saved.index
    return redirect(
        url_for(
            "listing.entries",
            antenna_id=antenna.id,
            page=index // PAGE_SIZE + 1 if index >= PAGE_SIZE else None,
            saved=None if saved.index is None else list(row_ids(saved.snapshot))[index],
        ),
        303,
    )


def worded(problem: Problem) -> str:
    message = say(f"problem.{problem.code}", problem.detail)
    return message.removesuffix(" ()").removesuffix("（）")


def _mail(antenna: Antenna, content: bytes) -> None:
    settings = context().settings
    if not settings.mail_to:
        return
    sender = antenna.settings.get("MAIL_FROM", "")
    try:
        refused = mail_configuration(
            antenna.file.path, content, settings.mail_to, settings.mail_server, sender
        )
    except DeliveryError as error:
        _tell(say("mail_failed", error), "warning")
        return
    if refused:
        _tell(say("mail_refused", ", ".join(refused)), "warning")
    else:
        _tell(say("mailed"), "good")


def _tell(message: str, tone: str) -> None:
    flash(message if len(message) < _LONGEST_MESSAGE else f"{message[:_LONGEST_MESSAGE]}…", tone)

"""Reads Scrapy's MAIL_* settings."""

from typing import Any

from crawlproj.antenna.notify.mail import MailServer


def mail_server(settings: Any) -> MailServer:
    return MailServer(
        settings["MAIL_HOST"],
        settings.getint("MAIL_PORT"),
        settings["MAIL_USER"],
        settings["MAIL_PASS"],
        settings.getbool("MAIL_TLS"),
        settings.getbool("MAIL_SSL"),
    )

from dataclasses import dataclass

from crawlproj.options import Options, option, values


@dataclass(frozen=True)
class AdminOptions(Options):
    prefix = "ADMIN"

    configs: tuple[str, ...] = option(
        values.list_of(values.text), (), "The configuration files, if the command names none."
    )
    host: str = option(values.text, "127.0.0.1", "The address to listen on (`--host`).")
    port: int = option(
        values.whole_number(0, 65535), 8470, "The port (`--port`). 0 takes a free one."
    )
    url: str = option(
        values.url,
        "",
        "The public address of the admin page, if it is behind a reverse proxy (`--url`).",
    )
    mail_to: tuple[str, ...] = option(
        values.list_of(values.mail_address),
        (),
        "Addresses that get a copy of the configuration after each save (`--mail-to`). The "
        "`MAIL_*` settings name the server.",
    )

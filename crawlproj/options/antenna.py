import re
from dataclasses import dataclass
from datetime import timedelta
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo

from crawlproj.options import Options, option, values
from crawlproj.options.render import mode
from crawlproj.utils.times import parse_interval


def _line_format(value: Any) -> str:
    """WDB's template was a Perl string, so a pasted one may spell its line break as \\n."""
    return str(value).replace("\\n", "\n").replace('\\"', '"').removesuffix("\n") + "\n"


def _address(value: Any) -> str:
    """A bare word is usually a typo. The error does not quote it, since it may be a secret."""
    url = values.url(value)
    host = urlsplit(url).netloc.rpartition("@")[2]
    if "://" not in str(value) and "." not in host and ":" not in host:
        raise ValueError("not a URL; write it in full, as in https://example.com/path")
    return url


def _services(value: Any) -> tuple[str, ...]:
    """Apprise's own command also takes commas between URLs, so people write them."""
    text = " ".join(map(str, value)) if isinstance(value, list | tuple) else str(value)
    return tuple(filter(None, re.split(r",?\s+|,(?=\w+://)", text)))


def _interval(value: Any) -> timedelta | None:
    return parse_interval(str(value))


@dataclass(frozen=True)
class AntennaOptions(Options):
    prefix = "ANTENNA"

    config: Path | None = option(
        values.path,
        None,
        "The file that names the pages: a list of URLs, a CSV table, a `.wdb` file, OPML or "
        "urlwatch's `urls.yaml`.",
    )
    output_dir: Path = option(
        values.path, Path("antenna"), "The folder that gets the published files."
    )
    state: Path | None = option(
        values.path,
        None,
        "The SQLite file that remembers the pages between runs. By default each configuration has "
        "one in the user's state directory.",
    )
    url: str = option(
        _address, "", "The address at which you publish the output folder. Other antennas need it."
    )
    title: str = option(
        values.text, "Antenna", "The antenna's name, as its page and its notices show it."
    )
    language: str = option(
        values.one_of("en", "ja"), "en", "The language of the page and the notices: `en` or `ja`."
    )
    timezone: ZoneInfo = option(
        values.zone,
        ZoneInfo("Asia/Tokyo"),
        "The zone in which times are shown, and in which a time that names no zone is read.",
    )
    webhook: str = option(_address, "", "A URL to which each run's changes are posted as JSON.")
    mail_to: tuple[str, ...] = option(
        values.list_of(values.mail_address),
        (),
        "Addresses to which each run's changes are mailed. The `MAIL_*` settings name the server.",
    )
    hina_encoding: str = option(
        values.one_of("euc-jp", "utf-8"), "euc-jp", "The encoding of hina.di: `euc-jp` or `utf-8`."
    )
    line_format: str = option(
        _line_format,
        "",
        "Classic page (in WDB's style): the template for each watched page's line.",
    )
    head: Path | None = option(
        values.path, None, "Classic page: a file of HTML that goes before the lines."
    )
    tail: Path | None = option(
        values.path, None, "Classic page: a file of HTML that goes after the lines."
    )
    sort: bool = option(
        values.flag,
        True,
        "Classic page: put the newest first. `false` keeps the configuration's order.",
    )
    asahina_query: bool = option(
        values.flag, True, "Classic page: `%h` adds the page's time to its URL, as `?MMDDhhmm`."
    )
    ok_mark: str = option(str, ":", "Classic page: what `%E` shows when there is no error.")
    render: str = mode()
    reverts: bool = option(
        values.flag,
        True,
        "Whether a return to an earlier version is a change. A page's `REVERTS` key overrides it.",
    )
    notify: tuple[str, ...] = option(
        _services,
        (),
        "Apprise URLs of the chat and push services to notify, separated by blanks.",
    )
    every: timedelta | None = option(
        _interval,
        None,
        "How long to wait before a page is checked again, as in `30m`, `6h` or `1d`. By default "
        "every run checks it. A page's `EVERY` key overrides it.",
    )
    check_all: bool = option(
        values.flag, False, "Check every page, even one whose interval has not yet passed."
    )

    @property
    def wants_classic_page(self) -> bool:
        given = self.line_format or self.head or self.tail or self.ok_mark != ":"
        return bool(given) or not (self.sort and self.asahina_query)

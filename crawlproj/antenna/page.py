"""The antenna's index.html."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo

from crawlproj.errors import InputError
from crawlproj.web.urls import is_http

_OUR_MARK = b'<meta name="generator" content="crawlproj antenna">'


def check_folder(folder: Path) -> None:
    index = folder / "index.html"
    if (
        index.is_file()
        and _OUR_MARK not in index.read_bytes()
        and not (folder / "hina.di").exists()
    ):
        raise InputError(f"{index} was not written by an antenna; choose another output_dir")


def render_page(
    checks: Sequence[Mapping[str, Any]], title: str, zone: ZoneInfo, now: datetime
) -> bytes:
    from jinja2 import Environment, PackageLoader

    environment = Environment(loader=PackageLoader("crawlproj.antenna"), autoescape=True)
    environment.filters["local"] = lambda iso: (
        f"{datetime.fromisoformat(iso).astimezone(zone):%Y/%m/%d %H:%M}"
    )
    environment.tests["http"] = is_http
    newest_first = sorted(checks, key=lambda check: check["last_modified"] or "", reverse=True)
    page = environment.get_template("index.html")
    return page.render(checks=newest_first, title=title, now=now.isoformat(), zone=zone).encode()

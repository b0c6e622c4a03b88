from dataclasses import dataclass
from pathlib import Path
from zoneinfo import ZoneInfo

from crawlproj.options import Options, option, values


@dataclass(frozen=True)
class AntennaOptions(Options):
    prefix = "ANTENNA"

    config: Path | None = option(values.path, None, "WDB's config.wdb: the pages to watch.")
    output_dir: Path = option(
        values.path, Path("antenna"), "The folder that gets the published files."
    )
    url: str = option(values.url, "", "Where this antenna is published.")
    title: str = option(values.text, "Antenna", "Its name.")
    timezone: ZoneInfo = option(
        values.zone, ZoneInfo("Asia/Tokyo"), "For times with no zone, and for display."
    )

"""Replays the three runs that WDB 2.07 made, with the real command and a frozen clock."""

import json
import re
import sys
from datetime import datetime
from email.utils import format_datetime
from gzip import compress, decompress
from pathlib import Path

from crawlproj.antenna.formats.hinadi import read_hinadi
from tests.support.server import Answer

WDB = Path(__file__).with_name("wdb-output")
TEMPLATE = "s=%s|h=%h|t=%t|n=%n|l=%l|m=%m|g=%g|c=%c|C=%C|H=%H|E=%E"
# Only what hangs gets one, or a busy machine would time sound pages out too.
SHORT_TIMEOUT = """
from scrapy.downloadermiddlewares.downloadtimeout import DownloadTimeoutMiddleware

def process_request(self, request):
    request.meta["download_timeout"] = 0.5 if request.url.endswith({hanging!r}) else 60

DownloadTimeoutMiddleware.process_request = process_request
"""
FROZEN = """import datetime, sys
from crawlproj import cli
from crawlproj.utils import times
now = datetime.datetime.fromisoformat(sys.argv.pop())
times.now = lambda: now
cli.main()"""

# Where WDB is at fault, or the product has a rule of its own: the values that we show instead.
MOVED = {"l": "2024/03/09 21:34", "m": "H", "E": ":", "h": ..., "s": ...}
RELAYED = {"m": '<a href="/remote/a/">a</a>', "s": ...}
ALWAYS = {
    "moved": MOVED,
    "query": {"h": "/view?id=a&amp;02281002"},
    "err-d": {"E": ":", "m": ..., "s": ...},
    "only-remote": RELAYED,
}
MIDNIGHT = {"l": "2024/03/09 00:00", "h": ..., "s": ...}
DIFFERENCES = [
    ALWAYS | {"date-only": MIDNIGHT, "fresh": RELAYED},
    ALWAYS | {"date-only": MIDNIGHT, "fresh": RELAYED},
    ALWAYS | {"via-txt": {"l": "2024/03/10 05:00", "m": "H", "h": ..., "s": ...}},
]


def placeholders(text, origin):
    lines = [line.replace(origin, "") for line in text.splitlines() if line.startswith("s=")]
    pages = [dict(part.split("=", 1) for part in line.split("|")) for line in lines]
    return {re.search(r"codename (\S+)", page["c"])[1]: page | {"g": None} for page in pages}


def test_the_three_runs(serve, crawl, closed_port):
    server = serve({})
    dead = f"127.0.0.1:{closed_port}"

    def moved(data):
        return data.replace(b"http://127.0.0.1:18100", server.origin.encode()).replace(
            b"127.0.0.1:18199", dead.encode()
        )

    def answer(response, now):
        body = (WDB / response["body"]).read_bytes() if "body" in response else b""
        body = compress(moved(decompress(body))) if body.startswith(b"\x1f\x8b") else moved(body)
        given = {
            name: moved(value.encode()).decode()
            for name, value in response.get("headers", {}).items()
        }
        headers = {"Date": format_datetime(now), "Server": "Fixture/1.0", **given}
        return Answer(
            body, response.get("status", 200), headers, delay=60 if response.get("hang") else 0
        )

    (crawl.folder / "config.wdb").write_bytes(moved((WDB / "config.wdb").read_bytes()))
    changed = []
    for number, differences in enumerate(DIFFERENCES, 1):
        folder = WDB / f"run{number}"
        recorded = json.loads((folder / "server.json").read_bytes())
        now = datetime.fromisoformat(recorded["now"])
        server.routes = {
            path: answer(response, now) for path, response in recorded["responses"].items()
        }
        server.seen.clear()
        hanging = tuple(path for path, each in recorded["responses"].items() if each.get("hang"))
        script = SHORT_TIMEOUT.format(hanging=hanging) + FROZEN
        command = [sys.executable, "-c", script, "crawl", "antenna", "-O", crawl.feed]
        for argument in ("config=config.wdb", f"line_format={TEMPLATE}", "sort=false"):
            command += ["-a", argument]
        for setting in (
            "DOWNLOAD_DELAY=0",
            "AUTOTHROTTLE_ENABLED=False",
            "RETRY_TIMES=0",
        ):
            command += ["-s", setting]
        run = crawl.wait(crawl.popen([*command, recorded["now"]]))
        changed.append({item["name"] for item in run.items if item["changed"]})

        theirs = placeholders(
            moved((folder / "placeholders.txt").read_bytes()).decode("euc_jp"), server.origin
        )
        ours = placeholders((crawl.folder / "antenna/index.html").read_text("utf-8"), server.origin)
        for name, values in differences.items():
            theirs[name] |= {
                key: ours[name][key] if value is ... else value for key, value in values.items()
            }
        assert list(ours.items()) == list(theirs.items())

        def facts(path, names=tuple(ours)):
            entries = read_hinadi(moved(path.read_bytes()))
            return {
                name: (
                    entry.url,
                    entry.last_modified,
                    entry.image_width,
                    entry.wdb_title,
                    entry.method.split("/")[-1],
                )
                for name, entry in zip(names, entries, strict=True)
                if name not in ("moved", "err-d", "via-txt")
            }

        assert facts(crawl.folder / "antenna/hina.di") == facts(folder / "hina.di")
        assert ("/fresh.html" in server.paths) is (number == 3)
        assert ("/robots.txt" in [seen.path for seen in server.seen]) is (number == 1)
    assert changed == [set(), {"sjis"}, {"date-only", "fresh", "via-txt"}]

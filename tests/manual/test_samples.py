"""The samples that the runner cannot check: it receives no notice, and compares no times."""

import json
import re
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

from crawlproj.antenna.checking.keys import search_key
from crawlproj.antenna.notify.notices import chat_text
from tests.manual.blocks import read_blocks
from tests.manual.runner import PROJECT

JAPAN = ZoneInfo("Asia/Tokyo")


def test_the_chat_message_is_that_of_the_webhooks_change():
    blocks = list(read_blocks((PROJECT / "docs/notices.md").read_text("utf-8")))
    shown, posted = (next(x.text for x in blocks if x.kind == kind) for kind in ("text", "json"))
    title, body = chat_text(
        json.loads(posted)["changes"], title="Antenna", language="en", zone=JAPAN
    )
    assert shown == f"{title}\n{body}\n"


def test_each_key_reads_the_time_that_the_table_shows():
    page = (PROJECT / "docs/watchlist.md").read_text("utf-8")
    rows = re.findall(r"^\| `(.+)` \| `(.+)` \| (\d.+) \|$", page, re.MULTILINE)
    assert rows
    for line, key, shown in rows:
        found = search_key(key, [], f"<p>{line}</p>", datetime.now(UTC), JAPAN).time
        time = found.instant.astimezone(JAPAN)
        assert shown == f"{time.day} {time:%B %Y}" + ("" if found.date_only else f", {time:%H:%M}")

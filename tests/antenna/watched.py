"""One target over many runs, checked in this process with a real state file."""

from contextlib import closing
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime
from itertools import cycle
from zoneinfo import ZoneInfo

from crawlproj.antenna.checking.baseline import Baseline
from crawlproj.antenna.checking.check import Record
from crawlproj.antenna.checking.watch import Watch
from crawlproj.antenna.config.model import Target
from crawlproj.antenna.store import AntennaStore, keys_of
from crawlproj.documents.document import Document
from crawlproj.web.fault import Fault

URL = "http://a.test/"
START = datetime(2024, 3, 10, 3, tzinfo=UTC)
TEXT = (
    "<p>The town library will stay open two hours longer from next April, closing at nine.</p>"
    "<p>Forty desks with power sockets are being added to the reading room upstairs.</p>"
)


def framed(own, *, text=TEXT, footer="Greenford town hall"):
    return (
        "<title>Library</title><header><nav><a href='/'>Home</a> <a href=n>News</a></nav></header>"
        f"<main>{text}{own}</main><footer><p>{footer}</p></footer>"
    )


def answer(body="", status=200, **headers):
    given = {name.replace("_", "-"): [value] for name, value in headers.items()}
    data = body if isinstance(body, bytes) else body.encode()
    return Document(URL, status, {"content-type": ["text/html; charset=utf-8"], **given}, data)


class Runs:
    def __init__(self, folder, **target):
        self.path, self.now = folder / "state.db", START
        self.target = Target("page", URL, **{"method": "GET", **target})

    def edit(self, **target):
        self.target = replace(self.target, **target)

    def check(self, *answers, frames=None, skew=timedelta(0), reverts=True):
        """The page gives these answers in turn. `skew` is the error of our clock."""
        self.now += timedelta(hours=1)
        now, (key,), turns = self.now + skew, keys_of([self.target]), cycle(answers)
        self.requests = []
        with closing(AntennaStore(self.path)) as store:
            store.follow_edits({key: self.target})
            state = store.load(key) or (Record(), Baseline())
            given = {"stored": lambda: store.copy(key), "reverts": reverts}
            watch = Watch(self.target, *state, None, now, ZoneInfo("UTC"), **given)
            while watch.method:
                self.requests.append((watch.url, watch.conditions()))
                reply = next(turns) if watch.url == URL else frames[watch.url.removeprefix(URL)]
                if isinstance(reply, Fault):
                    watch.failed(reply, now)
                else:
                    watch.answered(self._served(reply, watch), now)
            store.keep_watch(key, watch)
            store.commit({}, now, {key})
            return store.last_check(key, self.target)

    def changes(self, *pages):
        return [self.check(page).changed for page in pages]

    def _served(self, reply, watch):
        reply = reply if isinstance(reply, Document) else answer(reply)
        headers = {"date": [format_datetime(self.now)], **reply.headers}
        is_same = watch.conditions().get("If-None-Match") == reply.header("etag").encode()
        body = b"" if is_same or watch.method == "HEAD" else reply.body
        return Document(watch.url, 304 if is_same else reply.status, headers, body)

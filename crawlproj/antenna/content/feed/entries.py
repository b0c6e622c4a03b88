"""Turns a feed's entries into what is compared."""

import re
from datetime import datetime
from zoneinfo import ZoneInfo

from crawlproj.antenna.content.feed.entry_keys import entry_keys, host_of
from crawlproj.antenna.content.feed.parsing import Feed, FeedEntry
from crawlproj.antenna.content.ignoring import without_ignored
from crawlproj.antenna.content.model import Content, Reason, SetAside
from crawlproj.antenna.dates.finding import find_time

_LONGEST_DATE = 80
_MOST_DATED_ENTRIES = 2000
_ADVERTISING_LABEL = re.compile(r"(?:PR|AD|広告)\s?[:：]|[\[【](?:PR|AD|広告)[\]】]")


def feed_content(feed: Feed, now: datetime, zone: ZoneInfo, ignore: str) -> Content:
    own_hosts = _own_hosts(feed)
    kept, set_aside = [], []
    for entry, rest in zip(feed.entries, _without_ignored(feed.entries, ignore), strict=True):
        if _is_advertising(entry, own_hosts):
            set_aside.append(SetAside(entry.title, Reason.ADVERTISING))
        elif rest.title:
            kept.append(rest)
        elif entry.title:
            set_aside.append(SetAside(entry.title, Reason.IGNORE))
    keys = entry_keys(kept, feed.link)
    dates = [entry.time[:_LONGEST_DATE] for entry in kept[:_MOST_DATED_ENTRIES] if entry.time]
    times = filter(None, (find_time(date, now, zone) for date in dates))
    return Content(
        "feed",
        [entry.title for entry in kept],
        [each[0] for each in keys],
        title=feed.title,
        author=feed.author,
        stated_time=max(times, key=lambda found: found.instant, default=None),
        places=[f"entry {each[0]}" for each in keys],
        set_aside=set_aside,
        summaries=[entry.summary for entry in kept],
        aliases=[each[1:] for each in keys],
    )


def _without_ignored(entries: list[FeedEntry], ignore: str) -> list[FeedEntry]:
    if not ignore:
        return entries
    texts = [text for each in entries for text in (each.title, each.id, each.link, each.summary)]
    rest = iter(without_ignored(texts, ignore))
    return [
        entry._replace(title=title, id=id_ or title, link=link, summary=summary)
        for entry, title, id_, link, summary in zip(entries, rest, rest, rest, rest, strict=True)
    ]


def _own_hosts(feed: Feed) -> set[str]:
    links = (entry.link for entry in feed.entries if not _ADVERTISING_LABEL.match(entry.title))
    return set(map(host_of, [feed.link, *links])) - {""}


def _is_advertising(entry: FeedEntry, own_hosts: set[str]) -> bool:
    """Blog hosts slip these in. The label alone proves nothing: "PR:" is also a pull request."""
    if not _ADVERTISING_LABEL.match(entry.title) or not (host := host_of(entry.link)):
        return False
    return bool(own_hosts) and not any(
        f".{host}".endswith(f".{own}") or own.endswith(f".{host}") for own in own_hosts
    )

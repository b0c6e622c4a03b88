"""The keys by which a feed's entry is recognized in a later check.

Ids are no evidence on their own: some feeds make new ones at each build, and others give one id to
every entry. So each key holds the title, and the date if there is one.
"""

import re
from collections import Counter
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime

from crawlproj.antenna.content.feed.parsing import FeedEntry
from crawlproj.antenna.content.model import key_of

_ORIGIN = re.compile(r"(?:https?:)?//(?:www\.)?([^/?#]*)", re.I)
_TRACKING = re.compile(
    r"(?:utm_\w+|\w{1,2}cl(?:k)?id|mc_[ce]id|_g[al]|(?:pk|mtm|at|ns)_(?:campaign|medium|source)"
    r"|phpsessid|jsessionid|ref|rss|(?:from|source|src)(?==(?:rss|feed|atom)))(?:=|$)",
    re.I,
)


def entry_keys(entries: list[FeedEntry], site: str) -> list[tuple[str, ...]]:
    """For each entry its key, and then its aliases."""
    links = [_address(entry.link) for entry in entries]
    dates = [_instant(entry.published or entry.time) for entry in entries]
    titles = [entry.title for entry in entries]
    alike = Counter(zip(titles, links, dates, strict=True))
    wholly_alike = Counter(zip(titles, links, dates, (e.summary for e in entries), strict=True))
    link_uses, id_uses = Counter(links), Counter(entry.id for entry in entries)
    is_list, home = len(entries) > 1, _address(site)
    # Some feeds stamp every entry with the time of the build.
    is_stamped = is_list and len(set(dates)) == 1 and bool(dates[0])
    found = []
    for entry, link, date in zip(entries, links, dates, strict=True):
        title, id_, summary = entry.title, _address(entry.id), entry.summary
        has_own_page = link_uses[link] == 1 and link not in ("", home)
        keys = [_key("whole", title, link, date, summary, id_)]
        if wholly_alike[title, link, date, summary] == 1 and (date or has_own_page):
            keys.append(_key("text", title, link, date, summary))
        if alike[title, link, date] == 1 and (date or (has_own_page and is_list)):
            keys.append(_key("link", title, link, date))
        # The key that is least likely to change comes first.
        keys.reverse()
        if date and id_uses[entry.id] == 1 and entry.id != title:
            keys.append(_key("id", title, id_, date))
        if is_stamped and has_own_page and summary:
            keys.append(_key("undated", title, link, summary))
        # Version 0.1 used the id alone as the key, which hides an entry that reuses an id. So its
        # states are matched by title, and by id only where 0.1 stored a different title.
        is_retitled = "<" in title or title == entry.link != entry.id
        if is_retitled and is_list and len(id_uses) == len(entries):
            keys.append(key_of(entry.id))
        found.append(tuple(keys))
    return found


def host_of(url: str) -> str:
    origin = _ORIGIN.match(url)
    return origin[1].lower() if origin else ""


def _key(*parts: str) -> str:
    return key_of("\n".join(parts))


def _address(url: str) -> str:
    """The URL without its origin and tracking parameters, which may change."""
    origin = _ORIGIN.match(url)
    rest, _, fragment = url[origin.end() if origin else 0 :].partition("#")
    path, _, query = rest.partition("?")
    kept = "&".join(each for each in query.split("&") if each and not _TRACKING.match(each))
    fragment = "" if _TRACKING.match(fragment) else fragment
    return f"{path.rstrip('/')}?{kept}#{fragment}" if url else ""


def _instant(written: str) -> str:
    """The same for any spelling of one time."""
    for parse in (datetime.fromisoformat, parsedate_to_datetime):
        try:
            time = parse(written)
            return (time.astimezone(UTC) if time.tzinfo else time).isoformat()
        except (ValueError, OverflowError):
            continue
    return written

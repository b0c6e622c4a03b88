"""An item as the report reads it. A pipeline's edit wins over what the spider found."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from crawlproj.sitemap.findings.categories import Category, classify
from crawlproj.sitemap.output.urlset import is_listed
from crawlproj.sitemap.walk.answer import Cause, Verdict
from crawlproj.sitemap.walk.resource import FIRST_REFERRERS
from crawlproj.utils.errors import RunError


class ReportRow(NamedTuple):
    url: str
    category: Category
    listed: bool
    # None unless it is a page of the site that a visitor gets.
    page_depth: int | None
    cause: Cause | None
    reason: str
    # Shown even where the heading makes the reason needless: a hint, or a pipeline's own reason.
    note: str
    has_hint: bool
    referrers: Sequence[str]
    # Each missing fragment, with the pages that are known to link to it.
    fragments: Sequence[tuple[str, Sequence[str]]]
    path: str
    exposed: str | None
    folder: str
    size: int


def record_of(item: Mapping[str, Any]) -> ReportRow:
    get, verdict, listed = item.get, _verdict(item), is_listed(item)
    cause = Cause(item["cause"]) if get("cause") and verdict == get("found_verdict") else None
    external, reason, hint = bool(get("external")), get("reason"), get("hint")
    is_page = verdict is Verdict.OK and not external and (listed or get("is_page"))
    referrers, all_referrers = get("referrers") or [], get("all_referrers") or []
    is_edited = referrers != all_referrers[:FIRST_REFERRERS]
    asking = get("fragment_referrers") or {}
    fragments = get("missing_fragments") or ()
    return ReportRow(
        url=item["url"],
        category=classify(
            verdict, cause, listed=listed, unread=bool(get("unread")), external=external
        ),
        listed=listed,
        page_depth=get("depth") if is_page else None,
        cause=cause,
        reason=reason or "",
        note=(hint if reason == get("found_reason") else reason) or "",
        has_hint=bool(hint),
        referrers=list(referrers) if is_edited else all_referrers,
        fragments=tuple((name, [asking[name]] if name in asking else []) for name in fragments),
        path=get("path") or "",
        exposed=get("exposed"),
        folder=get("folder") or "",
        size=get("size") or 0,
    )


def _verdict(item: Mapping[str, Any]) -> Verdict:
    try:
        return Verdict(item.get("verdict", "ok"))
    except ValueError:
        raise RunError(
            f"the item for {item['url']} has the verdict {item['verdict']!r}, "
            f"which is none of {', '.join(Verdict)}"
        ) from None

"""Decides, once the walk is over, which resources the sitemap names."""

from crawlproj.options.sitemap import SitemapOptions
from crawlproj.sitemap.answer import Answer, Verdict
from crawlproj.sitemap.resource import Resource
from crawlproj.sitemap.walk import Walk
from crawlproj.web.fault import DISALLOWED
from crawlproj.web.robots import RobotRules

_LONGEST_LOC = 2047


def conclude(walk: Walk, options: SitemapOptions, robots: RobotRules) -> list[Resource]:
    """Every resource once, in the order of their URLs, each with an answer."""
    for resource in walk.resources.values():
        if destination := walk.resources.get(walk.frontier.destination(resource.url)):
            destination.wanted_fragments |= resource.wanted_fragments
    resources = _merge_twins(walk)
    for resource in resources.values():
        answer = resource.answer or Answer(Verdict.EXCLUDED, "deeper than the depth limit")
        resource.answer = answer
        if answer.verdict is Verdict.OK:
            why_not = _why_unlisted(resource.url, answer, walk, options, robots)
            resource.listed = why_not is None
            answer.reason = why_not or answer.reason
    return [resources[url] for url in sorted(resources)]


def _merge_twins(walk: Walk) -> dict[str, Resource]:
    """/d/, /d/index.html and /d/?from=x become one resource, under the name its canonical gives."""
    twins: dict[str, list[Resource]] = {}
    for url, resource in walk.resources.items():
        twins.setdefault(_shared_name(walk, resource) or url, []).append(resource)
    merged, names = {}, {}
    for plain, group in twins.items():
        answer = next((each.answer for each in group if each.answer), None)
        named = answer.canonical if answer else None
        url = named if named and any(named == each.url for each in group) else plain
        merged[url] = resource = Resource(url, answer=answer)
        for twin in group:
            resource.absorb(twin)
            names[twin.url] = url
    for resource in merged.values():
        renamed = dict.fromkeys(names.get(url, url) for url in resource.referrers)
        resource.referrers = [url for url in renamed if url != resource.url]
    return merged


def _shared_name(walk: Walk, resource: Resource) -> str | None:
    mine = resource.answer
    if mine is None or mine.verdict is not Verdict.OK:
        return None
    plain = walk.address.plain_form(resource.url)
    linked = walk.resources.get(plain)
    theirs = walk.probes.get(plain) or (linked and linked.answer)
    if not theirs or (theirs.verdict, theirs.path) != (mine.verdict, mine.path):
        return None
    # A live page may differ from one request to the next, so two links are evidence enough.
    both_linked = linked is not None and "?" not in resource.url
    same_body = theirs.digest == mine.digest and (mine.digest or mine.path)
    return plain if both_linked or same_body else None


def _why_unlisted(
    url: str, answer: Answer, walk: Walk, options: SitemapOptions, robots: RobotRules
) -> str | None:
    if not robots.allows(url):
        return DISALLOWED.message
    if answer.noindex:
        return "marked noindex"
    if "*" not in options.accept and answer.extension not in options.accept:
        return "extension not accepted"
    if answer.canonical and not _names_itself(url, answer.canonical, walk):
        return f"not canonical: {answer.canonical}"
    return "too long for a sitemap" if len(url) > _LONGEST_LOC else None


def _names_itself(url: str, canonical: str, walk: Walk) -> bool:
    target = walk.frontier.destination(walk.address.inside(canonical) or canonical)
    return target == url or ("?" not in target and walk.address.plain_form(target) == url)

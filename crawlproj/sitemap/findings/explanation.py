"""Why one path is or is not in the sitemap."""

import os
from collections.abc import Iterator

from crawlproj.sitemap.survey import Survey
from crawlproj.sitemap.walk.address import Address
from crawlproj.sitemap.walk.answer import Verdict
from crawlproj.sitemap.walk.resource import Resource
from crawlproj.utils.errors import InputError
from crawlproj.utils.text import counted
from crawlproj.web.urls import MalformedUrlError, is_http, normalize, resolve


def explain(survey: Survey, typed: str) -> Iterator[str]:
    url = _url_for(typed, survey)
    resource = survey.listing.find(url) or _same_file(survey, url)
    if resource is None:
        yield from _never_reached(survey, url)
        return
    answer = resource.answer
    if resource.listed:
        yield f"{resource.url} is listed."
    else:
        yield f"{resource.url} is not listed ({answer.verdict})."
    if resource.reason:
        yield f"Why: {resource.reason}"
    elif survey.disk:
        yield f"Access: {survey.disk.server.judge(resource.url).reason}"
    if answer.path:
        yield f"File: {answer.path}"
    if resource.depth is None:
        yield "No link leads here; it is in a folder that SITEMAP_EXPOSE names."
    else:
        yield f"Shortest way from a start page, {counted(resource.depth, 'link')}:"
        yield from (f"  {step}" for step in reversed(list(_way_back(survey, resource))))


def _way_back(survey: Survey, resource: Resource) -> Iterator[str]:
    yield resource.url
    while resource.parent:
        resource = survey.walk.resources[resource.parent]
        yield resource.url + (" (redirects)" if resource.answer.redirect else "")


def _never_reached(survey: Survey, url: str) -> Iterator[str]:
    yield f"{url} is not listed."
    answer = survey.disk.get(url) if survey.disk else None
    if answer and answer.verdict is Verdict.MISSING:
        yield f"Why: it does not exist ({answer.reason}), and nothing links to it."
        return
    limit = "" if survey.options.depth is None else " within the depth limit"
    yield f"Why: no link that was followed{limit} leads here."
    if answer and answer.verdict is Verdict.OK:
        yield f"It is unlinked, yet anyone can fetch it. File: {answer.path}"
    elif answer:
        yield f"With a link it would be {answer.verdict}: {answer.reason}"


def _same_file(survey: Survey, url: str) -> Resource | None:
    """A page that is known under another of its URLs."""
    path = survey.address.path_of(url)
    by_path = (each for each in survey.listing.resources if each.answer.path == path)
    return next(by_path, None) or survey.listing.find(survey.address.plain_form(url))


def _url_for(typed: str, survey: Survey) -> str:
    """From a URL, a path on the site, or the path of a file in the root as a shell completes it."""
    address, root = survey.address, survey.options.root
    if root and not os.path.lexists(root / typed.lstrip("/")):
        for folder in (root, root.absolute(), root.resolve()):
            typed = typed.removeprefix(f"{folder}/")
    try:
        url = normalize(resolve(typed, typed)) if is_http(typed) else _url_of_path(typed, address)
    except MalformedUrlError as error:
        raise InputError(f"{typed}: {error}") from None
    if (inside := address.inside(url)) is None:
        raise InputError(f"{typed} is not below {address.base}")
    return inside


def _url_of_path(path: str, address: Address) -> str:
    from_top = normalize(resolve(address.base, path)) if path.startswith("/") else ""
    if address.inside(from_top):
        return from_top
    return normalize(resolve(address.base, f"./{path.lstrip('/')}"))

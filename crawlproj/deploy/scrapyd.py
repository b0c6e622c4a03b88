"""A `schedule.json` for Scrapyd, whose own drops all but the first value of an argument."""

from http import HTTPStatus
from typing import Any

from scrapyd import webservice
from twisted.web.error import Error

from crawlproj.spiders.site import SiteSpider
from crawlproj.spiders.sitemap import SitemapSpider

_SEPARATORS = {each.name: each.repeatable_arguments for each in (SiteSpider, SitemapSpider)}


class Schedule(webservice.Schedule):  # type: ignore[misc]
    """Joins the values of a repeatable argument, and refuses to drop any other value."""

    def render_POST(self, txrequest: Any) -> Any:  # noqa: N802
        arguments: dict[bytes, list[bytes]] = txrequest.args
        separators = _SEPARATORS.get(arguments.get(b"spider", [b""])[0].decode(), {})
        for name, values in arguments.items():
            if separator := separators.get(name.decode()):
                arguments[name] = [separator.encode().join(filter(None, values))]
            elif name != b"setting" and len(set(values)) > 1:
                # Scrapyd gives its own refusals this status too.
                raise Error(HTTPStatus.OK, b"'%b' is given more than once" % name)
        return super().render_POST(txrequest)

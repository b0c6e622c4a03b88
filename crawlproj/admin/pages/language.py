"""The browser's language, unless the visitor has used the switch."""

from urllib.parse import quote, urlencode

from flask import Flask, Response, request, url_for

from crawlproj.admin.cookies import set_lasting_cookie
from crawlproj.admin.pages.words import WORDS
from crawlproj.antenna.publish.wording import LANGUAGES, Wording
from crawlproj.web.serving import accepted_language

_COOKIE = "crawlproj_language"


def install(app: Flask) -> None:
    app.after_request(_remember)
    app.jinja_env.tests["worded"] = WORDS.__contains__
    app.jinja_env.globals.update(say=say, language=language, wording=wording, switch=_switch)


def language() -> str:
    for wish in (request.args.get("lang"), request.cookies.get(_COOKIE)):
        if wish in LANGUAGES:
            return wish
    return accepted_language(request.headers.get("Accept-Language", ""), LANGUAGES)


def wording() -> Wording:
    return Wording(language())


def say(key: str, *values: object) -> str:
    return WORDS[key][LANGUAGES.index(language())].format(*values)


def _switch(other: str) -> str:
    rule = request.url_rule
    if rule is None or "GET" not in (rule.methods or ()):
        return url_for("listing.home", lang=other)
    query = urlencode({**request.args, "lang": other})
    return f"{quote(request.script_root + request.path)}?{query}"


def _remember(response: Response) -> Response:
    if (wish := request.args.get("lang")) in LANGUAGES:
        set_lasting_cookie(response, _COOKIE, wish)
    return response

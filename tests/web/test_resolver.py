import random

from crawlproj.web.resolver import Resolver
from crawlproj.web.urls import MalformedUrlError, is_http, normalize, resolve, split_fragment

BASES = """https://a.test/ http://a.test:80/d/p.html https://a.test/d/e/?q=/1 http://0x7f.1/d/
https://A.test/d/../e/p https://u:p@a.test/d/ ftp://a.test/d/ http://a/b/c""".split()
PIECES = [
    *"../ ./ .. / // a b.html d/ ? # #x %41 % ' ` | \\ : 茶 https: http://b.test".split(),
    " ",
]


def parsed(base, href):
    url, fragment = split_fragment(resolve(base, href))
    return normalize(url) if is_http(url) else "", fragment


def outcome(locate, *arguments):
    try:
        return locate(*arguments)
    except MalformedUrlError:
        return None


def test_the_shortcuts_agree_with_the_url_parser():
    chance = random.Random(1)
    for _ in range(10_000):
        base, href = chance.choice(BASES), "".join(chance.choices(PIECES, k=chance.randrange(5)))
        found = outcome(Resolver(base, "UTF-8").locate, href)
        assert found == outcome(parsed, base, href), (base, href)

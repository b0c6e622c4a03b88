import pytest

from crawlproj.web.robots import RobotRules, header_directives
from tests.support.server import Answer, page, redirect

SITE = {"/": page("home", "open", "closed"), "/open": page("open"), "/closed": page("closed")}
RULES = "User-agent: *\nDisallow: /closed\n"


def test_rules_are_obeyed_through_a_redirect_to_another_host(serve, crawl):
    other = serve({"/rules": RULES})
    server = serve({**SITE, "/robots.txt": redirect(other.url("/rules"))})
    assert "1 disallowed by robots.txt" in crawl("site", url=server.url()).stderr
    assert server.paths == ["/", "/open"]


@pytest.mark.parametrize(
    ("robots", "options"),
    [(Answer(RULES, 404), {}), (redirect("/robots.txt"), {}), (RULES, {"ROBOTSTXT_OBEY": False})],
)
def test_no_restrictions(serve, crawl, robots, options):
    server = serve({**SITE, "/robots.txt": robots})
    assert len(crawl("site", url=server.url(), **options).items) == 3


@pytest.mark.parametrize(
    "robots", [Answer(status=500), lambda seen: None, "User-agent: *\nDisallow: /"]
)
def test_nothing_is_crawled(serve, crawl, robots):
    server = serve({**SITE, "/robots.txt": robots})
    crawl("site", url=server.url(), RETRY_TIMES=0, expect=1)
    assert server.paths == []


@pytest.mark.parametrize(
    ("agent", "allowed"),
    [("crawlproj", False), ("CrawlProj/2.0", False), ("crawl", True), ("Googlebot", True)],
)
def test_a_group_is_chosen_by_the_whole_product_token(agent, allowed):
    body = f"# 巡回\rUser-agent: {agent}\rDisallow: /\r\rUser-agent: *\rAllow: /".encode("cp932")
    assert RobotRules(body, "crawlproj/1.0 (Scrapy 2.19)").allows("http://a.test/x") is allowed


@pytest.mark.parametrize(
    ("values", "directives"),
    [
        (["NoIndex, nofollow"], {"noindex", "nofollow"}),
        (["googlebot: noindex, nofollow", "crawlproj: nofollow"], {"nofollow"}),
        (["max-snippet: 20, none"], {"noindex", "nofollow"}),
        (["unavailable_after: Friday, 25 Jun 2100 15:00:00 GMT, noindex"], {"noindex"}),
    ],
)
def test_x_robots_tag(values, directives):
    assert header_directives(values) & {"noindex", "nofollow"} == directives

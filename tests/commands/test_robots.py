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


@pytest.mark.parametrize(
    ("user_agent", "groups", "chosen"),
    [
        ("Mozilla/5.0 (compatible; mybot/1.0)", "Mozilla compatible mybot *", "mybot"),
        ("Mozilla/5.0 (compatible; mybot/1.0)", "Mozilla compatible *", "*"),
        ("Mozilla/5.0 (Plan9) Vivaldi/6 (compatible; ab/1)", "Plan9 Vivaldi ab", "ab"),
        ("Mozilla/5.0 (X11; Linux) Chrome/120.0 Safari/537.36 ab/1", "Linux Safari ab", "ab"),
        ("ab/1 (Scrapy 2.19; +http://example.test/bot)", "Scrapy example ab", "ab"),
        ("ab/1 (Scrapy 2.19; +http://example.test/bot)", "* Scrapy bot", "Scrapy"),
        ("Mozilla/5.0 (X11; Linux) Gecko/2010 Firefox/120.0", "* Mozilla", "Mozilla"),
    ],
)
def test_the_token_that_names_the_bot_chooses_the_group(user_agent, groups, chosen):
    groups = groups.split()
    body = "".join(f"User-agent: {name}\nDisallow: /{at}\n" for at, name in enumerate(groups))
    rules = RobotRules(body.encode(), user_agent)
    obeyed = [name for at, name in enumerate(groups) if not rules.allows(f"http://a.test/{at}")]
    assert obeyed == [chosen]


@pytest.mark.parametrize(
    ("line", "is_one_group"),
    [
        *[(line, True) for line in ("", "# a", "Noindex: /a", "Sitemap: /a", "Crawl-delay: 1")],
        *[(line, True) for line in ("Allowed-by: us", "plain words")],
        *[(line, False) for line in ("Disallow:", "allow: /a", "Disallow /a", "Disalow: /a")],
    ],
)
def test_only_a_rule_ends_the_user_agent_lines_of_a_group(line, is_one_group):
    body = f"User-agent: ab\n{line}\nUser-agent: other\nDisallow: /x"
    assert RobotRules(body.encode(), "ab/1").allows("http://a.test/x") is not is_one_group


def test_a_crawl_delay_is_for_the_agents_above_it_and_a_sitemap_for_all():
    body = b"User-agent: slow\nCrawl-delay: 900\nSitemap: /map\nUser-agent: *\nDisallow: /x"
    assert RobotRules(body, "slow").crawl_delay == 900
    assert (RobotRules(body, "ab").crawl_delay, RobotRules(body, "ab").sitemaps) == (0, ["/map"])

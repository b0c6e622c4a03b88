import signal
from itertools import pairwise

import pytest

from crawlproj.documents.document import Document
from crawlproj.downloader.pace import Pace
from crawlproj.web.visible import needs_javascript
from tests.support.command import COMMAND, wait_until
from tests.support.server import Answer, page


def flat_site(pages):
    return {"/": page("home", *range(pages)), "*": lambda seen: page(seen.path)}


def gaps(server):
    return [later.at - earlier.at for earlier, later in pairwise(server.seen)]


def test_the_default_load_is_light(serve, crawl):
    server = serve(flat_site(5))
    crawl.wait(crawl.popen([COMMAND, "crawl", "site", "-a", f"url={server.url()}"]))
    assert sum(gaps(server)) > 1.25


def test_crawl_delay_holds_whatever_the_settings(serve, crawl):
    server = serve({**flat_site(3), "/robots.txt": "User-agent: *\nCrawl-delay: 0.3"})
    crawl("site", url=server.url(), AUTOTHROTTLE_ENABLED=True, CONCURRENT_REQUESTS_PER_DOMAIN=8)
    assert len(server.paths) == 4
    assert min(gaps(server)) >= 0.3


def test_retry_after_pauses_the_whole_host(serve, crawl):
    refusals = [Answer(status=429, headers={"Retry-After": 2})]
    server = serve({**flat_site(4), "/0": lambda seen: refusals.pop() if refusals else page("0")})
    run = crawl("site", url=server.url(), CONCURRENT_REQUESTS_PER_DOMAIN=1)
    assert len(run.items) == 5
    assert gaps(server)[[seen.status for seen in server.seen].index(429)] >= 2


def test_a_long_pause_can_be_interrupted(serve, crawl):
    server = serve({"/": Answer(status=503, headers={"Retry-After": 500})})
    process = crawl.start("site", url=server.url())
    assert "asks for a pause of 500 s" in process.stderr.readline()
    process.send_signal(signal.SIGINT)
    wait_until(lambda: process.poll() is not None)
    assert "cut short" in crawl.wait(process, expect=1).stderr


def test_a_server_that_asks_for_hours_is_left_alone(serve, crawl):
    server = serve({**flat_site(20), "*": Answer(status=503, headers={"Retry-After": 7200})})
    assert "pause of 120 minutes" in crawl("site", url=server.url(), expect=1).stderr
    assert len(server.paths) <= 3


def test_pauses_grow_while_a_server_fails_and_end_when_it_recovers():
    pace, pauses = Pace(), []
    for now in range(0, 70, 10):
        pace.failed(now)
        pauses.append(pace.next_request_at - now)
    assert pauses == [0.25, 0.5, 1, 2, 4, 4, 4]
    pace.succeeded(100)
    assert (pace.next_request_at, pace.one_at_a_time) == (100, False)


def test_a_dead_server_is_given_up():
    pace = Pace()
    for now in range(20):
        assert not pace.given_up
        pace.failed(now, Document("", 503))
    assert "20 times in a row" in pace.given_up.message
    assert pace.given_up.message.endswith("(503)")


def test_broken_pages_do_not_end_the_crawl_of_a_healthy_server(serve, crawl):
    server = serve(
        {"/": page("home", *range(22), "ok"), "/ok": page("ok"), "*": Answer(status=502)}
    )
    assert set(crawl("site", url=server.url(), RETRY_TIMES=0).by_path) == {"/", "/ok"}


def test_retry_after_as_a_date_goes_by_the_servers_clock():
    dates = {
        "date": ["Wed, 01 May 2024 10:00:00 GMT"],
        "retry-after": ["Wed, 01 May 2024 10:01:30 GMT"],
    }
    pace = Pace()
    pace.failed(0, Document("", 503, dates))
    assert pace.next_request_at == 90


def test_an_intranet_behind_a_proxy_and_a_login(serve, crawl):
    proxy = serve({"http://wiki.test/": page("home", "a"), "http://wiki.test/a": page("a")})
    crawl.environment["http_proxy"] = proxy.url().replace("//", "//gate:pr0xy@")
    run = crawl(
        "site",
        "-L",
        "DEBUG",
        url="http://wiki.test/",
        HTTPAUTH_USER="me",
        HTTPAUTH_PASS="s3cret",
        DEFAULT_REQUEST_HEADERS='{"X-Key": "t0ken"}',
        headers='{"Cookie": "c00kie"}',
    )
    assert len(run.items) == 2
    assert {
        tuple(
            seen.headers[name]
            for name in ("authorization", "proxy-authorization", "x-key", "cookie")
        )
        for seen in proxy.seen
    } == {("Basic bWU6czNjcmV0", "Basic Z2F0ZTpwcjB4eQ==", "t0ken", "c00kie")}
    assert [word for word in ("s3cret", "pr0xy", "t0ken", "c00kie") if word in run.stderr] == []


SHELL = (
    "<title>An application with a long title</title><div id=root></div><script src=app.js></script>"
)


@pytest.mark.parametrize(
    ("html", "needed"),
    [
        (SHELL, True),
        (f"{SHELL}<noscript>You need to enable JavaScript to run this app.</noscript>", True),
        (f"{SHELL}<p>Loading, please wait a moment longer</p>", True),
        (f"{SHELL}<p>We are closed on Monday and Tuesday.</p>", False),
        ("<script>count()</script><frameset><frame src=a></frameset>", False),
        ("<p>", False),
    ],
)
def test_pages_that_need_javascript(html, needed):
    assert needs_javascript(html) is needed


def test_the_summary_counts_them(serve, crawl):
    assert (
        "1 seemingly empty without JavaScript"
        in crawl("site", url=serve({"/": SHELL}).url()).stderr
    )

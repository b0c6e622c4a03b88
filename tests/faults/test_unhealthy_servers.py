"""Single pages that hang or fail, told apart from a server that is down."""

import os
import threading

import pytest

from crawlproj.documents.document import Document
from crawlproj.downloader.pace import Pace
from crawlproj.web.fault import Fault, FaultKind
from tests.support.server import Answer, page

TIMED_OUT = Fault(FaultKind.TIMEOUT, "timed out")
HANGS = Answer(delay=60)
WIDE = {"CONCURRENT_REQUESTS_PER_DOMAIN": 16, "RETRY_TIMES": 0}


def names(prefix, count):
    return [f"/{prefix}{number}.html" for number in range(count)]


def watch(crawl, server, paths, **settings):
    (crawl.folder / "urls.txt").write_text("\n".join(map(server.url, paths)))
    items = crawl("antenna", config="urls.txt", **settings).by_path
    return {path: item["error"] for path, item in items.items()}


@pytest.fixture
def impatient(crawl):
    """Settings under which a server is given up without a minute of pauses."""
    (crawl.folder / "impatient.py").write_text(
        "from crawlproj.downloader import pace\npace._LONGEST_PAUSE = 0.01\nclass Loaded: pass\n"
    )
    crawl.environment["PYTHONPATH"] = os.pathsep.join(
        filter(None, (str(crawl.folder), crawl.environment.get("PYTHONPATH")))
    )
    return {"EXTENSIONS": '{"impatient.Loaded": 0}'}


def test_requests_that_fail_together_count_once():
    pace = Pace()
    for _ in range(64):
        pace.failed(30, fault=TIMED_OUT, sent=0)
    assert (pace.given_up, pace.worth_retrying, pace.next_request_at) == (None, True, 30.25)


def test_a_page_that_hangs_while_others_answer_holds_nothing_back():
    pace = Pace()
    pace.succeeded(1)
    pace.failed(30, fault=TIMED_OUT, sent=0)
    assert (pace.one_at_a_time, pace.in_doubt) == (False, False)
    assert pace.next_request_at <= 30


def test_retry_after_holds_even_on_a_server_that_was_found_healthy():
    pace = Pace()
    pace.excuse()
    pace.failed(1, Document("", 503), sent=0)
    assert not pace.one_at_a_time
    pace.failed(2, Document("", 503, {"retry-after": ["9"]}), sent=0)
    assert pace.next_request_at == 11


def test_hanging_pages_that_fill_every_connection_lose_no_other_page(serve, crawl):
    hanging, healthy = names("hangs", 32), names("fine", 20)
    server = serve(
        {"/": page("home", *hanging, *healthy), "*": page("fine")} | dict.fromkeys(hanging, HANGS)
    )
    run = crawl("sitemap", url=server.url(), allow_partial=True, DOWNLOAD_TIMEOUT=2, **WIDE)
    assert "left alone" not in run.stderr
    assert set(healthy) <= set(server.paths)


def test_a_hanging_page_does_not_hold_the_others_back_after_a_failure(serve, crawl):
    last_was_asked, waited = threading.Event(), []
    server = serve(
        {
            "/slow": lambda seen: waited.append(last_was_asked.wait(20)) or page("slow"),
            "/broken": Answer(status=500),
            "/last": lambda seen: last_was_asked.set() or page("last"),
        }
    )
    errors = watch(crawl, server, ["/slow", "/broken", "/last"], DOWNLOAD_TIMEOUT=60)
    assert errors == {"/slow": None, "/broken": "E", "/last": None}
    assert waited == [True]


def test_a_server_that_goes_down_is_given_up_and_no_half_sitemap_is_published(
    serve, crawl, impatient
):
    answers = [page("home", *names("p", 400))]
    down = Answer(status=503)
    server = serve({"/": lambda seen: answers.pop() if answers else down, "*": down})
    (published := crawl.folder / "sitemap.xml").write_text("earlier")
    run = crawl("sitemap", url=server.url(), allow_partial=True, expect=1, **WIDE, **impatient)
    assert "went unchecked, as the server was left alone" in run.stderr
    assert published.read_text() == "earlier"
    assert server.paths[-1] == "/"
    assert len(server.paths) < 80


def test_hanging_targets_hide_no_healthy_one_and_go_last_in_the_next_run(serve, crawl):
    hanging, healthy = names("hangs", 60), names("fine", 10)
    server = serve({"*": page("fine")} | dict.fromkeys(hanging, HANGS))
    settings = {"DOWNLOAD_TIMEOUT": 2, "CONCURRENT_REQUESTS_PER_DOMAIN": 30}
    errors = watch(crawl, server, hanging + healthy, **settings)
    assert errors == dict.fromkeys(hanging, "T") | dict.fromkeys(healthy)
    server.seen.clear()
    server.routes = {"*": page("fine")}
    watch(crawl, server, hanging + healthy, CONCURRENT_REQUESTS_PER_DOMAIN=1)
    assert server.paths == healthy + hanging


@pytest.mark.parametrize("obey", [True, False])
def test_failing_targets_hide_no_healthy_one_on_a_single_connection(serve, crawl, obey):
    broken = names("drops", 14)
    server = serve({"/fine": page("fine"), "*": lambda seen: None})
    settings = {"CONCURRENT_REQUESTS_PER_DOMAIN": 1, "RETRY_TIMES": 0, "ROBOTSTXT_OBEY": obey}
    assert watch(crawl, server, [*broken, "/fine"], **settings)["/fine"] is None


def test_a_host_that_is_down_costs_a_few_requests_however_many_targets_it_has(
    serve, crawl, impatient
):
    server = serve({"/robots.txt": HANGS, "*": HANGS})
    settings = {"DOWNLOAD_TIMEOUT": 0.2, "ROBOTSTXT_OBEY": False, **impatient}
    assert set(watch(crawl, server, names("p", 200), **settings).values()) == {"T"}
    assert len(server.seen) <= 8

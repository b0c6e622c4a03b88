"""A slow page holds up no other request, and changes no item."""

import os
import sys
import threading

from tests.support.server import Answer, page, redirect

CHAIN = {"/a": page("a", "b"), "/b": page("b", "c"), "/c": page("c", "d"), "/d": page("d", "e")}


class Gate:
    """Lets one page answer only after another has been asked for."""

    def __init__(self):
        self._event = threading.Event()

    def opens(self, answer):
        return lambda seen: self._event.set() or answer

    def holds(self, answer):
        return lambda seen: answer if self._event.wait(20) else Answer("never opened", 404)


def site_with_a_slow_shortcut():
    gate = Gate()
    return {
        **CHAIN,
        "/": page("home", "slow", "a"),
        "/slow": gate.holds(page("slow", "moved")),
        "/moved": redirect("/d"),
        "/d": gate.opens(CHAIN["/d"]),
        "/e": page("e", "f"),
        "/f": page("f", "g"),
        "/g": page("g"),
    }


def depths(run):
    return {path: item["depth"] for path, item in run.by_path.items()}


DEPTHS = {"/": 0, "/slow": 1, "/a": 1, "/b": 2, "/d": 2, "/c": 3, "/e": 3, "/f": 4}


def test_a_site_goes_on_while_a_page_hangs_and_that_page_is_still_a_shortcut(serve, crawl):
    server = serve(site_with_a_slow_shortcut())
    run = crawl("site", url=server.url(), depth=4, engine="none")
    assert depths(run) == DEPTHS
    assert run.by_path["/d"]["referrer"] == server.url("/slow")
    assert sorted(server.paths) == sorted([*DEPTHS, "/moved"])


def test_a_live_sitemap_walk_does_the_same(serve, crawl):
    server = serve(site_with_a_slow_shortcut())
    run = crawl("sitemap", url=server.url(), depth=4)
    assert depths(run) == {**DEPTHS, "/moved": 2, "/g": 5}
    assert sorted(server.paths) == sorted([*DEPTHS, "/moved"])


def test_a_hanging_start_page_holds_up_no_other_site_and_seeds_keep_depth_0(serve, crawl):
    gate = Gate()
    fast = serve({**CHAIN, "/": page("fast", "a"), "/d": gate.opens(page("d"))})
    fast.routes["/sitemap.xml"] = Answer(
        f"<urlset><url><loc>{fast.url('/d')}</loc></url></urlset>", type="application/xml"
    )
    slow = serve({"/": gate.holds(page("slow", fast.url("/b")))})
    run = crawl("site", url=f"{slow.url()} {fast.url()}", use_sitemaps=True, engine="none")
    found = {item["url"]: item["depth"] for item in run.items}
    expected = {"/": 0, "/d": 0, "/a": 1, "/b": 1, "/c": 2}
    assert found == {slow.url(): 0} | {fast.url(path): each for path, each in expected.items()}
    assert len(fast.paths) == len(set(fast.paths))


def test_early_requests_obey_robots_txt_and_use_the_state(serve, crawl, tmp_path):
    routes = {**CHAIN, "/": page("home", "slow", "a"), "/b": page("b", "closed", "c")}
    routes |= {"/slow": page("slow"), "/d": page("d")}
    routes = {path: Answer(body, headers={"ETag": '"1"'}) for path, body in routes.items()}
    robots = Answer("User-agent: *\nDisallow: /closed", type="text/plain")
    server = serve({**routes, "/robots.txt": robots})
    options = {"url": server.url(), "state": tmp_path / "state.db", "engine": "none"}
    first = crawl("site", **options)
    gate = Gate()
    server.routes["/slow"] = gate.holds(routes["/slow"])
    server.routes["/d"] = gate.opens(routes["/d"])
    server.seen.clear()
    second = crawl("site", **options)
    assert depths(second) == depths(first)
    assert {item["change"] for item in second.items} == {"unchanged"}
    assert sorted(server.paths) == sorted(routes)
    assert {seen.status for seen in server.seen if seen.path in routes} == {304}


def test_a_resumed_crawl_goes_ahead_through_the_answers_that_it_has(serve, crawl, tmp_path):
    reached, killed = threading.Event(), threading.Event()
    routes = {**CHAIN, "/": page("home", "slow", "a"), "/slow": Answer(status=503)}
    server = serve({**routes, "/d": lambda seen: reached.set() or (killed.wait(60) and None)})
    options = {"url": server.url(), "state": tmp_path / "state.db", "RETRY_ENABLED": False}
    process = crawl.start("site", engine="none", **options)
    assert reached.wait(60)
    process.terminate()
    killed.set()
    process.communicate()
    gate = Gate()
    server.routes |= {"/slow": gate.holds(page("slow")), "/d": gate.opens(page("d"))}
    server.seen.clear()
    run = crawl("site", engine="none", **options)
    assert depths(run) == {"/": 0, "/slow": 1, "/a": 1, "/b": 2, "/c": 3, "/d": 4}
    assert sorted(server.paths) == ["/d", "/slow"]


DROPPING = """
class Drop:
    async def process_spider_output(self, response, result):
        async for each in result:
            if not getattr(each, "url", "").endswith("/dropped"):
                yield each
"""


def test_an_early_request_that_a_middleware_drops_is_not_waited_for(serve, crawl, tmp_path):
    (tmp_path / "dropping.py").write_text(DROPPING)
    crawl.environment["PYTHONPATH"] = os.pathsep.join([str(tmp_path), *sys.path])
    server = serve({**site_with_a_slow_shortcut(), "/b": page("b", "dropped", "c")})
    middlewares = '{"dropping.Drop": 500}'
    run = crawl("site", url=server.url(), depth=4, engine="none", SPIDER_MIDDLEWARES=middlewares)
    assert depths(run) == DEPTHS
    assert server.url("/dropped") in run.stderr

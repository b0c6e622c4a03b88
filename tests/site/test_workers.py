import json
import pickle
import signal
from collections import Counter

import pytest

from tests.site.test_template import NOTICE, city
from tests.support.command import wait_until
from tests.support.redis_server import RedisServer
from tests.support.server import Answer, page, redirect


@pytest.fixture
def redis(tmp_path):
    server = RedisServer(tmp_path)
    yield server
    server.close()


@pytest.fixture
def worker(crawl, redis):
    started = []

    def start(site, feed, path="/", **options):
        options = {"REDIS_URL": redis.url, "engine": "none", "url": site.url(path), **options}
        started.append(crawl.start("site", "-O", feed, **options))
        return started[-1]

    yield start
    for process in started:
        process.kill()


def tree(size, delay):
    """Every page has three children, and a link home."""
    paths = ["/", *(f"/{number}" for number in range(1, size))]
    return {
        path: Answer(page(path, "/", *paths[3 * number + 1 : 3 * number + 4]), delay=delay)
        for number, path in enumerate(paths)
    }


def held_until(condition, answer):
    """Keeps a crawl going until its other workers have joined."""
    return lambda seen: wait_until(condition) or answer


def both_joined(redis):
    return lambda: len(redis.client.client_list()) > 2


def paths_in(crawl, site, *feeds):
    files = [crawl.folder / feed for feed in feeds]
    lines = [line for file in files if file.exists() for line in file.read_bytes().splitlines()]
    return sorted(json.loads(line)["url"].removeprefix(site.origin) for line in lines)


def test_two_workers_cover_a_site_and_the_same_command_then_starts_anew(
    serve, crawl, worker, redis
):
    site = serve(routes := tree(80, 0.03))
    routes["/1"] = held_until(both_joined(redis), routes["/1"])
    for process in [worker(site, "a.jsonl"), worker(site, "b.jsonl")]:
        crawl.wait(process)
    assert paths_in(crawl, site, "a.jsonl", "b.jsonl") == sorted(site.paths) == sorted(routes)
    assert paths_in(crawl, site, "a.jsonl")
    assert paths_in(crawl, site, "b.jsonl")
    assert all(b":end:" in key for key in redis.client.keys("*:site:*"))

    site.routes = tree(20, 0)
    crawl.wait(worker(site, "a.jsonl"))
    assert paths_in(crawl, site, "a.jsonl") == sorted(site.routes)


@pytest.mark.parametrize(("size", "depth"), [(6, 2), (90, "none")])
def test_workers_learn_the_template_together(serve, crawl, worker, redis, size, depth):
    site = serve(routes := city(size))
    routes["/"] = held_until(both_joined(redis), routes["/"])
    for process in [worker(site, "all.jsonl", engine="blocks", depth=depth) for _ in range(2)]:
        crawl.wait(process)
    assert paths_in(crawl, site, "all.jsonl") == sorted(site.paths) == sorted(routes)
    assert NOTICE not in (crawl.folder / "all.jsonl").read_text("utf-8")


def test_a_killed_workers_pages_return_when_their_leases_end(serve, crawl, worker, redis):
    site = serve(routes := tree(120, 0))
    doomed = worker(site, "a.jsonl")
    routes["/30"] = held_until(lambda: doomed.poll() is not None, routes["/30"])
    wait_until(lambda: "/30" in site.paths)
    doomed.kill()
    doomed.wait()
    (leases,) = redis.client.keys("*:leases")
    ends = dict(redis.client.zrange(leases, 0, -1, withscores=True))
    assert max(ends.values()) <= redis.client.time()[0] + 30
    redis.client.zadd(leases, dict.fromkeys(ends, 0))  # as if that time had passed
    crawl.wait(worker(site, "b.jsonl"))
    assert set(paths_in(crawl, site, "a.jsonl", "b.jsonl")) == set(routes)
    again = [path for path, count in Counter(site.paths).items() if count > 1]
    assert "/30" in again
    assert len(again) <= len(ends)


def test_a_stopped_worker_hands_its_pages_back_and_its_feed_is_kept(serve, crawl, worker, redis):
    site = serve(routes := tree(60, 0))
    first = worker(site, "pages.jsonl")
    answer = routes["/3"]

    def interrupt(seen):
        routes["/3"] = answer
        first.send_signal(signal.SIGINT)
        return answer

    routes["/3"] = interrupt
    crawl.wait(first, expect=1)
    assert not redis.client.keys("*:leases")
    assert "Joined an unfinished crawl" in crawl.wait(worker(site, "pages.jsonl")).stderr
    assert paths_in(crawl, site, "pages.jsonl") == sorted(routes)


def test_an_unfinished_crawl_can_be_dropped(serve, crawl, worker):
    site = serve(routes := tree(40, 0))
    crawl.wait(worker(site, "a.jsonl", CLOSESPIDER_ITEMCOUNT=3), expect=1)
    crawl.wait(worker(site, "a.jsonl", SCHEDULER_FLUSH_ON_START=True))
    assert paths_in(crawl, site, "a.jsonl") == sorted(routes)


@pytest.mark.parametrize(("delay", "robots"), [(0.2, ""), (0, "User-agent: *\nCrawl-delay: 0.2")])
def test_the_delay_holds_for_all_workers_together(serve, crawl, worker, redis, delay, robots):
    site = serve(routes := tree(13, 0) | {"/robots.txt": robots})
    routes["/"] = held_until(both_joined(redis), routes["/"])
    for process in [worker(site, f"{name}.jsonl", DOWNLOAD_DELAY=delay) for name in "ab"]:
        crawl.wait(process)
    assert paths_in(crawl, site, "a.jsonl")
    assert paths_in(crawl, site, "b.jsonl")
    # A busy machine only makes the crawl longer. Two workers on their own would halve it.
    assert site.seen[-1].at - site.seen[0].at > 0.2 * (len(site.paths) - 2)


def test_scope_duplicates_sitemaps_and_limits_are_those_of_one_process(serve, crawl, worker):
    links = ("a", "copy", "print", "index.html", "/outside")
    site = serve(
        {
            "/docs": redirect("/docs/"),
            "/docs/": page("home", *links),
            "/docs/index.html": page("home", *links),
            "/docs/a": page("a", "deep"),
            "/docs/copy": page("a", "deep"),
            "/docs/print": page("b", "b", head="<link rel=canonical href=b>"),
            "/docs/b": page("b"),
            "/docs/seed": page("seed"),
        }
    )
    site.routes["/sitemap.xml"] = f"<urlset><url><loc>{site.url('/docs/seed')}</loc></url></urlset>"
    crawl.wait(worker(site, "a.jsonl", "/docs", depth=1, use_sitemaps=True))
    found = set(paths_in(crawl, site, "a.jsonl"))
    assert found - {"/docs/a", "/docs/copy"} == {"/docs/", "/docs/b", "/docs/seed"}
    assert len(found) == 4
    assert not {"/outside", "/docs/deep"} & set(site.paths)
    crawl.wait(worker(site, "a.jsonl", "/docs", max_pages=2))
    assert len(paths_in(crawl, site, "a.jsonl")) == 2


def test_a_lost_start_page_fails_the_crawl(serve, crawl, worker):
    assert "start page" in crawl.wait(worker(serve({}), "a.jsonl"), expect=1).stderr


class Trap:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return open, (self.path, "w")


@pytest.mark.parametrize(
    ("mishap", "said"),
    [("pickle", "no page"), ("flush", "lost the crawl"), ("stop", "cannot use Redis")],
)
def test_a_mishap_in_redis_ends_the_worker_with_its_cause(
    serve, crawl, worker, redis, mishap, said
):
    site = serve(tree(400, 0.05))
    process = worker(site, "a.jsonl")
    wait_until(lambda: len(site.paths) > 10)
    if mishap == "pickle":
        (queue,) = redis.client.keys("*:queue")
        redis.client.zadd(queue, {pickle.dumps(Trap(str(crawl.folder / "ran"))): 0})
    elif mishap == "flush":
        redis.client.flushall()
    else:
        redis.process.kill()
    assert said in crawl.wait(process, expect=1).stderr
    assert not (crawl.folder / "ran").exists()


@pytest.mark.parametrize(
    ("flags", "status", "said"),
    [
        ([], 1, "cannot use Redis"),
        (["-a", "state=site.db"], 2, "serves one process"),
        (["-O", "ftp://127.0.0.1/a.jsonl"], 2, "plain local file"),
        (["-O", "a.json"], 2, "use .jsonl or .csv"),
        (["-s", "REDIS_URL=localhost"], 2, "redis://"),
    ],
)
def test_what_cannot_work_is_refused(serve, crawl, closed_port, flags, status, said):
    site = serve({})
    flags = ["-s", f"REDIS_URL=redis://:secret@127.0.0.1:{closed_port}", *flags]
    run = crawl("site", *flags, url=site.url(), expect=status)
    assert said in run.stderr
    assert "secret" not in run.stderr
    assert run.stderr.count("\n") == 1
    assert not site.seen

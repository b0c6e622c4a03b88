import gzip
import os
import ssl
import threading
from pathlib import Path

import pytest
import trustme

from tests.support.command import wait_until
from tests.support.server import Answer, page, redirect


def tls_for(name, crawl=None):
    authority = trustme.CA()
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert(name).configure_cert(context)
    if crawl:
        authority.cert_pem.write_to_path(trusted := crawl.folder / "ca.pem")
        crawl.environment["SSL_CERT_FILE"] = str(trusted)
    return context


def spider_options(spider, url, folder):
    if spider != "antenna":
        return {"url": url}
    (folder / "config.wdb").write_text(f"PAGE: page\nURI: {url}\nMETHOD: GET\n")
    return {"config": "config.wdb"}


@pytest.mark.skipif(not Path("/proc/net/tcp").exists(), reason="reads Linux's socket table")
@pytest.mark.parametrize("spider", ["site", "antenna", "sitemap"])
def test_every_spider_names_itself_reads_robots_first_and_opens_no_port(serve, crawl, spider):
    looked = threading.Event()
    server = serve({"/": lambda seen: looked.wait(60) and page("home")})
    process = crawl.start(spider, **spider_options(spider, server.url(), crawl.folder))
    wait_until(lambda: server.paths)
    own = {
        os.path.realpath(each).rpartition("/")[2]
        for each in Path(f"/proc/{process.pid}/fd").iterdir()
    }
    rows = [row.split() for row in Path("/proc/net/tcp").read_text().splitlines()[1:]]
    states = {row[3] for row in rows if f"socket:[{row[9]}]" in own}
    looked.set()
    crawl.wait(process)
    assert states == {"01"}  # established, and none listening
    assert server.seen[0].path == "/robots.txt"
    assert {seen.headers["user-agent"].partition("/")[0] for seen in server.seen} == {"crawlproj"}


def test_a_trusted_certificate_is_accepted_for_its_own_host_alone(serve, crawl):
    server = serve({"/": page("home")}, tls=tls_for("127.0.0.1", crawl))
    own = server.url().removeprefix("https://")
    run = crawl("site", url=f"{own} {own.replace('127.0.0.1', 'localhost')}", expect=1)
    assert [item["url"] for item in run.items] == [server.url()]
    assert "the certificate is for another host" in run.stderr


@pytest.mark.parametrize(
    ("name", "trusted", "cause"),
    [("127.0.0.1", False, "trusted issuer"), ("other.test", True, "another host")],
)
def test_a_bad_certificate_is_refused(serve, crawl, name, trusted, cause):
    server = serve({"/": page("home")}, tls=tls_for(name, crawl if trusted else None))
    assert cause in crawl("site", url=server.url(), expect=1).stderr
    assert server.seen == []


def test_bad_pages_cost_only_themselves(serve, crawl):
    (secret := crawl.folder / "secret.html").write_text(page("secret"))
    routes = {
        "/to-file": redirect(secret.as_uri()),
        "/to-nonsense": redirect("http://[oops"),
        "/loop": redirect("/loop2"),
        "/loop2": redirect("/loop"),
        "/large": page("large", text="x" * 200_000),
        "/bomb": Answer(gzip.compress(b"x" * 5_000_000), headers={"Content-Encoding": "gzip"}),
        "/short": Answer(page("short"), headers={"Content-Length": 9999}),
        "/dropped": lambda seen: None,
        "/good": page("good"),
    }
    server = serve({"/": page("home", secret.as_uri(), "http://[\x1b[31m", *routes), **routes})
    run = crawl("site", url=server.url(), DOWNLOAD_MAXSIZE=100_000, RETRY_TIMES=0)
    assert set(run.by_path) == {"/", "/good"}
    for cause in (
        "2 redirects to no valid",
        "too many redirects",
        "when unpacked",
        "broke off",
        "without a valid response",
    ):
        assert cause in run.stderr
    assert "\x1b" not in run.stderr


def test_a_password_reaches_its_origin_and_no_log_or_item(serve, crawl):
    server = serve({"/": page("home", "a"), "/a": page("a")})
    run = crawl("site", "-L", "DEBUG", url=server.url().replace("//", "//me:s3cret@"))
    assert {seen.headers["authorization"] for seen in server.seen} == {"Basic bWU6czNjcmV0"}
    assert "Crawled (200)" in run.stderr
    assert "s3cret" not in run.stderr + crawl.feed.read_text()


def test_each_connection_checks_its_own_host_name(serve, crawl):
    tls = tls_for("127.0.0.1", crawl)
    servers = [serve({"/": page("home")}, tls=tls, host=f"127.0.0.{n}") for n in (1, 2, 1, 3)]
    (crawl.folder / "urls.txt").write_text("\n".join(server.url() for server in servers))
    messages = {each["url"]: each["message"] for each in crawl("antenna", config="urls.txt").items}
    wrong = "the certificate is for another host"
    assert [messages[server.url()] for server in servers] == [None, wrong, None, wrong]

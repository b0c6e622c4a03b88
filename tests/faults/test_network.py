"""Each broken answer has a server of its own, so that no server is given up before its turn."""

import gzip
import json
import ssl
import threading
import zlib
from datetime import UTC, datetime

import brotli
import pytest
import trustme

from tests.faults.wire import PAGE, broken_answers, head, packed, whole
from tests.support.server import page, redirect

LIMIT = 500_000
BROKEN = broken_answers(LIMIT)
# Only a time-out ends these. They run apart, or a busy machine would time sound answers out too.
STALLED = {name: BROKEN.pop(name) for name in ("silence", "slow-head", "slow-body")}
IMPATIENT = {"DOWNLOAD_MAXSIZE": LIMIT, "DOWNLOAD_TIMEOUT": 60, "RETRY_TIMES": 0}
# All the servers are one host to Scrapy.
WIDE = {"CONCURRENT_REQUESTS_PER_DOMAIN": 200, "CONCURRENT_REQUESTS": 400, **IMPATIENT}


def odd_but_whole_answers():
    flushing = zlib.compressobj(wbits=31)
    return {
        "gzip": packed(gzip.compress(PAGE), "GZIP"),
        "gzip-twice": packed(gzip.compress(gzip.compress(PAGE)), "gzip, identity, x-gzip"),
        "gzip-members": packed(gzip.compress(PAGE[:5]) + gzip.compress(PAGE[5:]), "gzip"),
        "gzip-no-checksum": packed(gzip.compress(PAGE)[:-8], "gzip"),
        "gzip-then-text": packed(gzip.compress(PAGE) + b"<!-- cached -->", "gzip"),
        "gzip-flushed": packed(flushing.compress(PAGE) + flushing.flush(zlib.Z_SYNC_FLUSH), "gzip"),
        "deflate": packed(zlib.compress(PAGE), "deflate"),
        "deflate-raw": packed(zlib.compress(PAGE, wbits=-15), "deflate"),
        "brotli": packed(brotli.compress(PAGE), "br"),
        "not-packed": packed(PAGE, "UTF-8"),
        "no-length": [head(""), PAGE],
        "long-header": whole(PAGE, "Content-Security-Policy: " + "x" * 100_000),
    }


def write_list(crawl, urls):
    (crawl.folder / "urls.txt").write_text("\n".join(urls))
    return "urls.txt"


def test_antenna_names_the_cause_for_a_page_and_for_robots_txt(wire, crawl):
    pages = {name: wire({f"/{name}": each}).url(f"/{name}") for name, each in BROKEN.items()}
    guarded = [
        wire({"/robots.txt": each, "/": whole(PAGE)}).url()
        for name, each in BROKEN.items()
        if name != "loop"  # which means no rules
    ]
    sound = [wire({"/": each}).url() for each in odd_but_whole_answers().values()]
    run = crawl("antenna", config=write_list(crawl, [*pages.values(), *guarded, *sound]), **WIDE)
    items = {item["url"]: item for item in run.items}
    assert [url for url in (*pages.values(), *guarded) if not items[url]["error"]] == []
    assert [items[url]["title"] for url in sound] == ["whole"] * len(sound)
    for name, cause in {
        "reset-without-length": "broke off",
        "endless-headers": "headers are larger",
        "endless-continue": "headers are larger",
        "endless-chunks": "DOWNLOAD_MAXSIZE",
        "nested-bomb": "when unpacked",
        "short-gzip": "cut short",
        "loop": "too many redirects",
    }.items():
        assert cause in items[pages[name]]["message"], name
    assert run.stderr.startswith("antenna finished")  # and no warning of Scrapy's before it


def test_an_answer_that_stalls_times_out(wire, crawl):
    urls = [
        wire({path: each, "/other": whole(PAGE)}).url("/" if path == "/" else "/other")
        for each in STALLED.values()
        for path in ("/", "/robots.txt")
    ]
    hasty = WIDE | {"DOWNLOAD_TIMEOUT": 0.5}
    assert crawl("site", url_file=write_list(crawl, urls), expect=1, **hasty).items == []
    run = crawl("antenna", config=write_list(crawl, urls), **hasty)
    assert ["timed out" in item["message"] for item in run.items] == [True] * len(urls)


def test_antenna_survives_its_remotes(wire, crawl):
    files = {
        **BROKEN,
        "hina.di.gz": whole(gzip.compress(bytes(2**20)) * 200, type="application/gzip"),
        "short.gz": whole(gzip.compress(b"HINA/2.2\r\n" * 999)[:-20], type="application/gzip"),
        "page": whole(PAGE),
    }
    blocks = [
        f"REMOTE: {name}\nURI: {url}\nVIRTUAL: {url}\n"
        for name, each in files.items()
        for url in [wire({f"/{name}": each}).url(f"/{name}")]
    ]
    blocks.append(f"PAGE: page\nURI: {wire({'/': whole(PAGE)}).url()}\nMETHOD: GET\n")
    (crawl.folder / "config.wdb").write_text("\n".join(blocks))
    run = crawl("antenna", config="config.wdb", outcome_file="end.json", **WIDE)
    assert [item["title"] for item in run.items] == ["whole"]
    assert sum(json.loads((crawl.folder / "end.json").read_text())["problems"].values()) == len(
        files
    )


def test_site_yields_no_broken_start_page(wire, crawl):
    urls = [wire({f"/{name}": each}).url(f"/{name}") for name, each in BROKEN.items()]
    assert crawl("site", url_file=write_list(crawl, urls), expect=1, **WIDE).items == []


# One of each kind, since every failure makes the next request to its server wait.
INNER = ("reset-without-length", "endless-headers", "short-gzip", "gzip-bomb", "endless-chunks")


@pytest.fixture
def site(wire):
    names = [f"{name}.html" for name in INNER]
    routes = {f"/{name}": whole(page(name)) for name in names}
    bomb = whole(gzip.compress(bytes(2**20) * 60, 1), type="application/gzip")
    robots = whole("Sitemap: /map.xml.gz", type="text/plain")
    return wire(
        {"/": whole(page("home", *names)), "/robots.txt": robots, "/map.xml.gz": bomb, **routes}
    )


def break_inner_pages(site):
    site.routes.update({f"/{name}.html": BROKEN[name] for name in INNER})


def test_site_calls_no_broken_page_changed_or_gone(site, crawl):
    options = {"url": site.url(), "state": "site.db", "emit": "changed", "engine": "none"}
    run = crawl("site", use_sitemaps=True, **options)
    assert len(run.items) == len(INNER) + 1
    assert "sitemap not read" in run.stderr
    break_inner_pages(site)
    assert crawl("site", **options, **IMPATIENT).items == []


def test_sitemap_publishes_no_list_of_a_half_read_site(site, crawl):
    (published := crawl.folder / "sitemap.xml").write_text("earlier")
    break_inner_pages(site)
    crawl("sitemap", url=site.url(), expect=1, **IMPATIENT)
    assert published.read_text() == "earlier"


@pytest.mark.parametrize(
    ("body", "kind"),
    [(PAGE, "text/plain"), (bytes(range(256)), "text/html")],
    ids=["text", "binary"],
)
def test_sitemap_takes_no_start_page_that_is_not_html(wire, crawl, body, kind):
    (published := crawl.folder / "sitemap.xml").write_text("earlier")
    run = crawl("sitemap", url=wire({"/": whole(body, type=kind)}).url(), expect=1)
    assert f"not HTML (served as {kind})" in run.stderr
    assert published.read_text() == "earlier"


def test_one_connection_serves_empty_and_full_answers_in_turn(serve, crawl):
    server = serve({"/": page("home", "old"), "/old": redirect("/new"), "/new": page("new")})
    crawl("site", url=server.url(), CONCURRENT_REQUESTS_PER_DOMAIN=1)
    assert server.paths == ["/", "/old", "/new"]
    assert len({seen.client_port for seen in server.seen}) == 1


def test_an_expired_certificate_is_refused(serve, crawl):
    authority, context = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    past = datetime(2020, 1, 1, tzinfo=UTC)
    authority.issue_cert("127.0.0.1", not_after=past).configure_cert(context)
    authority.cert_pem.write_to_path(trusted := crawl.folder / "ca.pem")
    crawl.environment["SSL_CERT_FILE"] = str(trusted)
    url = serve({"/": page("home")}, tls=context).url()
    assert "the certificate is expired" in crawl("sitemap", url=url, expect=1).stderr


def test_large_downloads_take_turns_and_none_is_lost(wire, crawl):
    """Each server holds back its last byte until the room has been used up."""
    body, count = bytes(20 * 2**20), 9
    asked, crowded = [], threading.Event()

    def answer():
        asked.append(None)
        if len(asked) > count:
            crowded.set()
        yield head(f"Content-Length: {len(body) + 1}", "", type="application/zip")
        yield body
        crowded.wait(30)
        yield b"."

    urls = [wire({"/": answer}).url() for _ in range(count)]
    run = crawl(
        "antenna",
        config=write_list(crawl, urls),
        DOWNLOAD_TIMEOUT=60,
        RETRY_TIMES=0,
        CONCURRENT_REQUESTS_PER_DOMAIN=count,
    )
    assert [item["status"] for item in run.items] == [200] * count
    assert crowded.is_set()

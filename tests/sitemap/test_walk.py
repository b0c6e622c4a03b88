import os

import pytest

from tests.sitemap.sites import listed
from tests.support.command import write_files
from tests.support.server import Answer, page, redirect

FILES = {
    "index.html": page(
        "home",
        "index.html",
        "d",
        "a&b.html#nope",
        "本.html",
        "gone.html",
        "staff/",
        "hidden.html",
        "a.png",
        "closed.html",
    ),
    "d/index.html": page("d", "../doc.pdf", "../a&b.html?from=d"),
    "a&b.html": page("a"),
    "本.html": page("本").encode("cp932"),
    "hidden.html": page("hidden", head="<meta name=robots content=noindex>"),
    "closed.html": page("closed"),
    "draft.html": page("draft"),
    "staff/index.html": page("staff", "../draft.html"),
    "staff/.htaccess": "Require all denied",
    "robots.txt": "User-agent: *\nDisallow: /closed",
    "doc.pdf": b"%PDF",
    "a.png": b"\x89PNG",
}
LISTED = ["/", "/%E6%9C%AC.html", "/a&b.html", "/d/", "/doc.pdf"]


@pytest.fixture
def server(serve):
    routes = {f"/{name}".replace("本", "%E6%9C%AC"): body for name, body in FILES.items()}
    return serve(
        routes
        | {
            "/": FILES["index.html"],
            "/d": redirect("/d/"),
            "/d/": FILES["d/index.html"],
            "/a&b.html?from=d": FILES["a&b.html"],
            "/staff/": Answer(status=403),
            "/doc.pdf": Answer(b"%PDF", type="application/pdf"),
            "/a.png": Answer(b"\x89PNG", type="image/png"),
        }
    )


@pytest.mark.parametrize("on_disk", [True, False])
def test_only_linked_public_pages_are_listed(server, crawl, on_disk):
    options = {"root": write_files(crawl.folder / "root", FILES)} if on_disk else {}
    items = crawl("sitemap", url=server.url(), **options).by_path
    assert listed(crawl.folder / "sitemap.xml") == [server.url(path) for path in LISTED]
    assert sorted(path for path, item in items.items() if item["listed"]) == LISTED
    assert {path: item["verdict"] for path, item in items.items() if not item["listed"]} == {
        "/d": "redirect",
        "/gone.html": "missing",
        "/staff/": "denied",
        "/hidden.html": "ok",
        "/a.png": "ok",
        "/closed.html": "ok",
        **({"/draft.html": "unlinked"} if on_disk else {}),
    }
    assert items["/gone.html"]["referrers"] == [server.url()]
    assert items["/a&b.html"]["missing_fragments"] == ["nope"]
    assert items["/doc.pdf"]["depth"] == 2
    assert bool(server.seen) is not on_disk


def test_a_root_under_a_sub_path_with_its_modification_times(crawl):
    root = write_files(
        crawl.folder / "root",
        {"index.html": page("home", "/sub/d/index.html", "../x.html"), "d/index.html": "d"},
    )
    os.utime(root / "d/index.html", (0, 1714557600))
    crawl("sitemap", url="a.test/sub", root=root, output="out/map.xml")
    assert listed(crawl.folder / "out/map.xml") == ["https://a.test/sub/", "https://a.test/sub/d/"]
    assert "<lastmod>2024-05-01T10:00:00Z</lastmod>" in (crawl.folder / "out/map.xml").read_text()


@pytest.mark.parametrize(
    "routes",
    [
        {},
        {"/": page("home", "a.html"), "/a.html": Answer(status=500)},
        {"/": page("home", head="<meta name=robots content=noindex>")},
    ],
    ids=["no start page", "a page fails", "nothing to list"],
)
def test_an_unsound_walk_leaves_the_old_sitemap(serve, crawl, routes):
    (old := crawl.folder / "sitemap.xml").write_text("old")
    crawl("sitemap", url=serve(routes).url(), RETRY_TIMES=0, expect=1)
    assert old.read_text() == "old"

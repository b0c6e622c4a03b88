import pytest

from tests.sitemap.sites import SITE, static
from tests.support.command import COMMAND, write_files
from tests.support.server import page

FILES = {
    "index.html": page("home", "long.html", "d"),
    "long.html": page("long", "longer.html"),
    "longer.html": page("longer", "d/本.html"),
    "d/index.html": page("d", "本.html", "../staff/"),
    "d/本.html": page("book"),
    "draft.html": page("draft"),
    "staff/index.html": page("staff"),
    "staff/.htaccess": "# staff only\nRequire all denied",
}


@pytest.fixture
def explain(crawl):
    def run(path, *options, expect=0):
        flags = [word for option in options for word in ("-a", option)]
        command = [COMMAND, "explain", path, *flags, "-s", "DOWNLOAD_DELAY=0"]
        return crawl.wait(crawl.popen(command), expect)

    write_files(crawl.folder / "root", FILES)
    return run


@pytest.mark.parametrize("on_disk", [True, False])
def test_a_listed_page_has_its_shortest_chain(explain, crawl, serve, on_disk):
    origin = SITE if on_disk else serve(static(crawl.folder / "root")).origin
    lines = explain("d/本.html", f"url={origin}", *["root=root"] * on_disk).stdout.splitlines()
    book = f"{origin}/d/%E6%9C%AC.html"
    assert lines[0] == f"{book} is listed."
    chain = [f"{origin}/", f"{origin}/d (redirects)", f"{origin}/d/", book]
    assert lines[-5:] == ["Shortest way from a start page, 2 links:", *(f"  {x}" for x in chain)]
    assert [each.name for each in crawl.folder.iterdir()] == ["root"]


@pytest.mark.parametrize(
    ("path", "said"),
    [
        ("/staff/index.html", "Why: staff/.htaccess:2: Require all denied"),
        (f"{SITE}/draft.html", "It is unlinked, yet anyone can fetch it."),
        ("nothing.html", "Why: it does not exist"),
        ("root/draft.html", "File: draft.html"),
    ],
)
def test_an_unlisted_path_has_its_cause(explain, path, said):
    told = explain(path, f"url={SITE}", "root=root").stdout
    assert "is not listed" in told
    assert said in told


def test_another_sites_url_is_refused(explain):
    assert "not below" in explain("http://b.test/", f"url={SITE}", "root=root", expect=2).stderr

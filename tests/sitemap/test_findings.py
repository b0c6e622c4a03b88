import csv
import json

import pytest

from crawlproj.sitemap.findings.names import is_generated, risk_of
from crawlproj.sitemap.findings.occurrences import in_html
from crawlproj.sitemap.findings.tally import standing_findings
from tests.sitemap.sites import SITE, listed_paths, static
from tests.support.command import write_files
from tests.support.server import Answer, redirect

HOME = """\
<meta charset=shift_jis><!-- <a href="gone.html"> -->
<script>write('<a href="gone.html">')</script>
<p>日本語<a title="gone.html" href="gone.html">消えた <b>頁</b></a>
<img alt='A &amp; B' srcset="ok.png 1x, big.png 2x"><a href=gon&#101;.html>again</a>
<style>/* url(bg.png) */ p { background: url("bg.png") }</style>
<a href="d/index.html#no">one</a> <a href="old">moved</a> <link rel=stylesheet href=s.css>
"""
FILES = {
    "d/index.html": '\ufeff<base href="../"><a href="d/#no">two</a><a href="q?a=1&amp;b">q</a>',
    "s.css": "a {}\nb { background: url(bg.png) }",
    "ok.png": "x",
}
PLACES = {
    ("index.html", 3, 34, "gone.html", "消えた 頁"),
    ("index.html", 4, 41, "big.png", "A & B"),
    ("index.html", 4, 61, "gon&#101;.html", "again"),
    ("index.html", 5, 47, "bg.png", None),
    ("index.html", 6, 10, "d/index.html#no", "one"),
    ("index.html", 6, 44, "old", "moved"),
    ("d/index.html", 1, 27, "d/#no", "two"),
    ("d/index.html", 1, 50, "q?a=1&amp;b", "q"),
    ("s.css", 2, 21, "bg.png", None),
}


def findings(run, kind=None):
    return [each for item in run.items for each in item["findings"] if kind in (None, each["kind"])]


def places(run):
    return [tuple(map(f.get, ("page", "line", "column", "href", "text"))) for f in findings(run)]


@pytest.fixture
def root(crawl):
    root = write_files(crawl.folder / "root", FILES)
    (root / "index.html").write_bytes(HOME.replace("\n", "\r\n").encode("cp932"))
    return root


def test_every_link_to_a_fault_has_its_place(crawl, root):
    (root / ".htaccess").write_text("Redirect /old /gone.html")
    run = crawl("sitemap", url=SITE, root=root)
    assert sorted(places(run), key=str) == sorted(PLACES, key=str)
    assert "(linked from index.html:3 and 2 other places)" in run.stderr


def test_a_name_that_stands_once_is_not_always_the_link(crawl):
    files = {
        "index.html": "<a href=a.html></a><a href=b.html></a><a href=c.html></a><a href=d/x.html>",
        "a.html": '<!-- <a href="gone"> -->\n<a href="g%6Fne">',
        "b.html": '<!-- <a href="gone"> -->\n<a href="g&#x6f;ne">',
        "c.html": '<p>\n<a title="a < b" href="gone">',
        "d/x.html": '<script>"<a href=/d/>"</script>\n<a href="./">',
    }
    run = crawl("sitemap", url=SITE, root=write_files(crawl.folder / "root", files))
    assert sorted(each[:4] for each in places(run)) == [
        ("a.html", 2, 10, "g%6Fne"),
        ("b.html", 2, 10, "g&#x6f;ne"),
        ("c.html", 2, 24, "gone"),
        ("d/x.html", 2, 10, "./"),
    ]


def test_a_live_site_is_asked_again_only_for_pages_with_findings(crawl, root, serve):
    site = serve({**static(root), "/old": redirect("/gone.html")})
    run = crawl("sitemap", url=site.url())
    assert set(places(run)) == {
        (site.url("/" + page.removesuffix("index.html")), *rest) for page, *rest in PLACES
    }
    assert (site.paths.count("/"), site.paths.count("/ok.png")) == (2, 1)


def test_a_page_that_cannot_be_read_again_keeps_its_finding(crawl, serve):
    answers = [Answer(status=500), Answer(b"<a href=gone><a href=.env><a href=htpasswd>")]
    others = {"/.env": Answer(b"A=1", type="text/plain"), "/htpasswd": Answer(b"<h1>Usage</h1>")}
    site = serve({"/": lambda seen: answers.pop(), **others})
    run = crawl("sitemap", url=site.url(), fail_on="exposed", expect=3)
    assert sorted((each["kind"], each["page"], each["line"]) for each in findings(run)) == [
        ("exposed", site.url(), None),
        ("missing", site.url(), None),
    ]


def test_what_is_exposed_comes_first_and_is_not_listed(crawl):
    links = ("dump.sql", "schema.sql", "alias.html", "a", "b", "c")
    files = dict.fromkeys(("dump.sql", "schema.sql", "staff/x.html", "staff/y.html"), "x")
    files |= dict.fromkeys(("config.php_bak", "draft.html", "404.html"), "x")
    files["index.html"] = "".join(f"<a href={link}>x</a>\n" for link in links)
    root = write_files(crawl.folder / "root", files | {"staff/.htaccess": "Require all denied"})
    (root / "alias.html").symlink_to("staff/x.html")
    (root / "other.html").symlink_to("staff/y.html")
    run = crawl("sitemap", url=SITE, root=root, accept="*", fail_on="missing,exposed", expect=3)
    exposed = {each["target"].removeprefix(SITE) for each in findings(run, "exposed")}
    assert exposed == {"/dump.sql", "/alias.html", "/other.html", "/config.php_bak"}
    assert [each["page"] for each in findings(run, "unlinked")] == ["draft.html"]
    assert listed_paths(crawl) == ["/", "/schema.sql"]
    assert "found 4 exposed files, 3 broken links" in run.stderr
    assert run.stderr.index("dump.sql (linked from index.html:1") < run.stderr.index("3 broken:")


def test_advice_names_the_mend_and_no_password(crawl):
    links = ("www.example.org/x", "giude/a.html", "/guide/", "/", "/blog/", f"{SITE}/guide/a.html")
    home = "".join(f"<a href={each}>x</a>" for each in (*links, "//me:hush@www.site.test/proj/no"))
    files = {"index.html": home, "guide/index.html": "x", "guide/a.html": "x"}
    root, feed = write_files(crawl.folder / "root", files), crawl.folder / "items.csv"
    crawl("sitemap", "-O", feed, url=f"{SITE}/proj/", root=root)
    text = feed.read_text(encoding="utf-8-sig")
    rows = [json.loads(row["findings"]) for row in csv.DictReader(text.splitlines(keepends=True))]
    advice = {f["href"]: f["message"] for row in rows for f in row if f["kind"] == "missing"}
    assert advice.pop("//me:***@www.site.test/proj/no")
    assert {href: message.partition("; ")[2] for href, message in advice.items()} == {
        "www.example.org/x": "https:// is missing before www.example.org/x",
        "giude/a.html": "did you mean guide/a.html?",
        "/guide/": "did you mean /proj/guide/?",
    }
    assert "hush" not in text


def test_a_finding_that_a_pipeline_overrules_does_not_count():
    finding = {"kind": "missing", "target": f"{SITE}/a"}
    item = {"verdict": "missing", "found_verdict": "missing", "findings": [finding]}
    assert list(standing_findings(item)) == [finding]
    assert list(standing_findings(item | {"verdict": "ok"})) == []


def test_a_link_in_an_include_names_the_included_file(crawl):
    include = '<!--#include virtual="/parts/nav.html" -->'
    files = {"index.html": f"{include}<a href=b.html>b</a>", "b.html": include}
    root = write_files(crawl.folder / "root", files | {"parts/nav.html": "\n<a href=gone>N</a>"})
    run = crawl("sitemap", url=SITE, root=root)
    assert [each for each in places(run) if each[3]] == [("parts/nav.html", 2, 9, "gone", "N")]


def test_skipping_tags_finds_what_reading_them_all_finds():
    source = (
        '<a title="a>b" href="x.html"><!-- <a href="x.html"> --><textarea><a href="x.html">'
        "</textarea>1 < 2 <svg><title/><use href='x.html'/></svg><p>x.html<img data-src=x.html>"
    )
    for near in (None, ["x.html"]):
        found = [each.element for each in in_html(source, near) if each.value == "x.html"]
        assert found == ["a", "use", "img"]


@pytest.mark.parametrize(
    ("names", "when_linked", "when_unlinked"),
    [
        (".env .env.local dump.sql db_backup.sql.gz config.php.bak .git/config id_rsa", True, True),
        ("config.php.20240101 config.php_bak config.php-old wp-config.php.txt", True, True),
        ("htpasswd passwords.txt a/secrets.yml private.key settings.py~", True, True),
        ("schema.sql hello.php.txt build.log ca.pem notes.txt.bak index.old.html", False, True),
        ("password-policy.html password-policy.txt .env.example id_rsa.pub old.png", False, False),
        ("config.php backup.html jquery.min.js release-1.2.tar.gz secret.png old", False, False),
        ("_sources/passwords.rst.txt _sources/library/secrets.rst.txt a.php5", False, False),
    ],
)
def test_a_name_tells_what_should_be_private(names, when_linked, when_unlinked):
    for name in names.split():
        judged = tuple(bool(risk_of(name, linked=linked)) for linked in (True, False))
        assert judged == (when_linked, when_unlinked), name


def test_a_generators_files_are_known_only_beside_its_mark():
    sphinx = {"manual/_static/documentation_options.js"}.__contains__
    assert is_generated("manual/_sources/a.rst.txt", sphinx)
    assert not is_generated("_sources/a.rst.txt", sphinx)
    assert not is_generated("manual/draft.html", sphinx)

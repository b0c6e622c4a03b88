import os
import re
import subprocess
import sys
import unicodedata
import zipfile
from pathlib import Path

import pytest
from selectolax.lexbor import LexborHTMLParser

import crawlproj
from crawlproj.options.sitemap import SitemapOptions
from crawlproj.sitemap.report import (
    access,
    broken,
    faults,
    render,
    report_of,
    script_data,
    unlinked,
    unlisted,
)
from crawlproj.sitemap.report.findings import FindingKind
from crawlproj.sitemap.report.translation import translator
from crawlproj.sitemap.survey import Survey
from crawlproj.utils import times
from tests.sitemap.sites import SITE
from tests.support.command import write_files
from tests.support.server import Answer, page


def links(*targets):
    return "".join(f'<a href="{target}">link</a>' for target in targets)


@pytest.fixture
def root(tmp_path):
    return tmp_path / "www"


def report_on(root, files, **options):
    write_files(root, files)
    settings = {f"SITEMAP_{name.upper()}": value for name, value in options.items()}
    settings |= {"SITEMAP_URL": SITE, "SITEMAP_ROOT": str(root)}
    survey = Survey.of_disk(SitemapOptions.read(settings))
    survey.add_unlinked()
    return LexborHTMLParser(render(report_of(survey), times.now()).decode())


def names(report, section):
    """By kind, without the parts of findings."""
    return {
        kind.css_first("h3").text(): [each.text() for each in kind.css(".kind > ul > li > .name b")]
        for kind in report.css(f"#{section} .kind")
    }


def test_broken_links_are_grouped_by_cause_and_the_most_linked_come_first(root):
    composed = "ガイド.html"
    targets = ["a.html", "docs/old/1.html", "docs/old/deep/2.html", "A.html", composed, "docs/"]
    targets += ["dangling.html", "http://[", "once.html", "twice.html"]
    files = {"index.html": links(*targets), "a.html": links("twice.html"), "docs/x.txt": ""}
    root.mkdir()
    (root / "dangling.html").symlink_to("nowhere")
    report = report_on(root, {**files, unicodedata.normalize("NFD", composed): ""})
    assert names(report, "broken") == {
        "Missing folders": ["/docs/old/"],
        "Spelt differently from the file": [f"/{composed}", "/A.html"],
        "Missing files": ["/twice.html", "/once.html"],
        "Folders without an index": ["/docs/"],
        "Dangling symbolic links": ["/dangling.html"],
        "Malformed URLs": ["http://["],
    }
    text = report.css_first("#broken").text()
    assert all(words in text for words in ("2 URLs on 1 page", "letter case", "is NFD"))
    assert report.css_first('nav a[href="#broken"] b').text() == "9"


def test_every_page_that_holds_a_broken_link_is_named_while_the_report_stays_small(
    root, monkeypatch
):
    pages = {f"{number}.html": links("gone.html") for number in range(30)}
    files = {"index.html": links(*pages), **pages}
    assert len(report_on(root, files).css("#broken .pages a")) == 30
    monkeypatch.setattr("crawlproj.sitemap.report.page._PLACES_IN_ALL", 20)
    report = report_on(root, files)
    assert len(report.css("#broken .pages a")) == 10
    assert report.css_first("#broken .more").text() == "20 more"


def test_exposed_files_come_first_and_the_heading_is_the_sum_of_the_tiles(root):
    strays = "img/a.png img/b.png draft.html a.php~ db.sql.gz .env .git/HEAD .git/refs/x"
    files = {
        "index.html": links(".env", "old/1", "old/2"),
        **dict.fromkeys(strays.split(), "x" * 600),
    }
    report = report_on(root, files)
    assert report.css_first("section").id == "exposed"
    order = ["/.git/", "/.env", "/db.sql.gz", "/a.php~"]
    assert list(names(report, "exposed").values()) == [[name] for name in order]
    assert list(names(report, "unlinked").values()) == [["/draft.html"], ["/img/"]]
    assert "Version control; Keys" in report.css_first("header").text()
    assert report.css_first("#exposed li small").text() == "2 files, 1.2 kB"
    assert [each.text() for each in report.css("nav a:not(.quiet) b")] == ["5", "2", "3"]
    assert report.css_first("h1 small").text() == "10 findings"


def test_a_generators_own_files_are_folded_and_not_counted(root):
    shipped = ["index.html", "404.html", "search/search_index.json", "css/base.css"]
    report = report_on(root, dict.fromkeys(shipped, ""))
    assert report.css_first("h1 small").text() == "no problems found"
    assert len(names(report, "unlisted")["Unlinked, but expected"]) == 3
    assert not report.css("details[open]")


def test_a_closed_page_behind_a_symbolic_link_is_a_problem(root):
    write_files(root, {"staff/a.html": "", "staff/.htaccess": "Require all denied"})
    (root / "open.html").symlink_to("staff/a.html")
    report = report_on(root, {"index.html": links("open.html")})
    assert list(names(report, "exposed").values()) == [["/open.html"]]
    assert report.css_first("h1 small").text() == "1 finding"


@pytest.mark.parametrize("failing", ["/", "/a.html"])
def test_a_failed_walk_is_reported_with_its_cause(serve, crawl, failing):
    site = serve({"/": page("home", "a.html", "gone.html"), failing: Answer(status=500)})
    run = crawl("sitemap", url=site.url(), report="report.html", RETRY_TIMES=0, expect=1)
    report = LexborHTMLParser((crawl.folder / "report.html").read_text())
    assert report.css_first("h1 small").text().startswith("the run failed")
    assert "(500)" in report.css_first("#failure").text()
    assert bool(report.css("#broken")) == (failing != "/")
    assert not report.css("nav .good")
    assert "Only the report was written" in run.stderr
    assert not (crawl.folder / "sitemap.xml").exists()


def test_the_japanese_report_leaves_none_of_our_english(root):
    targets = ["A.html", "a.htm", "old/1", "old/2", "a.html#x", "d", ".env", "www.other.test/x"]
    files = {"index.html": links(*targets), "a.html": "", "d/index.html": "", "b.html": ""}
    report = report_on(root, files, language="ja")
    assert report.css_first("html").attributes["lang"] == "ja"
    assert "a.html とは大文字・小文字だけが違います" in report.css_first("#broken").text()
    report.strip_tags(["script", "style"])
    assert not re.findall("[a-z]+ [a-z]+", report.body.text(separator="|"))


def test_every_kind_and_every_phrase_of_the_script_has_its_japanese():
    phrases = {*script_data.PHRASES, *script_data.COLUMNS} - {"href"}
    for module in (access, broken, faults, unlinked, unlisted):
        for value in vars(module).values():
            for each in value.values() if isinstance(value, dict) else [value]:
                phrases.update(each[:2] if isinstance(each, FindingKind) else ())
    assert [each for each in phrases if translator("ja")(each) == each] == []


def test_fragments_errors_unlisted_urls_and_depths(root):
    files = {
        "index.html": links("a.html#目次", "big.html", "staff/", "loop/a.html"),
        "a.html": links("deep.html"),
        "big.html": "x" * 2000,
        "deep.html": "",
        "staff/.htaccess": "Require all denied",
    }
    root.mkdir()
    (root / "loop").symlink_to(".")
    report = report_on(root, files, depth=1, max_html_size=1000)
    assert report.css_first("#fragments .parts b").text() == "#目次"
    assert list(names(report, "errors").values()) == [["/big.html"], ["/loop/a.html"]]
    assert names(report, "unlisted") == {
        "Closed to visitors": ["/staff/"],
        "Excluded": ["/deep.html"],
    }
    assert not report.css("#unlisted details[open]")
    bars = [
        [cell.text() for cell in row.css("th, td")[:2]] for row in report.css("#depth tbody tr")
    ]
    assert bars == [["0", "1"], ["1", "2"], ["cut", "1"]]


def test_exposed_files_are_grouped_by_the_line_that_was_to_close_them(root):
    files = {"index.html": links("s/a.html"), "s/a.html": "", "s/.htaccess": "Require all denied"}
    report = report_on(root, files, server="plain")
    assert names(report, "exposed")["Closed only by .htaccess"] == [
        "s/.htaccess:1: Require all denied",
        ".ht* files, which only Apache hides",
    ]
    assert "/s/a.html" in report.css_first("#exposed .parts").text()


def test_htaccess_pitfalls(root):
    files = {
        "index.html": "",
        "b/.htaccess": "Order sideways",
        "s/t/.htaccess": "Allow from all",
        "s/.htaccess": "Deny from all\nAllow from 10.*",
    }
    assert names(report_on(root, files), "htaccess") == {
        "Lines that open a folder": ["s/t/.htaccess:1: Allow from all"],
        "Lines that break a folder": ["b/.htaccess:1: Order sideways"],
        "Lines that match nobody": ["s/.htaccess:2: Allow from 10.*"],
    }
    assert not report_on(root, files, access_check=False).css("#htaccess")


def test_a_line_that_the_host_skips(root):
    files = {"index.html": "", "_redirects": "/a /b\n\u3000\n/alone"}
    assert names(report_on(root, files, server="netlify"), "rules") == {
        "Lines that the host skips": ["_redirects:3: /alone (the target is missing)"]
    }


def test_a_sound_site_says_so_and_what_was_not_checked(root):
    header = report_on(root, {"index.html": links("https://other.test/")}).css_first("header")
    assert "no problems found" in header.text()
    assert "Not checked: 1 outside link" in header.text()


def test_hostile_names_stay_text(root):
    markup = "\"'><img src=x onerror=alert(1)>"
    targets = ["#%3Cscript%3Ealert(1)%3C/script%3E", "http://[<img src=x>", "javascript:alert(1)"]
    targets += ["a%00b/c.html", f"{'n' * 300}/x.html", "%E2%80%AEgpj.html", "http://ann:secret@["]
    files = {"index.html": links(*targets), f"{markup}.html": "", os.fsdecode(b"\xff\x1b.txt"): ""}
    report = report_on(root, files)
    assert not report.css("img")
    assert [each.id for each in report.css("script")] == ["data", None]
    assert all(a.attributes["href"].startswith(("#", f"{SITE}/")) for a in report.css("a"))
    text = report.css_first("main").text()
    assert all(each in text for each in (markup, "#<script>", r"\xff\x1b.txt", r"\u202egpj"))
    assert not any(each in report.html for each in ("\u202e", "\x1b", "secret@"))


def test_a_live_walk_infers_missing_folders_and_groups_outside_links_by_host(serve, crawl):
    other = serve({"/wall": Answer(status=403)})
    targets = ["d/a.html", "d/gone.html", "d/old/1.html", "d/old/x/2.html", "lone/1.html"]
    targets += map(other.url, ("/1", "/2", "/wall"))
    site = serve({"/": page("home", *targets), "/d/a.html": page("a")})
    run = crawl("sitemap", url=site.url(), report="report.html", check_external=True)
    assert "Wrote report.html (6 findings)" in run.stderr
    report = LexborHTMLParser((crawl.folder / "report.html").read_text())
    assert names(report, "broken") == {
        "Missing folders": ["/d/old/"],
        "Missing files": ["/d/gone.html", "/lone/1.html"],
        "On other sites": [other.url("/")],
    }
    assert list(names(report, "unlisted").values()) == [[other.url("/wall")]]
    assert "noindex" in report.css_first("meta[name=robots]").attributes["content"]


@pytest.mark.parametrize("other", ["output", "state"])
def test_the_report_may_not_replace_another_file_of_the_run(crawl, root, other):
    write_files(root, {"index.html": ""})
    run = crawl("sitemap", url=SITE, root=root, report="./same", **{other: "same"}, expect=2)
    assert "both name same" in run.stderr


def test_the_templates_load_from_a_zipped_egg(tmp_path):
    package, egg = Path(crawlproj.__file__).parent, tmp_path / "project.egg"
    with zipfile.ZipFile(egg, "w") as archive:
        for file in package.rglob("*"):
            if file.suffix in (".py", ".html", ".css", ".js"):
                archive.write(file, file.relative_to(package.parent))
    script = (
        "from crawlproj import times; from crawlproj.sitemap.report import *;"
        "from crawlproj.sitemap.report import depths; assert '.egg' in depths.__file__;"
        "render(Report('https://a.test/', [], [], [depths.Bar('0', 1)], []), times.now())"
    )
    environment = {**os.environ, "PYTHONPATH": str(egg)}
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, env=environment, check=True)

"""The formats, the baseline and the guess at a folder's address, without a crawl."""

import json
from collections import Counter
from pathlib import Path
from xml.etree import ElementTree

import pytest
from scrapy.settings import Settings

from crawlproj.options.sitemap import SitemapOptions
from crawlproj.sitemap.linkcheck import baseline
from crawlproj.sitemap.linkcheck.folder import html_files, published_address
from crawlproj.sitemap.linkcheck.formats import render
from crawlproj.sitemap.linkcheck.places import Places
from crawlproj.sitemap.linkcheck.selection import is_ignored
from crawlproj.utils.errors import InputError
from crawlproj.web.patterns import Pattern
from tests.support.command import write_files

BASE = "https://example.com/"
HOSTILE = "x\n::stop-commands::y\r%0A\x1b[2J\x9b\u2028]]><b>\uffff[a](1){0}##[error]\udcff"


def finding(**changes):
    return {
        "kind": "missing",
        "page": "a b.html",
        "line": 3,
        "column": 7,
        "href": "gone.html",
        "text": "お茶",
        "target": f"{BASE}gone.html",
        "message": "no such file",
        "page_url": f"{BASE}a%20b.html",
    } | changes


def shown(format, *findings, root="public"):
    return render(format, findings, Places(root and Path(root), BASE)).decode()


def test_text_names_files_from_the_working_directory():
    line = "public/a b.html:3:7: gone.html: no such file\n"
    assert shown("text", finding()) == shown("text", finding(), root=Path.cwd() / "public") == line
    assert shown("text", finding(page=BASE), root=None).startswith(f"{BASE}:3:7: ")
    assert shown("text", finding(page="::error::x"), root=".").startswith("./::")


def test_json_has_the_documented_fields():
    expected = finding()
    del expected["page_url"]
    assert json.loads(shown("json", finding())) == [expected]
    assert json.loads(shown("json", finding(text=HOSTILE[:-1])))[0]["text"] == HOSTILE[:-1]
    assert shown("json") == "[]\n"


def test_junit_has_a_case_for_each_finding_or_one_that_passes():
    suite = ElementTree.fromstring(shown("junit", finding(), finding(href=HOSTILE)))[0]
    assert (suite.get("tests"), suite.get("failures")) == ("2", "2")
    assert suite[0].get("file") == "public/a b.html"
    assert "]]><b>" in suite[1].find("failure").text
    clean = ElementTree.fromstring(shown("junit"))[0]
    assert (clean.get("failures"), len(clean), len(clean[0])) == ("0", 1, 0)


def sarif_run(*findings, **options):
    log = json.loads(shown("sarif", *findings, **options))
    assert log["version"] == "2.1.0"
    return log["runs"][0]


def test_sarif_has_rules_relative_uris_and_lasting_fingerprints():
    run = sarif_run(finding(), finding(line=9), finding(kind="fragment", href="[a](1){0}"))
    results, rules = run["results"], run["tool"]["driver"]["rules"]
    assert [rules[x["ruleIndex"]]["id"] for x in results] == [x["ruleId"] for x in results]
    assert results[0]["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": "public/a%20b.html"},
        "region": {"startLine": 3, "startColumn": 7},
    }
    assert results[2]["message"]["text"].startswith(r"\[a\](1){{0}}")
    assert len({x["partialFingerprints"]["link/v1"] for x in results}) == 3
    (moved,) = sarif_run(finding(line=50), root="/elsewhere")["results"]
    assert moved["partialFingerprints"] == results[0]["partialFingerprints"]
    assert moved["locations"][0]["physicalLocation"]["artifactLocation"]["uri"] == "a%20b.html"
    assert sarif_run()["results"] == []


def test_github_escapes_properties_and_messages():
    assert shown("github", finding(page="a,b::c.html", href="%0A")) == (
        "::error file=public/a%2Cb%3A%3Ac.html,line=3,col=7,title=Broken link"
        "::%250A: no such file\n"
    )


@pytest.mark.parametrize("format", ["text", "github", "json", "junit", "sarif"])
def test_text_from_a_page_stays_text(format):
    output = shown(format, finding(**dict.fromkeys(("page", "href", "text", "message"), HOSTILE)))
    assert not set(output) & set("\r\x1b\x9b\u2028")
    assert "\n::stop" not in output
    if format in ("text", "github"):
        assert output.count("\n") == 1
        assert "##[" not in output


@pytest.mark.parametrize("source", ["#節$", "%E7%AF%80", r"^\.\./a", "^https://example"])
def test_ignore_sees_the_target_decoded_and_the_href(source):
    link = finding(target=f"{BASE}a.html#%E7%AF%80", href="../a.html")
    assert is_ignored(link, [Pattern("other"), Pattern(source)])
    assert not is_ignored(link, [Pattern("a b")])


def test_an_ignore_list_may_be_a_file_as_it_was_saved():
    def read(text):
        return SitemapOptions.read(Settings(settings | {"SITEMAP_IGNORE": [text]})).ignore

    settings = {"SITEMAP_URL": BASE, "SITEMAP_LINKCHECK": "text"}
    saved = "\ufeff/old/ \r\n\u3000\r\n\u3000下書き\r\na\\ \r\n"
    assert [each.source for each in read(saved)] == ["/old/", "下書き", "a\\ "]
    for text, cause in (("a\n||||||| base\nb", "merge"), ("\udc89\udcba", "UTF-8")):
        with pytest.raises(InputError, match=cause):
            read(text)


def test_the_baseline_counts_repeats_and_forgets_the_address():
    known = Counter(baseline.identity_of(finding(), BASE) for _ in range(2))
    other = "http://127.0.0.1:8000/"
    moved = [finding(line=line, target=f"{other}gone.html") for line in (5, 6, 7)]
    assert baseline.compare(moved, known, other) == (moved[2:], Counter())
    assert baseline.compare(moved[:1], known, other)[1].total() == 1


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp932"])
def test_a_converted_baseline_reads_the_same(tmp_path, encoding):
    file = tmp_path / "b.json"
    known = Counter([baseline.identity_of(finding(page="お茶の案内.html"), BASE)])
    baseline.write_baseline(file, known)
    file.write_bytes(file.read_text("utf-8").replace("\n", "\r\n").encode(encoding))
    assert baseline.read_baseline(file) == known


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"version": 1', '"version": 2', "newer"),
        ('"version": 1', '"version": "1"', "damaged"),
        ('"count": 1', '"count": -1', "damaged"),
        ("]", "", "damaged"),
        ("  ]", "=======\n  ]", "line 6 was left by an unfinished merge"),
        ("gone", "g\udce9ne", "not valid UTF-8"),
        ("linkcheck", "other", "not a baseline"),
    ],
)
def test_a_bad_baseline_is_refused_by_name(tmp_path, old, new, cause):
    file = tmp_path / "b.json"
    baseline.write_baseline(file, Counter([baseline.identity_of(finding(), BASE)]))
    file.write_text(file.read_text().replace(old, new), errors="surrogateescape")
    with pytest.raises(InputError, match=rf"b\.json .*{cause}"):
        baseline.read_baseline(file)


@pytest.mark.parametrize(
    ("files", "address"),
    [
        ({"a/index.html": f"<link href={BASE}proj/a/ rel=canonical>"}, f"{BASE}proj/"),
        ({"index.html": f'<link rel="canonical" href="{BASE}en/">', "en/index.html": ""}, None),
        ({"a.html": "", "sitemap.xml": f"<loc>{BASE}v1/a</loc>"}, f"{BASE}v1/"),
        ({"a.html": f'<link rel="canonical" href="{BASE}another.html">'}, None),
    ],
)
def test_the_address_comes_from_canonical_links_or_the_sitemap(tmp_path, files, address):
    write_files(tmp_path, files)
    assert published_address(tmp_path, html_files(tmp_path, ["html"])) == address

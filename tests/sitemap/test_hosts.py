import pytest

from crawlproj.docroot.hosts import HOSTS
from crawlproj.options.sitemap import SitemapOptions
from crawlproj.run.outcome import Outcome
from crawlproj.sitemap.findings.mistakes import note_mistakes
from crawlproj.sitemap.survey import Survey
from tests.sitemap.sites import SITE
from tests.support.command import write_files
from tests.support.server import page

NAMES = """index.html file.html folder/index.html both.html both/index.html bare/a.png 日本.html
.env .htaccess .git/config .well-known/a _static/a.css _headers notes.md vendor/a.js"""
FILES = dict.fromkeys(NAMES.split(), "x")
# A file that is served, a status with its target, or ? for unknown.
#   URL                nginx           github-pages    netlify         cloudflare
SPELLINGS = """
/                   index.html      index.html      index.html      index.html
/index.html         index.html      index.html      index.html      308:/
/file               404             file.html       file.html       file.html
/file/              404             404             301:/file       308:/file
/file.html?a=1      file.html       file.html       file.html       308:/file?a=1
/file.html/         404             404             404             404
/FILE.html          404             404             file.html       404
/folder?a           301:/folder/?a  301:/folder/?a  301:/folder/?a  308:/folder/?a
/both               301:/both/      both.html       both.html       both.html
/both/              both/index.html both/index.html 301:/both       both/index.html
/both/index.html    both/index.html both/index.html both/index.html 308:/both/
/bare/              403             404             404             404
/bare//a.png        bare/a.png      bare/a.png      bare/a.png      bare/a.png
/%E6%97%A5%E6%9C%AC 404             日本.html       日本.html       日本.html
/.env               .env            404             404             .env
/.htaccess          .htaccess       .htaccess       404             .htaccess
/.git/config        .git/config     404             404             404
/.well-known/a      .well-known/a   404             .well-known/a   .well-known/a
/_static/a.css      _static/a.css   404             _static/a.css   _static/a.css
/_headers           _headers        404             404             404
/vendor/a.js        vendor/a.js     vendor/a.js     vendor/a.js     vendor/a.js
/notes.html         404             ?               404             404
/%2e%2e/secret      400             400             400             400
/bare%2f..%2f..%2fx 400             400             400             400
/100%.png           400             400             400             400
/a%00               400             400             400             400
"""
# The rules, a URL, and the answers of Netlify and Cloudflare.
RULES = [
    ("/old /file", "/old?a=1", "301:/file?a=1", "302:/file?a=1"),
    ("/old /file", "/old/", "301:/file", "404"),
    ("/old /file", "/OLD", "404", "404"),
    ("# a\n\n /old /file#b 308 # c", "/old", "308:/file#b", "308:/file#b"),
    ("/old /1\n/o* /2\n/old /3", "/old", "301:/1", "302:/1"),
    ("/o* /2\n/old /3", "/old", "301:/2", "302:/2"),
    ("/file /new", "/file", "file.html", "302:/new"),
    ("/file /new 301!", "/file", "301:/new", "file.html"),
    ("/a/* /b/:splat", "/a/x%3F/y", "301:/b/x%3F/y", "302:/b/x%3F/y"),
    ("/a/* /b/:splat", "/a", "301:/b/", "404"),
    ("/a/*.htm /b/:splat", "/a/x.htm", "404", "302:/b/x"),
    ("/:y/:year /:year-:y", "/1/2", "301:/2-1", "302:/2-1"),
    ("/:y/:year /:year-:y", "/1/2/3", "404", "404"),
    ("/old https://b.test/x", "/old", "301:https://b.test/x", "302:https://b.test/x"),
    ("/api/* https://b.test/:splat 200", "/api/x", "?", "404"),
    ("https://b.test/* /x 301!", "/file", "file.html", "file.html"),
    (f"{SITE}/old /x", "/old", "301:/x", "404"),
    ("/old /file.html 200", "/old", "file.html", "file.html"),
    ("/old /folder 200", "/old", "folder/index.html", "folder/index.html"),
    ("/v/* /bare/:splat 200", "/v/a.png", "bare/a.png", "bare/a.png"),
    ("/v/* /bare/:splat 200", "/v/b.png", "404", "404"),
    ("/old /_headers 200", "/old", "404", "404"),
    ("/old /../secret 200", "/old", "400", "400"),
    ("/old /file 410", "/old", "410", "404"),
    ("/file /index.html 404!", "/file", "404", "file.html"),
    ("/* /index.html 200", "/dead", "404", "404"),
    ("/* /index.html 200", "/file", "file.html", "file.html"),
    ("/app/* /file 200", "/app/route", "?", "?"),
    ("/app/* /file 200", "/app/a.png", "404", "404"),
    ("/shop id=:id /x/:id", "/shop?id=1", "?", "404"),
    ("/shop id=:id /x/:id", "/shop", "404", "404"),
    ("/shop /jp 302 Country=jp", "/shop", "?", "404"),
    ("/ /ja 302! Language=ja", "/", "index.html", "index.html"),
    ("/folder/* 200! Role=staff", "/folder/", "?", "folder/index.html"),
    ("/" + ":a-" * 40 + "/x /y", "/" + "-" * 2000, "404", "404"),
]


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    folder = tmp_path_factory.mktemp("hosts")
    (folder / "secret").write_text("x")
    return write_files(folder / "root", FILES)


def answer(host, url, base=SITE):
    judgement = host.judge(url)
    if judgement.location:
        return f"{judgement.status}:{judgement.location.removeprefix(base)}"
    return judgement.path if judgement.status == 200 else str(judgement.status or "?")


def survey_of(root, files, server, url=SITE):
    settings = {"SITEMAP_URL": url, "SITEMAP_ROOT": write_files(root, files)}
    survey = Survey.of_disk(SitemapOptions.read({**settings, "SITEMAP_SERVER": server}))
    survey.add_unlinked()
    return survey


def verdicts(survey):
    return {
        each.url.removeprefix(SITE): "listed" if each.listed else each.answer.verdict
        for each in survey.resources
    }


@pytest.mark.parametrize("prefix", ["", "/proj"])
@pytest.mark.parametrize(("column", "server"), list(enumerate(HOSTS, 1)))
def test_each_spelling_gets_the_hosts_answer(root, column, server, prefix):
    (root / "_redirects").write_text("")
    host = HOSTS[server](root, f"{SITE}{prefix}/")
    expected = {row[0]: row[column] for row in map(str.split, SPELLINGS.strip().splitlines())}
    if prefix:
        expected |= {"/%2e%2e/secret": "?", "/bare%2f..%2f..%2fx": "?", "": "301:/"}
    assert {url: answer(host, prefix + url, SITE + prefix) for url in expected} == expected


def test_rules_of_netlify_and_cloudflare(root):
    found = []
    for rules, url, *_ in RULES:
        (root / "_redirects").write_text(rules)
        hosts = [HOSTS[name](root, SITE) for name in ("netlify", "cloudflare")]
        found.append((rules, url, *(answer(host, url) for host in hosts)))
    assert found == RULES


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "shift_jis", "utf-16"])
def test_a_copy_from_windows_reads_the_same(tmp_path, encoding):
    text = "/会社案内\t/お知らせ\t301\r\n# 古いページ\r\n/alone\r\n"
    (tmp_path / "_redirects").write_bytes(text.encode(encoding))
    for name in ("netlify", "cloudflare"):
        host = HOSTS[name](tmp_path, SITE)
        moved = answer(host, "/%E4%BC%9A%E7%A4%BE%E6%A1%88%E5%86%85")
        assert moved == "301:/%E3%81%8A%E7%9F%A5%E3%82%89%E3%81%9B"
        assert [each.partition(" (")[0] for each in host.warnings] == ["_redirects:3: /alone"]


@pytest.mark.parametrize(
    ("server", "lines"),
    [
        ("netlify", ["a /b", "/a b", "/a /b 30", "/a /b 999", "/*/a /b", "/a x=1"]),
        ("netlify", ["/a /b\u3000301", "/a /b\u3000", "/a\xa0/b /c", "<<<<<<< HEAD"]),
        ("cloudflare", ["/a /b 404", "/a /b 301!", "/*/* /b", "/a /b 302 Country=jp"]),
        ("cloudflare", ["/* /index.html 200", "/a?b /c", "/a /" + "b" * 1000]),
    ],
)
def test_a_bad_line_is_a_warning_and_the_rest_still_counts(tmp_path, server, lines):
    write_files(tmp_path, {"_redirects": "\n".join([*lines, "/old /new 301"])})
    host = HOSTS[server](tmp_path, SITE)
    assert [int(each.split(":")[1]) for each in host.warnings] == [*range(1, len(lines) + 1)]
    assert answer(host, "/old") == "301:/new"


def test_cloudflare_drops_rules_past_its_limit(tmp_path):
    write_files(tmp_path, {"_redirects": "".join(f"/{n}/* /x\n" for n in range(101))})
    host = HOSTS["cloudflare"](tmp_path, SITE)
    assert (answer(host, "/99/a"), answer(host, "/100/a")) == ("302:/x", "404")
    assert len(host.warnings) == 1


def test_netlify_toml_comes_after_redirects(tmp_path):
    toml = '[[redirects]]\nfrom="/*"\nto="/toml"\nstatus=302\n[[redirects]]\nfrom=1\n'
    write_files(tmp_path, {"_redirects": "/a /first", "netlify.toml": toml})
    host = HOSTS["netlify"](tmp_path, SITE)
    assert (answer(host, "/a"), answer(host, "/b")) == ("301:/first", "302:/toml")
    assert host.warnings == ["netlify.toml:5: [[redirects]] (from has the wrong type)"]
    write_files(tmp_path, {"netlify.toml": "[["})
    assert HOSTS["netlify"](tmp_path, SITE).warnings[0].startswith("netlify.toml: ")


@pytest.mark.parametrize(
    "files",
    [
        {".nojekyll": ""},
        {"_config.yml": "include: ['_static']\n"},
        {"_config.yml": "include:\r\n  - a # b\r\n\r\n  - _st*\r\ntitle: x\r\n"},
    ],
)
def test_github_pages_can_be_told_to_publish_underscores(tmp_path, files):
    write_files(tmp_path, {"_static/a.css": "", **files})
    assert answer(HOSTS["github-pages"](tmp_path, SITE), "/_static/a.css") == "_static/a.css"


@pytest.mark.parametrize("server", HOSTS)
def test_symbolic_links_and_access_files(tmp_path, server):
    root = write_files(tmp_path / "root", {".htaccess": "Require all denied\nNonsense"})
    (root / "shared").symlink_to(write_files(tmp_path / "shared", {"index.html": page("s")}))
    (root / "loop").symlink_to(".")
    (root / "gone.png").symlink_to("nowhere")
    survey = survey_of(root, {"index.html": page("home", "shared/", "loop/", "gone.png")}, server)
    found = verdicts(survey)
    links = [found[url] for url in ("/", "/shared/", "/loop/", "/gone.png")]
    assert links == ["listed", "listed", "excluded", "missing"]
    assert ("/.htaccess" in found) == (server != "netlify")
    assert survey.pitfalls == []


@pytest.mark.parametrize(
    ("server", "about"),
    [("github-pages", "about.html"), ("netlify", "about.html"), ("cloudflare", "about")],
)
def test_a_site_under_a_path_lists_a_page_once_and_reports_dead_links(tmp_path, server, about):
    files = {
        "index.html": page("home", "about", "about.html", "docs", "dead"),
        "about.html": page("about"),
        "docs/index.html": page("docs"),
        "_redirects": "/* /proj/index.html 200",
    }
    found = verdicts(survey_of(tmp_path, files, server, f"{SITE}/proj/"))
    listed = [url for url in found if found[url] == "listed"]
    assert listed == ["/proj/", f"/proj/{about}", "/proj/docs/"]
    assert found["/proj/dead"] == "missing"
    assert "/proj/_redirects" not in found


def test_the_summary_names_a_bad_line(tmp_path):
    files, outcome = {"index.html": page("home"), "_redirects": "\n/alone"}, Outcome()
    note_mistakes(survey_of(tmp_path, files, "netlify"), outcome)
    assert outcome.problems.examples == {
        "ignored by the host": ["_redirects:2: /alone (the target is missing)"]
    }

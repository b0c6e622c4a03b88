import os
import subprocess
from pathlib import Path

import pytest

from crawlproj.sitemap.output.sitemap_files import MOST_BYTES, sitemap_files
from crawlproj.sitemap.output.urlset import SitemapEntry
from crawlproj.sitemap.sources.fingerprint import page_fingerprint
from tests.sitemap.sites import NAMESPACE, SITE, listed, listed_paths, parsed
from tests.support.command import write_files
from tests.support.server import page


@pytest.fixture
def root(crawl):
    files = {f"{name}.html": page(name) for name in "abc"}
    return write_files(crawl.folder / "root", files | {"index.html": page("home", *files)})


def dates(crawl, root, **options):
    items = crawl("sitemap", url=SITE, root=root, **options).items
    return {item["path"]: item["lastmod"] for item in items if item["listed"]}


def write_all(files):
    for path, content in files.items():
        path.write_bytes(content)


@pytest.mark.parametrize("suffix", [".xml", ".xml.gz"])
def test_a_long_list_becomes_an_index_whose_parts_go_when_it_shrinks(crawl, root, suffix):
    output, urls = root / f"sitemap{suffix}", [f"{SITE}/{n}" for n in range(50_001)]
    write_all(sitemap_files([SitemapEntry(url) for url in urls], output, f"{SITE}/", "xml"))
    assert parsed(output).tag == f"{NAMESPACE}sitemapindex"
    assert listed(output) == [f"{SITE}/sitemap-{n}{suffix}" for n in (1, 2)]
    assert listed(root / f"sitemap-1{suffix}") == urls[:-1]
    assert listed(root / f"sitemap-2{suffix}") == urls[-1:]

    (root / f"sitemap-3{suffix}").write_text("somebody else's")
    run = crawl("sitemap", url=SITE, root=root, output=output)
    assert sorted(each.name for each in root.glob("sitemap*")) == [
        f"sitemap-3{suffix}",
        output.name,
    ]
    assert len(listed(output)) == 4
    assert f"Sitemap: {SITE}/{output.name}" in run.stderr


def test_no_file_is_over_the_size_limit():
    entries = [SitemapEntry(f"{SITE}/{n}{'&' * 2000}") for n in range(5300)]
    files = sitemap_files(entries, Path("sitemap.xml"), f"{SITE}/", "xml")
    assert len(files) == 3
    assert MOST_BYTES - 20_000 < max(map(len, files.values())) <= MOST_BYTES


def test_a_list_has_one_url_a_line(crawl, root):
    crawl("sitemap", url=SITE, root=root, format="list", output="urls.txt", exclude="^[bc]")
    assert (crawl.folder / "urls.txt").read_text() == f"{SITE}/\n{SITE}/a.html\n"


def test_only_public_images_and_mutual_languages_are_named(crawl):
    def alternate(language, href):
        return f'<link rel=alternate hreflang="{language}" href="{href}">'

    images = "<img src=a.png><img src=gone.png><img src=no/b.png><img src=//cdn.test/c.png>"
    files = {
        "index.html": alternate("en", "en.html") + alternate("de", "de.html") + images,
        "en.html": alternate("ja", "index.html") + alternate("en", "en.html"),
        "de.html": "names nobody",
        "a.png": "a",
        "no/b.png": "b",
        "robots.txt": "User-agent: *\nDisallow: /no/",
    }
    root = write_files(crawl.folder / "root", files)
    crawl("sitemap", url=SITE, root=root, images=True, hreflang=True)
    home, german, english = parsed(crawl.folder / "sitemap.xml")
    found = [each.text for each in home.findall("{*}image/{*}loc")]
    assert found == [f"{SITE}/a.png", "https://cdn.test/c.png"]
    for version in home, english:
        links = {each.get("hreflang"): each.get("href") for each in version.findall("{*}link")}
        assert links == {"en": f"{SITE}/en.html", "ja": f"{SITE}/"}
    assert not german.findall("{*}link")


def test_git_dates_each_file_by_its_commit_and_a_shallow_clone_gives_none(crawl, root):
    def git(*words, date="2020-01-01T00:00:00Z"):
        identity = ["-c", "user.name=test", "-c", "user.email=test@site.test"]
        environment = os.environ | {"GIT_COMMITTER_DATE": date}
        subprocess.run(["git", *identity, *words], cwd=crawl.folder, env=environment, check=True)

    assert "not a git" in crawl("sitemap", url=SITE, root=root, lastmod="git", expect=2).stderr
    git("init", "-q")
    git("add", "root/index.html", "root/a.html")
    git("commit", "-qm", "one")
    git("add", "root/b.html")
    git("commit", "-qm", "two", date="2021-02-03T04:05:06Z")
    assert dates(crawl, root, lastmod="git") == {
        "index.html": "2020-01-01T00:00:00Z",
        "a.html": "2020-01-01T00:00:00Z",
        "b.html": "2021-02-03T04:05:06Z",
        "c.html": None,
    }
    git("clone", "-q", "--depth=1", crawl.folder.as_uri(), "shallow")
    run = crawl("sitemap", url=SITE, root="shallow/root", lastmod="git")
    assert "shallow" in run.stderr
    assert "lastmod" not in (crawl.folder / "sitemap.xml").read_text()


def test_a_rebuild_moves_only_the_dates_of_changed_content(crawl, root):
    for file in root.iterdir():
        os.utime(file, (0, 1714557600))
    before = dates(crawl, root, lastmod="content", state="state.db")
    assert set(before.values()) == {"2024-05-01T10:00:00Z"}
    write_files(root, {"a.html": page("a"), "b.html": page("b", text="Other words.")})
    write_files(root, {"c.html": page("c") + "<footer>Build 77</footer>"})
    after = dates(crawl, root, lastmod="content", state="state.db")
    assert [path for path in after if after[path] != before[path]] == ["b.html"]


@pytest.mark.parametrize(
    ("template", "old", "new", "changes"),
    [
        ("<p>Text<p>Generated by javadoc on {}", "2024-05-01 10:00", "2025-01-02 11:30", False),
        ("<p>Text<p>Last updated on {}", "May 01, 2024", "Jun 12, 2025", False),
        ("<p>本文<p>最終更新: {}", "2024年5月1日", "2025年12月3日", False),
        ("<script src=app.{}.js></script><img src=a.png?v={}>", "1a", "2b", False),
        ("<p>It costs {} yen", "100", "200", True),
        ("<p>The hall was built in {}.", "1920", "1921", True),
        ("<a href={}>here</a>", "a", "b", True),
        ('<script type="application/ld+json">{{"price": {}}}</script>', "1", "2", True),
    ],
)
def test_what_counts_as_content(template, old, new, changes):
    first, second = (page_fingerprint(template.format(each, each)) for each in (old, new))
    assert (first != second) is changes


def test_the_state_names_new_urls_and_refuses_a_collapse(crawl, root):
    def run(**options):
        return crawl("sitemap", url=SITE, root=root, state="state.db", **options).stderr

    run()
    write_files(root, {"a.html": page("a", "draft.html"), "draft.html": "draft"})
    assert f"1 newly public:\n    {SITE}/draft.html" in run()
    write_files(root, {"index.html": page("home", "b.html")})
    for _ in range(2):
        assert "shrank from 5 URLs to 2" in run(expect=1)
        assert len(listed_paths(crawl)) == 5
    run(allow_shrink=True)
    assert listed_paths(crawl) == ["/", "/b.html"]
    other = crawl("sitemap", url="other.test", root=root, state="state.db", expect=1)
    assert "belongs to site.test/" in other.stderr


def test_cached_links_give_the_same_items(crawl, root):
    write_files(root, {"a.html": page("a", "b.html#no", "gone", "http://[", head="<base href=/>")})
    first, second = (crawl("sitemap", url=SITE, root=root, state="state.db") for _ in range(2))
    assert first.items == second.items
    assert len(first.items) == 6


@pytest.mark.parametrize("option", ["report", "state"])
def test_what_names_drafts_is_refused_inside_the_root(crawl, root, option):
    (crawl.folder / "link").symlink_to(root)
    run = crawl("sitemap", url=SITE, root=root, **{option: "link/x"}, expect=2)
    assert "inside the root" in run.stderr

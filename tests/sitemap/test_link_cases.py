"""Small sites modelled on public bug reports, with model-labelled outcomes."""

import json
from pathlib import Path
from urllib.parse import unquote

import pytest

from tests.sitemap.sites import SITE, listed_paths, static
from tests.support.command import write_files

LINES = Path(__file__).with_name("link-cases.jsonl").read_text("utf-8").splitlines()
CASES = {case["id"]: case for case in map(json.loads, LINES)}
WALKS = [(name, "disk") for name in CASES]
WALKS += [(name, "live") for name, case in CASES.items() if not case.get("disk_only")]
SAID = {
    "base-and-fragment": "the <base> of",
    "wrong-case": "page.html differs only in letter case",
    "nfd-name": "か\u3099.html differs only in Unicode form",
    "pretty-url": "did you mean about.html?",
    "symlink-loop": "loop of symbolic links",
}


def build(case, root):
    encodings = case.get("encodings", {})
    files = case["files"].items()
    write_files(root, {name: text.encode(encodings.get(name, "utf-8")) for name, text in files})
    for name, target in case.get("symlinks", {}).items():
        (root / name).symlink_to(target)
    return root


@pytest.mark.parametrize(("name", "walk"), WALKS)
def test_case(name, walk, crawl, serve):
    case = CASES[name]
    root = build(case, crawl.folder / "root")
    origin = SITE if walk == "disk" else serve(static(root)).origin
    run = crawl("sitemap", url=origin, **({"root": root} if walk == "disk" else {}))

    def path(item):
        return unquote(item["url"]).removeprefix(f"{origin}/")

    def file(item):
        return path(item) + ("index.html" if item["url"].endswith("/") else "")

    there = [each for each in run.items if each["verdict"] == "ok" or "refresh" in f"{each}"]
    assert sorted(file(each) for each in there if file(each).endswith(".html")) == case["pages"]
    missing = [path(each) for each in run.items if each["verdict"] == "missing"]
    assert sorted(missing) == sorted(case["broken"] + case.get("malformed", []))
    fragments = [f"{file(each)}#{x}" for each in run.items for x in each["missing_fragments"]]
    assert fragments == case.get("missing_fragments", [])
    if "sitemap" in case:
        assert listed_paths(crawl, origin) == case["sitemap"]
    if walk == "disk" and name in SAID:
        assert SAID[name] in run.stderr


@pytest.mark.parametrize(
    ("files", "options"), [({".htaccess": "Options +MultiViews"}, {}), ({}, {"pretty_urls": True})]
)
def test_a_pretty_url_resolves_where_the_server_adds_the_extension(crawl, files, options):
    root = write_files(build(CASES["pretty-url"], crawl.folder / "root"), files)
    run = crawl("sitemap", url=SITE, root=root, **options)
    assert listed_paths(crawl) == ["/", "/about"]
    assert [item["path"] for item in run.items] == ["index.html", "about.html"]


def test_a_listing_mends_the_link_but_counts_as_no_links(crawl):
    root = build(CASES["folder-without-index"], crawl.folder / "root")
    items = crawl("sitemap", url=SITE, root=root, listings=True).by_path
    assert (items["/d/"]["verdict"], items["/d/draft.html"]["verdict"]) == ("ok", "unlinked")
    assert listed_paths(crawl) == ["/"]

from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest

from crawlproj.antenna.config.sources import read_config
from crawlproj.antenna.config.urlwatch import parse_jobs
from crawlproj.antenna.content.reading import read_content
from crawlproj.utils.errors import InputError

URL = "http://a.example/"
JOBS = f"""\
name: 007
url: {URL}api
user_visible_url: {URL}
headers: &common
  Accept: text/html
cookies: {{id: 1, lang: ja}}
---
name: Disk
command: touch ran
---
navigate: {URL}app
wait_until: load
filter:
  - css: {{selector: main, exclude: .ad}}
  - shellpipe: touch ran
  - css: p
---
url: {URL}search
data: q=1
---
url: {URL}off
enabled: false
---
"""


@pytest.mark.parametrize(("name", "encoding"), [("urls.yaml", "utf-8-sig"), ("jobs", "utf-16")])
def test_jobs_become_pages_and_the_rest_is_named(tmp_path, monkeypatch, name, encoding):
    monkeypatch.chdir(tmp_path)
    path = tmp_path / name
    path.write_text(JOBS, encoding, newline="\r\n")
    config = read_config(path)
    api, app = config.targets
    assert (api.name, api.title, api.url, api.virtual) == ("007", "007", URL, f"{URL}api")
    assert api.headers == (("Accept", "text/html"), ("Cookie", "id=1; lang=ja"))
    assert (api.private, api.method, api.render) == (True, "GET", False)
    assert (app.render, app.select, app.drop) == (True, "main", ".ad")
    assert [each.removeprefix(f"{path}:").split(": ")[:3] for each in config.warnings] == [
        ["9", "job 'Disk'", "skipped"],
        ["12", f"job '{URL}app'", "the key 'wait_until' is not carried over"],
        ["15", f"job '{URL}app'", "the filter 'shellpipe' is not carried over"],
        ["16", f"job '{URL}app'", "the filter 'css' is not carried over"],
        ["19", f"job '{URL}search'", "skipped"],
    ]
    assert list(tmp_path.iterdir()) == [path]


PAGE = """<html><body><div id="a:1"><p class="x y">one</p><p class="x">two</p></div>
<ul><li>three</li><li>Room 12</li><li>five [ab]</li></ul></body></html>"""
# Each chain with the lines that it leaves.
CHAINS = [
    ("'element-by-id:a:1,html2text,strip'", ["one", "two"]),
    ("[element-by-class: x]", ["two"]),
    ("[element-by-tag: div, css: 'p.y, li']", ["one"]),
    ("[css: ul, css: ul]", ["three", "Room 12", "five [ab]"]),
    ("[xpath: body/div/p]", ["one", "two"]),
    ("[xpath: //ul, xpath: '//li[1]']", ["three"]),
    ("[xpath: {path: //li, skip: 1, maxitems: 1}]", ["Room 12"]),
    (r"[css: li, html2text, re.sub: ' \[\w+\]', grepi: '(?i)^room', sort]", ["three", "five"]),
]


def job(filters):
    config = parse_jobs(f"url: {URL}\nfilter: {filters}", "urls.yaml")
    return config.targets[0], config.warnings


@pytest.mark.parametrize(("filters", "lines"), CHAINS)
def test_filters_pick_what_they_do_in_urlwatch(filters, lines):
    page, warnings = job(filters)
    options = {"select": page.select, "ignore": page.ignore}
    now, zone = datetime(2024, 3, 10, tzinfo=UTC), ZoneInfo("UTC")
    content = read_content(PAGE.encode(), "text/html", now=now, zone=zone, **options)
    assert (content.lines, warnings) == (lines, [])


@pytest.mark.parametrize(
    ("query", "path"),
    [(".a[].b?", "$.a[*].b"), ('.[0] | ."b c"', '$[0]["b c"]'), (".a[:2][].b", "$.a[:2].b")],
)
def test_a_jq_path_becomes_jsonpath(query, path):
    page, warnings = job(f"[jq: {{query: '{query}'}}, format-json]")
    assert (page.select, warnings) == (path, [])


@pytest.mark.parametrize(
    "step",
    [
        "jq: '.a | length'",
        "jq: '.a, .b'",
        "grep: price",
        "grepi: '<script'",
        "re.sub: '(?s)a.*b'",
        "re.sub: '^a'",
        r"re.sub: {pattern: '(a)b', repl: '\1'}",
        "css",
    ],
)
def test_a_filter_without_a_counterpart_hides_nothing(step):
    page, [warning] = job(f"[{step}]")
    assert (page.select, page.ignore) == ("", "")
    assert warning.startswith(f"urls.yaml:2: job '{URL}': the filter")


BOMB = "a0: &a0 {x: y}\n" + "".join(
    f"a{n + 1}: &a{n + 1} {{<<: [{f'*a{n}, ' * 9}]}}\n" for n in range(12)
)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (BOMB, "aliases"),
        ("url: &a [*a]", "nested too deeply"),
        ("url: " + "[" * 600, "nested too deeply"),
        ("url: !!python/object/apply:os.getcwd []", ":1: the YAML tag"),
        ("url: a\ncookies: s3cret: b", ":2: not valid YAML"),
        ("command: echo s3cret", "no job that can be watched; urls.yaml:1: job 1: skipped"),
    ],
    ids=["bomb", "cycle", "deep", "tag", "syntax", "commands"],
)
def test_refused(text, message):
    with pytest.raises(InputError, match=message) as caught:
        parse_jobs(text, "urls.yaml")
    assert "s3cret" not in str(caught.value)


def test_a_file_copied_from_markdown():
    [page] = parse_jobs(f"```yaml\nurl: {URL}\n```\n", "urls.yaml").targets
    assert (page.url, page.line) == (URL, 2)

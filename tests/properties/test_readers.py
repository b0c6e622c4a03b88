"""A reader gives back what was written, and meets damage with its own error only."""

import csv
import io
from contextlib import suppress
from datetime import UTC, datetime, timedelta, timezone
from email.utils import format_datetime
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from crawlproj.antenna import find_time
from crawlproj.antenna.config.wdb import parse_config
from crawlproj.docroot import DocumentRoot
from crawlproj.options.sitemap_conf import settings_in
from crawlproj.utils.errors import InputError
from crawlproj.utils.times import parse_http_date
from crawlproj.web import urls
from crawlproj.web.robots import RobotRules
from crawlproj.web.url_list import parse_url_list
from tests.antenna.made_checks import NOW, TOKYO
from tests.docroot.cases import load
from tests.properties.strategies import awkward_text, damaged, joined, seeded, titles

URL = "http://a.test/"
WDB = f"""PAGE: a\nURI: {URL}\nMETHOD: GET\nPRIVATE: no\nKEY: 更新.*\n
REMOTE: b\nURI: {URL}\nVIRTUAL: hina.di\nSAVEAS: b.di\nTIMEZONE: Europe/Paris\n"""
CONF = f'urlbase="{URL}"\ndocroot="."\nroot=("a.html",)\nexclude=("b", ur"^c/.*\\.cgi$")\n'
ACCESS_FILES = [
    case["files"][".htaccess"]
    for case in load(Path(__file__).parents[1] / "docroot/htaccess-cases.jsonl")
    if ".htaccess" in case["files"]
]

line_ends = st.sampled_from(["\n", "\r\n", "\r"])
instants = st.integers(0, 44 * 365 * 1440).map(lambda minutes: NOW - timedelta(minutes=minutes))


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    root = tmp_path_factory.mktemp("site")
    (root / "index.html").touch()
    return root


@seeded(80)
@given(st.lists(titles, min_size=1, max_size=3), st.sampled_from([":", ":\t", " ： "]), line_ends)
def test_wdb_reads_back(written, colon, end):
    text = "".join(
        f"PAGE{colon}{number}{end}uri{colon}{URL}{end}Title{colon}{title}{end}{end}"
        for number, title in enumerate(written)
    )
    config = parse_config(text, "config.wdb")
    assert [(each.url, each.title) for each in config.targets] == [(URL, t) for t in written]
    assert not config.warnings


@seeded(150)
@given(damaged(WDB))
def test_damaged_wdb_gives_targets_or_a_place(text):
    try:
        config = parse_config(text, "config.wdb")
    except InputError as error:
        messages = [str(error)]
    else:
        assert all(each.problem or urls.is_http(each.url) for each in config.targets)
        messages = config.warnings
    assert all(each.startswith("config.wdb:") and "\n" not in each for each in messages)


@seeded(100)
@given(st.lists(titles, min_size=1, max_size=3), st.sampled_from(",;\t|"), st.booleans(), line_ends)
def test_table_of_urls_reads_back(labels, delimiter, url_first, end):
    rows = [(f"{URL}{number}?a,b", label) for number, label in enumerate(labels)]
    table = io.StringIO()
    csv.writer(table, delimiter=delimiter, lineterminator=end).writerows(
        row if url_first else row[::-1] for row in [("URL", "name"), *rows]
    )
    listed, bad = parse_url_list(table.getvalue())
    assert ([(each.url, each.label) for each in listed], bad) == (rows, [])


@seeded(100)
@given(st.lists(awkward_text.map(lambda text: "".join(text.splitlines())), max_size=3))
def test_no_row_of_a_table_hides_a_later_one(labels):
    rows = [f"{URL}{number},x{label}" for number, label in enumerate(labels)]
    listed, bad = parse_url_list("\n".join(["url,name", *rows]))
    assert {each.line for each in (*listed, *bad)} == set(range(2, len(rows) + 2))


@seeded(150)
@given(
    instants,
    st.sampled_from(
        ["%Y/%m/%d %H:%M", "%Y年%m月%d日 %H時%M分", "%b %d, %Y %I:%M %p", "<b>%y.%m.%d</b> %H:%M"]
    ),
    st.integers(-48, 56).map(lambda quarters: timezone(timedelta(minutes=15 * quarters))),
)
def test_time_reads_back(instant, form, zone):
    local = instant.astimezone(zone)
    for text in (
        instant.astimezone(TOKYO).strftime(form),
        local.isoformat(),
        format_datetime(local),
    ):
        assert find_time(f"更新: {text}", NOW, TOKYO).instant == instant
    assert parse_http_date(format_datetime(local)) == instant


@seeded(150)
@given(
    damaged("令和六年三月五日(火) 午後2時半", "Tue, 05 Mar 2024 14:07:09 +0900", "3/5 9:00-11:00")
)
def test_damaged_time_is_plausible_or_absent(text):
    parse_http_date(text)
    if found := find_time(text, NOW, TOKYO):
        assert datetime(1979, 12, 31, tzinfo=UTC) < found.instant <= NOW + timedelta(days=1)


@seeded(200)
@given(damaged(*ACCESS_FILES), awkward_text)
def test_damaged_access_file_is_judged(folder, text, path):
    (folder / ".htaccess").write_bytes(text.encode())
    root = DocumentRoot(folder, site_url=URL)
    for target in ("/", "/index.html?a=1", f"/{path}"):
        judgement = root.judge(target, ip="192.0.2.1")
        assert judgement.status == 200 or judgement.reason
    root.pitfalls()


@seeded(60)
@given(st.lists(titles, min_size=1, max_size=3), line_ends, st.sampled_from(["utf-8", "utf-16"]))
def test_sitemap_conf_reads_back(folder, names, end, encoding):
    text = f"{CONF}expose={tuple(names)!r}\n".replace("\n", end)
    (path := folder / "sitemap.conf").write_bytes(text.encode(encoding))
    assert settings_in(path, overridden={})["SITEMAP_EXPOSE"] == tuple(names)


@seeded(150)
@given(damaged(CONF))
def test_damaged_sitemap_conf_gives_settings_or_a_message(folder, text):
    (path := folder / "sitemap.conf").write_bytes(text.encode())
    with suppress(InputError):
        assert urls.is_http(settings_in(path, overridden={})["SITEMAP_URL"])


@seeded(80)
@given(
    damaged("User-agent: *\nDisallow: /a*b$\nAllow: /%7e\nSitemap: http://a.test/s\n"),
    joined(["1", ".", "e", "-", "999", "inf", "nan"], 3),
)
def test_damaged_robots_txt_gives_rules(text, delay):
    rules = RobotRules(f"{text}Crawl-delay: {delay}".encode(), "crawlproj")
    assert rules.allows(f"{URL}robots.txt")
    assert rules.crawl_delay >= 0


@seeded(250)
@given(damaged("http://ann:secret@A.test:80/a/../%7e?q=%2f#f", "日本.test/あ?い", "<[::1]:8/x>"))
def test_typed_url_has_one_spelling_and_keeps_its_origin(text):
    try:
        url = urls.parse_typed(text)
    except urls.MalformedUrlError as error:
        message = str(error)
    else:
        message, normal = "", urls.normalize(url)
        assert urls.parse_typed(url) == url
        assert urls.normalize(normal) == urls.normalize(urls.parse_typed(normal)) == normal
        assert urls.origin(normal) == urls.origin(url)
        assert normal.isascii()
        assert urls.credentials(normal) is None
    assert "secret" not in message

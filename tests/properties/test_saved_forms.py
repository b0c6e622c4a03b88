"""Files as Windows, a spreadsheet or a hurried person saves them."""

import pytest

from crawlproj.antenna.config.wdb import parse_config
from crawlproj.antenna.formats.opml import parse_opml
from crawlproj.antenna.publish.classic import render_classic
from crawlproj.antenna.remotes.files import read_remote_file
from crawlproj.docroot import DocumentRoot
from crawlproj.options.sitemap_conf import settings_in
from crawlproj.utils.errors import InputError
from crawlproj.utils.times import iso, parse_http_date
from crawlproj.web.robots import RobotRules
from crawlproj.web.url_list import parse_url_list
from tests.antenna.made_checks import NOW, TOKYO

A, B = "http://a.test/", "https://b.test/news"
CONF = f'urlbase="{A}"\ndocroot="."\n'


@pytest.mark.parametrize(
    "text",
    [
        f"{A},日記\n{B},My news",
        f"{A};日記\r\n{B};My news",
        f"{A},日記\n{B} My news",
        f"\u200b{A}\u200b 日記\n{B} My news",
        f"note,URL,Title\ndaily,{A},日記\n,{B},My news",
        f"note\turl\tname\tseen\n\t{A}\t日記\t\nx\t{B}\tMy news\t",
        f"url,name,referrer\n{A},日記,{B}\n{B},My news,",
        f"mail,url,name\nann@c.test,{A},日記\nann@c.test,b.test/news,My news",
        f"Page URL;Name\n{A};日記\n{B};My news",
        f"Each URL,\nname,url\n日記,{A}\nMy news,{B}",
        f"サイト名,ＵＲＬ\n日記,{A}\nMy news,{B}",
        f'url, name\n{A}, "日記"\n{B}, "My news"',
        f"url,name\n{A},日記\n\ufeffurl,name\n{B},My news",
        f"| name | url |\n|---|:--|\n| 日記 | {A} |\n| My news | {B} |",
        f"name,url,note\n日記,{A},daily\n{B},My news",
    ],
)
def test_table_gives_its_urls_and_titles(text):
    listed, bad = parse_url_list(text)
    assert ([(each.url, each.label) for each in listed], bad) == ([(A, "日記"), (B, "My news")], [])


@pytest.mark.parametrize(
    "path", ["x,y", "@35.6,139.7", "a/,,12,00.html", "a.html;jsessionid=1", "?next=/,b"]
)
def test_url_keeps_its_own_commas(path):
    assert [each.url for each in parse_url_list(A + path)[0]] == [A + path]


@pytest.mark.parametrize(
    "text",
    [
        "User-agent: *\r\nDisallow: /p\x1a",
        "User-agent: other\nDisallow:\n\ufeffUser-agent: *\nDisallow: /p",
        "User-agent：*\nDisallow：/p",
    ],
)
def test_robots_txt_keeps_its_rule(text):
    rules = RobotRules(text.encode(), "crawlproj")
    assert (rules.allows(A), rules.allows(f"{A}p")) == (True, False)


@pytest.mark.parametrize("zone", ["jst", "JST-9", "+09:00", "+9", "GMT+0900 (JST)", "UTC+9"])
def test_zone_of_an_http_date(zone):
    assert iso(parse_http_date(f"Tue, 05 Mar 2024 14:07:09 {zone}")) == "2024-03-05T05:07:09Z"


@pytest.mark.parametrize(
    "entry",
    [
        "\ufeffLIRS,1709647629,1709647700,32400,10,{},t,0,0,\n",
        "\ufeffURL: {}\nLast-Modified: Tue, 05 Mar 2024 14:07:09 GMT\n\n",
        "  URL: {}\n\tLast-Modified: Tue, 05 Mar 2024 14:07:09 GMT\n\n",
    ],
)
def test_exchange_file_keeps_every_entry(entry):
    data = (entry.format(A) + entry.format(B)).encode()
    entries = read_remote_file(data, file_time=NOW, zone=TOKYO)
    assert [(each.url, iso(each.last_modified)) for each in entries] == [
        (url, "2024-03-05T14:07:09Z") for url in (A, B)
    ]


def test_pasted_address_in_wdb():
    assert parse_config(f"PAGE: a\nURI: {A}\u200b", "config.wdb").targets[0].url == A


def test_opml_values_in_capitals():
    text = f"""<opml><outline url="{A}"/><outline url="{B}" isComment="True"/>
        <outline url="{B}.opml" type="Include"/></opml>"""
    assert [each.url for each in parse_opml(text, "feeds.opml").targets] == [A]


def test_templates_from_ms_dos():
    options = {"line_format": "%t", "sort": True, "asahina_query": False, "ok_mark": ":"}
    page = render_classic([], head="<ul>\x1a", tail="</ul>\x1a", zone=TOKYO, **options)
    assert page.endswith("<ul></ul>")


@pytest.mark.parametrize(
    ("text", "status", "cause"),
    [
        ("# private\rRequire all denied\r", 200, "a carriage return alone"),
        ("Require\xa0all\xa0denied", 500, "a no-break space"),
    ],
)
def test_access_file_that_apache_misreads_names_the_cause(tmp_path, text, status, cause):
    (tmp_path / "index.html").touch()
    (tmp_path / ".htaccess").write_bytes(text.encode())
    judgement = DocumentRoot(tmp_path).judge("/index.html")
    assert judgement.status == status
    assert cause in judgement.reason


@pytest.mark.parametrize(
    "line", [r'exclude="\bold\b"', r'root="a\top.html"', r'docroot="C:\Users"']
)
def test_backslash_that_python_would_swallow(tmp_path, line):
    (path := tmp_path / "sitemap.conf").write_text(CONF + line)
    with pytest.raises(InputError, match=r"conf:3: .*put r before the string"):
        settings_in(path, overridden={})


def test_joined_sitemap_conf_with_a_verbose_pattern(tmp_path):
    (path := tmp_path / "sitemap.conf").write_bytes(f'{CONF}\ufeffexclude="""(?x)a\n|b"""'.encode())
    assert settings_in(path, overridden={})["SITEMAP_EXCLUDE"] == "(?x)a\n|b"

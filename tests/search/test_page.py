"""The search page and the JSON route, as a WSGI server sees them."""

import io
import json
from dataclasses import dataclass
from urllib.parse import quote
from wsgiref.util import setup_testing_defaults
from wsgiref.validate import validator

import lxml.html
import pytest

from crawlproj.search import Hit
from crawlproj.search.display import section_name
from crawlproj.search.web import create_app
from crawlproj.utils.errors import InputError
from crawlproj.web.readable import readable_url
from tests.search.served import PAGES, RULES, write_index


@dataclass
class Answer:
    status: int
    headers: dict
    text: str
    log: str

    def find(self, xpath):
        return lxml.html.fromstring(self.text).xpath(xpath)


def get(app, target, **variables):
    path, _, query = target.partition("?")
    log, started = io.StringIO(), []
    environ = {"SCRIPT_NAME": "", "PATH_INFO": path, "QUERY_STRING": query, "wsgi.errors": log}
    setup_testing_defaults(environ)
    body = validator(app)(environ | variables, lambda *start: started.extend(start))
    text = b"".join(body).decode()
    body.close()
    return Answer(int(started[0][:3]), dict(started[1]), text, log.getvalue())


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    return write_index(tmp_path_factory.mktemp("index") / "search.db")


@pytest.fixture(scope="module")
def app(index):
    return create_app(index)


@pytest.mark.parametrize("query", [quote("上限"), "上限".encode().decode("latin-1")])
def test_a_hit_links_to_its_section_and_marks_the_match(app, query):
    answer = get(app, f"/?q={query}")
    assert answer.find("//li//a/@href") == [f"{RULES}#part"]
    assert answer.find("//mark/text()") == ["上限"]
    assert answer.find("//*[@class='address']/text()") == ["https://example.jp/旅費/"]


def test_paging_shows_each_page_once_and_keeps_the_language(app):
    seen, links = [], ["?q=meeting&lang=ja"]
    while links:
        answer = get(app, f"/{links[0]}")
        seen += answer.find("//li//a/@href")
        links = answer.find("//a[@rel='next']/@href")
    assert len(seen) == len(set(seen)) == 23
    assert answer.find("//a[@rel='prev']/@href") == ["?q=meeting&page=2&lang=ja"]
    assert answer.find("//a[@hreflang]/@href") == ["?q=meeting&page=3&lang=en"]
    assert get(app, "/?q=meeting&page=4").find("//main//a/@href") == ["?q=meeting"]


@pytest.mark.parametrize("path", ["/search.json", "/search", "/api/search"])
def test_json_is_paged_by_a_link_header(app, path):
    first = get(app, f"{path}?q=meeting&limit=20")
    assert first.headers["Link"] == '<?q=meeting&page=2&limit=20>; rel="next"'
    second = get(app, f"{path}?q=meeting&page=2&limit=20")
    assert "Link" not in second.headers
    assert [len(json.loads(each.text)) for each in (first, second, get(app, path))] == [20, 3, 0]


@pytest.mark.parametrize(
    ("target", "header", "language"),
    [
        ("/", "", "en"),
        ("/", "ja-JP,en;q=0.9", "ja"),
        ("/", "fr, en;q=0.5, JA ; q=0.8", "ja"),
        ("/", "ja;q=0", "en"),
        ("/", "ja;q=x,,;", "en"),
        ("/?lang=en", "ja", "en"),
        ("/?lang=xx", "ja", "ja"),
    ],
)
def test_the_language(app, target, header, language):
    assert get(app, target, HTTP_ACCEPT_LANGUAGE=header).find("/html/@lang") == [language]


def test_pages_without_hits_explain_themselves(app, tmp_path):
    assert "Pages in the index: 28" in get(app, "/").text
    nothing = get(app, "/?q=zebra")
    assert "No page matches “zebra”." in nothing.text
    assert len(nothing.find("//kbd")) == 4
    assert "holds no pages yet" in get(create_app(write_index(tmp_path / "new.db", [])), "/").text


def test_text_from_pages_and_visitors_stays_text(app):
    query = 'oddity "><script>'
    answer = get(app, f"/?q={quote(query)}")
    assert answer.find("//input[@name='q']/@value") == [query]
    answer = get(app, "/?q=oddity")
    assert len(answer.find("//li")) == 2
    assert answer.find("//script | //img") == []
    assert answer.find("//li//a/@href") == ["https://example.com/odd#part"]
    assert "secret" not in answer.text
    assert answer.headers["Content-Security-Policy"].startswith("default-src 'none'")
    assert answer.headers["Referrer-Policy"] == "no-referrer"
    assert "noindex" in answer.headers["X-Robots-Tag"]


@pytest.mark.parametrize("path", ["/", "/search.json"])
@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ("q=tea&page=0", "page must be"),
        ("q=tea&page=%B2", "page must be"),
        pytest.param("q=tea&page=" + "9" * 5000, "page must be", id="huge page"),
        pytest.param("q=" + "a" * 100_000, "at most 1,000", id="huge query"),
        ("q=" + quote("宿泊", encoding="cp932"), "not in UTF-8"),
    ],
)
def test_bad_parameters_are_named(app, path, query, cause):
    answer = get(app, f"{path}?{query}")
    assert answer.status == 400
    assert cause in answer.text


@pytest.mark.parametrize("query", ["%00", "%22", "-", "%", "*+OR+(", "&&=&q"])
def test_no_query_is_an_error(app, query):
    assert get(app, f"/?q={query}").status == 200


def test_methods_and_paths(app):
    head = get(app, "/?q=tea", REQUEST_METHOD="HEAD")
    assert (head.text, head.headers) == ("", get(app, "/?q=tea").headers)
    post = get(app, "/", REQUEST_METHOD="POST")
    assert (post.status, post.headers["Allow"]) == (405, "GET, HEAD")
    assert get(app, "/search.db").status == 404
    assert get(app, "?q=sugar", SCRIPT_NAME="/find").find("//mark/text()") == ["sugar"]


def test_only_known_host_names_are_answered(app, index):
    def statuses(app):
        hosts = ["localhost:1", "[::1]:1", "Find.example", "other.example", "a@127.0.0.1", "["]
        return [get(app, "/?q=tea", HTTP_HOST=host).status for host in hosts]

    assert statuses(app) == [200, 200, 400, 400, 400, 400]
    assert statuses(create_app(index, ["find.example"])) == [200, 200, 200, 400, 400, 400]
    assert statuses(create_app(index, ["*"])) == [200] * 6


def test_the_environment_can_configure_it(index, monkeypatch):
    with pytest.raises(InputError, match="CRAWLPROJ_SEARCH_INDEX"):
        create_app()
    monkeypatch.setenv("CRAWLPROJ_SEARCH_INDEX", str(index))
    monkeypatch.setenv("CRAWLPROJ_SEARCH_HOSTS", "a.example b.example")
    assert get(create_app(), "/?q=sugar", HTTP_HOST="b.example").find("//mark/text()") == ["sugar"]


def test_a_lost_index_is_a_503_until_it_is_back(tmp_path):
    path = tmp_path / "live" / "search.db"
    path.parent.mkdir()
    app = create_app(write_index(path, PAGES[:2]))

    def check_unavailable():
        for answer in (get(app, "/?q=tea"), get(app, "/search.json?q=tea")):
            assert answer.status == 503
            assert "cannot be read" in answer.text
            assert "search.db" not in answer.text
            assert "search.db" in answer.log

    assert get(app, "/?q=tea").find("//li//a/text()") == ["Hot tea"]
    for file in path.parent.iterdir():
        file.unlink()
    check_unavailable()
    path.write_bytes(b"not an index" * 500)
    check_unavailable()
    write_index(tmp_path / "new.db", PAGES[2:3]).replace(path)
    assert get(app, "/?q=tea").find("//li//a/text()") == ["Iced tea"]
    path.write_bytes(b"overwritten in place" * 500)
    check_unavailable()


@pytest.mark.parametrize("escapes", ["%8F%68", "%2F%20%25", "%E2%80%AE", "%E3%80%80", "%C2%9B"])
def test_escapes_that_would_mislead_stay_in_a_url(escapes):
    assert readable_url(f"http://a/{escapes}/%E8%8C%B6") == f"http://a/{escapes}/茶"


@pytest.mark.parametrize(
    ("heading", "shown"),
    [("Rules > Hotels > Limits", "Hotels > Limits"), ("Rules", ""), ("Hotels", "Hotels"), ("", "")],
)
def test_a_section_does_not_repeat_the_title(heading, shown):
    assert section_name(Hit(RULES, "Rules | Example", heading, "", 1)) == shown

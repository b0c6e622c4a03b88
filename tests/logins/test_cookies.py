import json

import pytest
from hypothesis import given

from crawlproj.site.login.cookie_file import read_cookie_file
from crawlproj.utils.errors import InputError
from crawlproj.web.cookies import CookieJar, cookie_header
from tests.properties.strategies import damaged, seeded

PAGE = "https://www.example.co.jp/app/page"


@pytest.mark.parametrize(
    ("attributes", "url", "is_sent"),
    [
        ("", "https://www.example.co.jp/app/other", True),
        ("", "https://www.example.co.jp/apple", False),
        ("Path=/", "https://sub.www.example.co.jp/", False),
        ("Path=/; Domain=.example.co.jp", "https://wiki.example.co.jp/", True),
        ("Path=/; Domain=example.co.jp", "https://badexample.co.jp/", False),
        ("Path=/; Domain=co.jp", "https://other.co.jp/", False),
        ("Path=/; Domain=other.co.jp", "https://other.co.jp/", False),
        ("Path=/; Secure", "http://www.example.co.jp/", False),
        ("Max-Age=0; Expires=Fri, 01 Jan 2100 00:00:00 GMT", PAGE, False),
        ("expires=Thu, 01-Jan-1970 00:00:01 GMT", PAGE, False),
        ("expires=Fri, 01-Jan-2010 00:00:01 GMT", PAGE, False),
        ("expires=Fri, 01-Jan-2100 00:00:01 GMT", PAGE, True),
    ],
)
def test_a_cookie_goes_where_a_browser_sends_it(attributes, url, is_sent):
    jar = CookieJar()
    jar.receive(PAGE, [f"a=1; {attributes}"])
    assert bool(jar.for_url(url)) == is_sent


def test_a_renewed_cookie_replaces_that_of_the_header():
    jar = CookieJar()
    jar.receive(PAGE, ["sid=new"])
    assert cookie_header(jar.for_url(PAGE), "sid=old; lang=ja") == "lang=ja; sid=new"


def saved(tmp_path, text, url):
    (file := tmp_path / "cookies").write_bytes(text.encode())
    return cookie_header(CookieJar(read_cookie_file(file, [url])).for_url(url))


STATE = {"cookies": [{"name": "a", "value": "1", "domain": ".example.co.jp", "expires": -1}]}
FIREFOX = {
    "Host raw": "https://.example.co.jp/",
    "Name raw": "a",
    "Content raw": "1",
    "Expires": "01-01-2100 00:00:00",
    "Expires raw": "4102444800",
    "This domain only raw": "false",
}
POWERSHELL = {
    "Name": "a",
    "Value": "1",
    "Domain": "www.example.co.jp",
    "Secure": "False",
    "Expires": "0001-01-01T00:00:00",
}


@pytest.mark.parametrize(
    ("text", "url", "header"),
    [
        ("\ufeff# Netscape\r\n#HttpOnly_.example.co.jp\tTRUE\t/\tTRUE\t0\ta\t1\r\n", PAGE, "a=1"),
        ("www.example.co.jp  FALSE  /  FALSE  4102444800  a  x y", PAGE, "a=x y"),
        ("localhost:8080\tFALSE\t/\tFALSE\t0\ta\t", "http://localhost:8080/", "a="),
        ("localhost.local\tFALSE\t/\tFALSE\t\ta\t1", "http://localhost/", "a=1"),
        ("::1\tFALSE\t/\tFALSE\t0\ta\t1", "http://[::1]:81/", "a=1"),
        (".example.co.jp  FALSE  /  TRUE  4102444800.608693  a 1", PAGE, "a=1"),
        ("www.example.co.jp\tFALSE\t/\tTRUE\tundefined\ta\t1\n\x1a", PAGE, "a=1"),
        ("www.example.co.jp\tFALSE\t/\tTRUE\t4.1E+09\ta\t1", PAGE, "a=1"),
        ("www.example.co.jp\tFALSE\t/\tTRUE\t0\t\tnameless", PAGE, "nameless"),
        (".example.co.jp    FALSE   /   TRUE        a 1", PAGE, "a=1"),
        (json.dumps([FIREFOX]), PAGE, "a=1"),
        (json.dumps(POWERSHELL), "http://www.example.co.jp/", "a=1"),
        (json.dumps([{"name": "a", "value": 1, "url": PAGE, "expires": "Session"}]), PAGE, "a=1"),
        (json.dumps(STATE), PAGE, "a=1"),
        (json.dumps(STATE["cookies"]), PAGE, "a=1"),
    ],
)
def test_cookie_files_as_programs_save_them(tmp_path, text, url, header):
    assert saved(tmp_path, text, url) == header


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("# Netscape HTTP Cookie File\n", "holds no cookies"),
        ("sid=s3cret", "neither a cookies.txt"),
        ('{"sid": "s3cret"}', "not a Playwright storage state"),
        ('[{"name": "a",\n"value": "s3cret', r"not valid JSON \(line 2\)"),
        (json.dumps(POWERSHELL | {"Expires": "2023-11-14T12:00:00Z"}), "expired on 2023-11-14"),
        (json.dumps(POWERSHELL | {"Expires": 1700000000123}), "expired on 2023-11-14"),
        ("other.example\tFALSE\t/\tFALSE\t0\ta\ts3cret", "no cookie for www.example.co.jp"),
        ("www.example.co.jp\tFALSE\t/\tFALSE\t1700000000\ta\ts3cret", "expired on 2023-11-14"),
    ],
)
def test_a_useless_cookie_file_is_refused(tmp_path, text, words):
    with pytest.raises(InputError, match=words) as error:
        saved(tmp_path, text, PAGE)
    assert "s3cret" not in str(error.value)


LINES = "# Netscape\n.example.co.jp\tTRUE\t/\tTRUE\t4102444800\ta\t1\n"


@seeded(200)
@given(damaged(LINES, json.dumps(STATE), json.dumps([FIREFOX]), json.dumps(POWERSHELL)))
def test_a_damaged_cookie_file_gives_one_header_line_or_a_message(tmp_path_factory, text):
    folder = tmp_path_factory.getbasetemp()
    try:
        answer = saved(folder, text, PAGE).encode("latin-1")
    except InputError as error:
        answer = str(error).encode()
        assert bytes(folder) in answer
    assert not set(answer) & set(b"\0\r\n")

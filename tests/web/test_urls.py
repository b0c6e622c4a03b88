import re
from urllib.parse import unquote_to_bytes

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crawlproj.web import urls
from crawlproj.web.urls import (
    MalformedUrlError,
    escape_stray_percents,
    normalize,
    parse_typed,
    resolve,
)

BASE = "https://site.test/d/p.html?x"


@pytest.mark.parametrize(
    ("href", "expected"),
    [
        ("", BASE),
        ("?y#z", "https://site.test/d/p.html?y#z"),
        (" a\t\nb ", "https://site.test/d/ab"),
        ("..\\..\\a", "https://site.test/a"),
        ("%2e%2E/a", "https://site.test/a"),
        ("\\\\例え.test:443", "https://xn--r8jz45g.test/"),
        ("https:a", "https://site.test/d/a"),
        ("MAILTO:a@site.test", "mailto:a@site.test"),
        ("\ud800", "https://site.test/d/%EF%BF%BD"),
    ],
)
def test_resolve(href, expected):
    assert resolve(BASE, href) == expected


@pytest.mark.parametrize(
    ("encoding", "query", "sent"),
    [
        ("UTF-16LE", "日", "%E6%97%A5"),
        ("Shift_JIS", "日本語", "%93%FA%96{%8C%EA"),
        ("Shift_JIS", "①～〜−¥☃", "%87@%81`%26%2312316%3B%81|\\%26%239731%3B"),
        ("EUC-JP", "①%41", "%AD%A1%41"),
        ("ISO-2022-JP", "実あ a'", "%1B$B%3CB$%22%1B(B%20a%27"),
        ("ISO-2022-JP", "ｱｶﾞ", "%1B$B%%22%+!+%1B(B"),
        ("windows-1252", "é€日", "%E9%80%26%2326085%3B"),
    ],
)
def test_only_the_query_is_sent_in_the_pages_encoding(encoding, query, sent):
    assert resolve(BASE, f"/本?{query}#章", encoding) == (
        f"https://site.test/%E6%9C%AC?{sent}#%E7%AB%A0"
    )


@pytest.mark.parametrize("href", ["http://[oops", "http://", "//site.test:99999/"])
def test_malformed(href):
    with pytest.raises(MalformedUrlError):
        resolve(BASE, href)


def test_parts():
    url = "https://ann%40home:p%3Aw@site.test:8443/a@b#c#d"
    assert urls.origin(url) == "https://site.test:8443"
    assert urls.credentials(url) == ("ann@home", "p:w")
    assert urls.without_credentials(url) == "https://site.test:8443/a@b#c#d"
    assert urls.split_fragment(url) == (url.removesuffix("#c#d"), "c#d")
    assert urls.credentials("https://site.test/a:b@c") is None
    assert urls.is_http(url)
    assert not urls.is_http("httpx://site.test/")


@pytest.mark.parametrize(
    ("url", "expected"),
    [
        ("http://u:p@h.test/a#b", "http://h.test/a"),
        ("http://h.test/%e6%9c%ac%7e%41%2f", "http://h.test/%E6%9C%AC~A%2F"),
        ("http://[::1]:81/[a]|?^{`}\\", "http://[::1]:81/%5Ba%5D%7C?%5E%7B%60%7D%5C"),
        ("http://h.test/100%?b=%zz&a=%26+", "http://h.test/100%?b=%zz&a=%26+"),
        ("http://h.test/%%34%31", "http://h.test/%%34%31"),
        ("http://h.test//a?", "http://h.test//a?"),
    ],
)
def test_normalize(url, expected):
    assert normalize(url) == expected


@settings(derandomize=True, max_examples=200, deadline=None, database=None)
@given(st.lists(st.sampled_from([*"%2eEfF41./\\?|[ '本", "%2e", "%25"])).map("".join))
def test_normalize_is_valid_stable_and_keeps_the_meaning(tail):
    resolved = resolve(BASE, "/x" + tail)
    url = normalize(resolved)
    assert re.fullmatch(
        r"(?:[\w.~!$&'()*+,;=:@/?-]|%[0-9A-Fa-f]{2})*", escape_stray_percents(url), re.ASCII
    )
    assert normalize(resolve(BASE, url)) == url
    assert unquote_to_bytes(url) == unquote_to_bytes(resolved)


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("Site.test", "https://site.test/"),
        ("localhost:8000/x", "https://localhost:8000/x"),
        ("[::1]:8000", "https://[::1]:8000/"),
        ("//site.test/a", "https://site.test/a"),
        (' "<HTTP://site.test/a#b>"\u3000', "http://site.test/a#b"),
        ("ann:pw@site.test", "https://ann:pw@site.test/"),
        ("site.test/?next=http://a.test", "https://site.test/?next=http://a.test"),
    ],
)
def test_parse_typed(typed, expected):
    assert parse_typed(typed) == expected


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        (" ", "empty"),
        ("ftp://ann:secret@site.test/", "not ftp:"),
        ("file:///srv/a", "not file:"),
        ("mailto:ann@site.test", "not mailto:"),
        ("/var/www", "file path"),
        ("https//site.test", "colon"),
        ("https://", "no host"),
        ("https://ann:secret@a b/", "host name is not valid"),
        ("https://ann:secret@site.test:99999/", "port"),
        ("https://ann:secret/1@site.test/", "in a password"),
    ],
)
def test_parse_typed_names_the_cause_but_no_password(typed, cause):
    with pytest.raises(MalformedUrlError, match=cause) as caught:
        parse_typed(typed)
    assert "secret" not in str(caught.value)

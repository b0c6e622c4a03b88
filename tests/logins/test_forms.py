import asyncio
from contextlib import suppress
from html import escape
from urllib.parse import parse_qsl

import pytest
from hypothesis import given

from crawlproj.documents.document import Document
from crawlproj.options.login import form_fields
from crawlproj.site.login.form import LoginError, fill_in
from crawlproj.site.login.form_login import FormLogin
from crawlproj.site.logins import Logins
from tests.properties.strategies import damaged, seeded, titles

URL = "https://example.com/login"
FIELDS = {"id": "ann", "pw": "a&b"}
INPUTS = "<input name=id><input type=PASSWORD name=pw>"
FORM = f"<form method=post>{INPUTS}</form>"


def html(text, status=200):
    return Document(URL, status, {"content-type": ["text/html"]}, text.encode())


@pytest.mark.parametrize(
    ("page", "body"),
    [
        (f"<table><form method=POST><tr><td>{INPUTS}</td></tr></form></table>", ""),
        (f"<form method=post>{INPUTS}<input name=mail></form>{FORM}", ""),
        (f"<form method=post id=f>{INPUTS}</form><input form=f name=t value=1>", "&t=1"),
        (
            f"<form method=post>{INPUTS}<input type=checkbox name=no><input name=off disabled>"
            "<input type=checkbox name=keep checked><select name=s><option>a<option selected>b"
            "</select><button name=b value=0>Cancel</button><button name=b value=1>Go</button>",
            "&keep=on&s=b&b=1",
        ),
        (f"<form method=post>{INPUTS}<input type=image name=go>", "&go.x=1&go.y=1"),
    ],
)
def test_a_form_is_sent_as_a_browser_sends_it(page, body):
    submission = fill_in(html(page), FIELDS)
    assert (submission.url, submission.body.decode()) == (URL, f"id=ann&pw=a%26b{body}")


def test_a_missing_field_is_named_with_those_of_the_form():
    with pytest.raises(LoginError, match="no field 'user'; its fields are id, pw"):
        fill_in(html(FORM), {"user": "ann", "pw": "x"})


@pytest.mark.parametrize(
    ("page", "answer", "words"),
    [
        (f"<form>{INPUTS}", None, "not sent by POST"),
        (f"<form method=post action=//other.example/>{INPUTS}", None, "go to https://other"),
        (f"<form method=post action=http://example.com/>{INPUTS}", None, "unencrypted"),
        (FORM, html("<p>IDまたはパスワードに誤りがあります<a href=/>戻る</a>"), "誤りがあります"),
        (FORM, html(f"<div role=alert>Try again.</div>{FORM}"), 'says "Try again."'),
        (FORM, html(FORM), "shows the login form again"),
        (FORM, html("", 503), "503"),
        (FORM, html("<p>Hello"), "set no cookie"),
    ],
)
def test_a_login_that_fails(page, answer, words):
    posts = []

    async def send(url, headers, submission):
        posts.extend([url] if submission else [])
        return answer if submission else html(page)

    with pytest.raises(LoginError, match=words):
        asyncio.run(FormLogin(URL, FIELDS, Logins(["http://example.com/"], {}), []).log_in(send))
    assert len(posts) == (answer is not None)


@pytest.mark.parametrize(
    "data",
    [
        '{"id": "山田", "pw": "a=b #1"}\r\n'.encode("utf-8-sig"),
        '{"id": "山田", "pw": "a=b #1"}'.encode("utf-16"),
        "# the wiki\nid=山田\n\npw = 'a=b #1'\n".encode(),
        "id: 山田\r\npw: a=b #1\r\n".encode("cp932"),
    ],
)
def test_fields_from_a_file(tmp_path, data):
    (tmp_path / "login").write_bytes(data)
    assert form_fields(f"@{tmp_path}/login") == (("id", "山田"), ("pw", "a=b #1"))


@pytest.mark.parametrize("value", ["pw=s3cret", '{"pw": "s3cret"', '{"pw": ["s3cret"]}', "{}"])
def test_bad_fields_are_not_quoted(value):
    with pytest.raises(ValueError, match=r"JSON|must be a string") as error:
        form_fields(value)
    assert "s3cret" not in str(error.value)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("id=ann&pw=s3cret\n", "several fields on one line"),
        (r'{"id": "CORP\tanaka", "pw": "s3cret"}', "write a backslash twice"),
        ("form:id=ann\nform:pw=s3cret", "line 1 .* needs JSON"),
    ],
)
def test_a_file_that_would_be_misread_is_refused(tmp_path, text, words):
    (tmp_path / "login").write_text(text)
    with pytest.raises(ValueError, match=words) as error:
        form_fields(f"@{tmp_path}/login")
    assert "s3cret" not in str(error.value)


@seeded(50)
@given(titles, titles)
def test_what_is_typed_and_what_is_hidden_arrive_as_they_are(password, token):
    page = f'<form method=post>{INPUTS}<input type=hidden name=t value="{escape(token)}"></form>'
    body = fill_in(html(page), {"id": "ann", "pw": password}).body
    assert parse_qsl(body.decode()) == [("id", "ann"), ("pw", password), ("t", token)]


@seeded(200)
@given(
    damaged(
        '<base href="//example.com/a/"><form method=post action="in?x=1" accept-charset="EUC-JP"'
        f" id=f>{INPUTS}<select name=s><option>日</select><input type=image name=go></form>"
    )
)
def test_a_damaged_form_is_sent_by_http_or_refused(page):
    with suppress(LoginError):
        submission = fill_in(html(page), FIELDS)
        assert submission.url.startswith(("https://", "http://"))
        assert b"id=ann" in submission.body

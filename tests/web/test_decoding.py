import gzip

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crawlproj.web.decoding import decode, encode, is_html, looks_binary

JAPANESE = ["UTF-8", "Shift_JIS", "EUC-JP", "ISO-2022-JP", "UTF-16LE", "UTF-16BE"]
DIARY = "<p>今朝は川沿いを歩いて、図書館で①地図と②時刻表を借りた。開館は９時～５時です。</p>"
RUSSIAN = "Утром мы шли вдоль реки, а потом взяли в библиотеке карту и расписание поездов."
FOREIGN = [
    ("windows-1252", "It’s a naïve café — “très” chic, größer als São João… ½ £5 ©"),
    ("windows-1250", "Rano szliśmy wzdłuż rzeki, a później pożyczyliśmy mapę i rozkład jazdy."),
    ("windows-1251", RUSSIAN),
    ("KOI8-R", RUSSIAN),
    ("GBK", "早上我们沿着河边散步，然后在图书馆借了一张地图和一本列车时刻表。"),
    ("Big5", "早上我們沿著河邊散步，然後在圖書館借了一張地圖和一本列車時刻表。"),
    ("EUC-KR", "아침에 강가를 걷고 나서 도서관에서 지도와 열차 시간표를 빌렸습니다."),
]


def html_in(charset):
    return f"text/html; charset={charset}" if charset else "text/html"


@pytest.mark.parametrize("encoding", JAPANESE)
@pytest.mark.parametrize(
    "text",
    [
        DIARY,
        "<title>日記</title>",
        "<title>更新履歴</title>",
        "# 設定\nname=私のアンテナ\nsort=1\n",
    ],
)
def test_japanese_is_read_whatever_the_header_says(text, encoding):
    for header in ["", "ISO-8859-1", "UTF-8", "Shift_JIS", "EUC-JP", "ISO-2022-JP", "nonsense"]:
        assert decode(encode(text, encoding), html_in(header)) == (text, encoding), header


@pytest.mark.parametrize("encoding", JAPANESE)
@pytest.mark.parametrize(
    ("header", "meta"), [("EUC-JP", "Shift_JIS"), ("Shift_JIS", "EUC-JP"), ("latin1", "UTF-8")]
)
def test_the_bytes_settle_a_dispute_between_header_and_meta(encoding, header, meta):
    text = f'<meta charset="{meta}">{DIARY}'
    assert decode(encode(text, encoding), html_in(header)) == (text, encoding)


@pytest.mark.parametrize(("encoding", "text"), FOREIGN)
def test_other_languages_are_read_declared_or_not(encoding, text):
    for header in (encoding, "", "UTF-8"):
        assert decode(text.encode(encoding), html_in(header)).text == text, header
    page = f'<meta charset="{encoding}">{text}'
    assert decode(page.encode(encoding), html_in("ISO-8859-1")) == (page, encoding)


@pytest.mark.parametrize(("encoding", "text"), FOREIGN)
def test_a_few_rightly_declared_letters_are_not_taken_for_japanese(encoding, text):
    for start in range(len(text)):
        page = f"<p>{text[start : start + 6]}</p>"
        assert decode(page.encode(encoding), html_in(encoding)) == (page, encoding)


@pytest.mark.parametrize(("encoding", "text"), FOREIGN[2:])
def test_a_servers_latin_1_default_does_not_hide_another_script(encoding, text):
    assert decode(text.encode(encoding), html_in("ISO-8859-1")).text == text


@pytest.mark.parametrize("encoding", ["UTF-8", "UTF-16LE", "UTF-16BE", "UTF-32LE", "UTF-32BE"])
def test_a_byte_order_mark_wins_and_is_removed(encoding):
    assert decode(("\ufeff" + DIARY).encode(encoding), html_in("EUC-JP")) == (DIARY, encoding)


@pytest.mark.parametrize(
    ("body", "header", "encoding"),
    [
        (b"", "", "UTF-8"),
        (b"<p>plain", "", "UTF-8"),
        (b"<p>plain", "'x-sjis'", "Shift_JIS"),
        (b"<p>plain", "utf-16", "UTF-8"),
        (b"<p>plain", "iso-2022-kr", "UTF-8"),
        (b"<meta charset=euc-jp>", "", "EUC-JP"),
        (b"<meta charset=euc-jp>", "latin1", "windows-1252"),
        (b"<!-- <meta charset=euc-jp> -->", "", "UTF-8"),
        (b'<?xml version="1.0" encoding="ISO-2022-JP"?>', "", "ISO-2022-JP"),
        (b'@charset "koi8-r"; p {}', "", "KOI8-R"),
        (b"<p>a stray \0 in ordinary text</p>", "", "UTF-8"),
    ],
)
def test_ascii_reports_what_was_declared(body, header, encoding):
    assert decode(body, html_in(header)) == (body.decode(), encoding)


@pytest.mark.parametrize("encoding", ["UTF-8", "Shift_JIS", "EUC-JP"])
@pytest.mark.parametrize("header", ["", "UTF-8", "Shift_JIS", "EUC-JP"])
def test_damage_costs_only_the_damaged_character(encoding, header):
    body = encode(DIARY, encoding)
    assert decode(body + b"\xff" + body, html_in(header)).text == f"{DIARY}\ufffd{DIARY}"
    assert decode(body[:-5], html_in(header)).text == DIARY[:-5] + "\ufffd"


@pytest.mark.parametrize(
    ("body", "header", "text"),
    [
        (b"\x1b(I1]CE\x1b(B", "", "ｱﾝﾃﾅ"),
        (b'\x1b$B$"\x1b(B\x1b$B$$\x1b(B', "", "あい"),
        (b"\xb1\xdd\xc3\xc5", "Shift_JIS", "ｱﾝﾃﾅ"),
        (b"\xc5\xb9", "EUC-JP", "店"),
        ("©".encode(), "Shift_JIS", "©"),
        (b"caf\xe9 au lait", "UTF-8", "café au lait"),
        (b"\x93\x91Hi\x92\x94 \x97\x97", "ISO-8859-1", "“‘Hi’” ——"),
        (b"it\x92s Ann\x92s", "", "it’s Ann’s"),
        ("café — ".encode() + b"\xff", "UTF-8", "café — \ufffd"),
        ("引用です: ".encode() + b'\x1b$B$"', "", '引用です: \x1b$B$"'),
        ("あいうえお".encode("utf-16-le"), "utf-16", "あいうえお"),
    ],
)
def test_close_calls(body, header, text):
    assert decode(body, html_in(header)).text == text


@settings(derandomize=True, max_examples=200, deadline=None, database=None)
@given(st.binary(max_size=40), st.sampled_from(["", "gbk", "utf-16", "utf-32", "hex", *JAPANESE]))
def test_any_bytes_give_text_and_a_name_that_encode_knows(body, header):
    text, encoding = decode(body, html_in(header))
    assert encode("a", encoding).strip(b"\0") == b"a"
    assert text.encode().decode() == text


@pytest.mark.parametrize(
    ("encoding", "body"),
    [
        ("Shift_JIS", b"a\x87\x40\x81\x60\x81\x60\xb1"),
        ("EUC-JP", b"a\xad\xa1\xa1\xc1\xa1\xc1\x8e\xb1"),
        ("ISO-2022-JP", b"a\x1b$B-!!A!A\x1b(I1\x1b(B"),
    ],
)
def test_encode_writes_what_pythons_codecs_refuse(encoding, body):
    assert encode("a①～〜ｱ", encoding) == body


@pytest.mark.parametrize("encoding", ["Shift_JIS", "EUC-JP", "ISO-2022-JP"])
def test_encode_error_handling(encoding):
    with pytest.raises(UnicodeEncodeError, match=encoding):
        encode("ゆき☃", encoding)
    assert decode(encode("ゆき☃だ", encoding, "replace")).text == "ゆき?だ"
    assert decode(encode("ゆき☃だ", encoding, "xmlcharrefreplace")).text == "ゆき&#9731;だ"


def test_text_cannot_smuggle_an_escape_into_iso_2022_jp():
    assert encode("\x1b$B", "ISO-2022-JP", "replace") == b"?$B"


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (b"%PDF-1.7\n", True),
        (gzip.compress(b"<html>"), True),
        (bytes(range(256)), True),
        (bytes(2000), True),
        (b"", False),
        (b"text with one \0 and one \x1a", False),
        *((encode(DIARY, encoding), False) for encoding in JAPANESE),
        (DIARY.encode("utf-32"), False),
    ],
    ids=lambda value: repr(value)[:20],
)
def test_looks_binary(body, expected):
    assert looks_binary(body) is expected


@pytest.mark.parametrize(
    ("content_type", "body", "expected"),
    [
        ("Text/HTML; charset=x", b"no tags", True),
        ("application/xhtml+xml", b"<html/>", True),
        ("text/html", b"\x89PNG\r\n\x1a\n", False),
        ("text/plain", b"<html>", False),
        ("", b"\xef\xbb\xbf\n <!DOCTYPE html>", True),
        ("", "<html>".encode("utf-16"), True),
        ("*/*", b"<p>", True),
        ("", b'<?xml version="1.0"?>\n<html xmlns="">', True),
        ("", b'<?xml version="1.0"?>\n<rss>', False),
        ("", b"words about <html>", False),
    ],
)
def test_is_html(content_type, body, expected):
    assert is_html(content_type, body) is expected

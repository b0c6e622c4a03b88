import pytest

from crawlproj.utils.errors import InputError
from crawlproj.web.url_list import read_url_list

A, B = "https://a.test/x,y?p=1,2", "http://b.test/"


@pytest.mark.parametrize(
    "content",
    [
        f"{A}\n{B}\n".encode(),
        f"\ufeff# 一覧\r\n\r\n  {A}  # 日記\r\n{B}\r\n\x1a".encode(),
        f"# 一覧\r{A}\u3000日記\r{B}".encode("cp932"),
        f"{A}\tdiary\nnews\t{B}\n".encode("utf-16"),
        f'My sites,\n,\nname,URL\n"my\ndiary","{A}"\nnews,{B}\n,\n'.encode(),
        f'"{A}";"diary"\nnews;{B}\n'.encode(),
        f"- {A.removeprefix('https://')}\n- <{B}>,\n".encode(),
    ],
)
def test_a_list_reads_the_same_however_it_was_saved(tmp_path, content):
    (path := tmp_path / "urls.txt").write_bytes(content)
    assert [each.url for each in read_url_list(path)] == [A, B]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (f"{A}\nmy sites\n", "urls.txt:2: "),
        ("ftp://a.test/", "urls.txt:1: "),
        ("http://[oops", "urls.txt:1: "),
        ("# none", "no URL"),
    ],
)
def test_a_mistake_is_named_with_its_line(tmp_path, text, message):
    (path := tmp_path / "urls.txt").write_text(text)
    with pytest.raises(InputError, match=message):
        read_url_list(path)

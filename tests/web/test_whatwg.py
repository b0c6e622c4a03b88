import gzip

import pytest
from frostwork import encoding as frostwork
from scrapy.http import HtmlResponse

from crawlproj.web import whatwg
from crawlproj.web.decoding import decode
from tests.support.server import Answer, page

PAGE = (
    '<?xml version="1.0"?><!DOCTYPE html><!-- c --><html><head><META name=a content="b">'
    "<script>x='<meta'</script><title>春の日記</title><base href=/><meta/>"
    '<meta http-equiv="Content-Type" content="text/html; charset={}"><p>桜が咲きました。<meta>'
)


@pytest.mark.filterwarnings("ignore:The default_encoding")  # Scrapy's own use of w3lib
@pytest.mark.parametrize("encoding", ["utf-8", "shift_jis", "euc-jp", "iso-2022-jp", "utf-16"])
def test_a_page_cut_at_any_byte_is_decoded_in_silence(encoding, capfd):
    whole = PAGE.format(encoding).encode(encoding)
    for end in range(8, len(whole) + 1):
        assert decode(whole[:end]).text.startswith("<?x")
        assert HtmlResponse("http://127.0.0.1/", body=whole[:end]).text.startswith("<?x")
    assert capfd.readouterr().err == ""


def test_an_unforeseen_panic_gives_the_fallback(monkeypatch):
    class PanicException(BaseException):
        pass

    def panic(*args, **kwargs):
        raise PanicException

    for name in ("declared_encoding", "autodetect_encoding", "decode"):
        monkeypatch.setattr(frostwork, name, panic)
    assert whatwg.declared_encoding(b"<meta charset=sjis>") is None
    assert whatwg.autodetect_encoding(b"\xe9") == "windows-1252"
    assert whatwg.decode("日記".encode("cp932"), "Shift_JIS") == "日記"


def test_a_label_that_is_not_text_names_no_encoding():
    assert whatwg.resolve_label("\udc82") is None


@pytest.mark.parametrize("spider", ["site", "antenna", "sitemap"])
def test_every_spider_reads_a_page_that_ends_in_an_open_meta_tag(serve, crawl, spider):
    packed = gzip.compress(page("packed").encode() + b"<META")
    server = serve(
        {
            "/": page("home", "packed") + "<meta",
            "/packed": Answer(packed, headers={"Content-Encoding": "gzip"}),
        }
    )
    (crawl.folder / "urls.txt").write_text(f"{server.url()}\n{server.url('/packed')}\n")
    run = crawl(spider, **{"config": "urls.txt"} if spider == "antenna" else {"url": server.url()})
    titles = {path: item.get("title") for path, item in run.by_path.items()}
    assert sorted(titles) == ["/", "/packed"]
    assert spider == "sitemap" or titles == {"/": "home", "/packed": "packed"}
    assert "panic" not in run.stderr

import json
from dataclasses import asdict
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest
from scrapy.utils.test import get_crawler

from crawlproj.antenna.content import ContentError
from crawlproj.antenna.content.reading import content_of
from crawlproj.documents.block import Block, Heading
from crawlproj.documents.document import Document
from crawlproj.documents.readers import ReadError, load_readers, read
from crawlproj.items import PageItem
from crawlproj.options.maintext import extraction_arguments
from crawlproj.pipelines.maintext import MaintextPipeline
from crawlproj.site.page import read_page

PAGE = b"""<nav><h2>Menu</h2><a href=/>Home</a></nav>
<main><h1 id=top>Ferries</h1><section id=fares><h2>Fares</h2><ul><li>One<li><p>Two</ul></section>
<h2><a name=faq></a>Questions</h2><details><summary>Dogs?</summary><p>Yes</details></main>
<footer>Harbour office</footer>"""


def read_table(document):
    title, *rows = document.text.splitlines()
    return [
        Block(title, kind="heading"),
        *(Block(row.replace(",", " "), kind="item") for row in rows),
        Block("Printed today", region="frame"),
    ]


READERS = load_readers({"Text/CSV": f"{__name__}.read_table"})
TABLE = Document.from_bytes(b"Fares\n*adult*,500", "text/csv; charset=utf-8", "http://a.test/f")


def test_html_blocks_know_their_place():
    blocks = {each.text: each for each in read(Document.from_bytes(PAGE, "text/html"))}
    assert json.loads(json.dumps(asdict(blocks["Two"]))) == {
        "text": "Two",
        "kind": "item",
        "headings": [["Ferries", "top"], ["Fares", "fares"]],
        "path": ["body", "main[1]", "section[1]", "ul[1]", "li[2]", "p[1]"],
        "region": "main",
        "folded": False,
        "page": None,
    }
    assert blocks["Yes"].headings == (Heading("Ferries", "top"), Heading("Questions", "faq"))
    assert [text for text, each in blocks.items() if each.folded] == ["Yes"]
    frame = [text for text, each in blocks.items() if each.region == "frame"]
    assert frame == ["Menu", "Home", "Harbour office"]


def test_plain_text_is_decoded_once_and_cut_at_empty_lines():
    document = Document.from_bytes("一\r\n二\r\n \r\n三".encode("cp932"), "text/plain;charset=sjis")
    assert [block.text for block in read(document)] == ["一\n二", "三"]
    assert document.text is document.text


@pytest.mark.parametrize(
    ("body", "declared", "media_type"),
    [
        (b"<html>", "", "text/html"),
        (b"<html>", "text/plain", "text/plain"),
        (b"%PDF-1.4", "text/html", "application/pdf"),
    ],
)
def test_the_media_type(body, declared, media_type):
    assert Document.from_bytes(body, declared).media_type == media_type


@pytest.mark.parametrize("named", [{"csv": len}, {"a/b": "no.such"}, {"a/b": "os.sep"}])
def test_a_bad_entry_is_refused(named):
    with pytest.raises(ValueError, match=next(iter(named))):
        load_readers(named)


@pytest.mark.parametrize(
    ("reader", "message"),
    [(None, "no reader"), (lambda _: 1 / 0, "ZeroDivision"), (lambda _: ["a"], "other than")],
)
def test_a_reader_that_is_missing_or_fails_is_named(reader, message):
    with pytest.raises(ReadError, match=message):
        read(Document.from_bytes(b"a", "text/plain"), load_readers({"text/plain": reader}))


def test_site_takes_only_the_types_that_the_user_added():
    assert read_page(TABLE, READERS).document is TABLE
    assert read_page(TABLE, READERS).is_indexable
    assert not read_page(Document.from_bytes(b"a", "text/plain"), READERS).is_indexable


@pytest.mark.parametrize(
    ("format", "text"),
    [("text", "Fares\n\n*adult* 500"), ("markdown", "# Fares\n\n- \\*adult\\* 500")],
)
def test_the_pipeline_uses_the_reader(format, text):
    arguments = extraction_arguments(get_crawler().settings) | {"format": format}
    item = PageItem(url=TABLE.url, body=TABLE.body, media_type=TABLE.content_type)
    pipeline = MaintextPipeline(arguments, None)
    pipeline.readers = READERS
    pipeline.process_item(item)
    assert (item.title, item.text) == ("Fares", text)


def test_the_antenna_uses_the_reader():
    rest = datetime.now(UTC), ZoneInfo("UTC"), "", ""
    assert content_of(TABLE, READERS, *rest).lines == ["Fares", "*adult* 500"]
    with pytest.raises(ContentError, match="the reader for text/csv failed"):
        content_of(Document.from_bytes(b"", "text/csv"), READERS, *rest)

import csv
import io
import json
from xml.etree import ElementTree

import pytest

from crawlproj.exporters import SlicingJsonLinesExporter, SpreadsheetCsvExporter
from crawlproj.items import CheckItem, PageItem, ResourceItem, feed_fields
from tests.support.server import page

FORMATS = ("json", "jsonl", "xml", "csv")
HOME = page("=日本語①\x02", "#見出し", text="本文です。")


def read_rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


@pytest.mark.parametrize(
    ("spider", "item_class", "japanese"),
    [
        ("site", PageItem, "日本語①"),
        ("antenna", CheckItem, "日本語①"),
        ("sitemap", ResourceItem, "見出し"),
    ],
)
def test_every_format_has_the_fixed_fields_and_readable_japanese(
    serve, crawl, spider, item_class, japanese
):
    url = serve({"/": HOME}).url()
    (crawl.folder / "config.wdb").write_text(f"PAGE: page\nURI: {url}\nMETHOD: GET\n")
    options = {"config": "config.wdb"} if spider == "antenna" else {"url": url}
    feeds = {kind: crawl.folder / f"out.{kind}" for kind in FORMATS}
    crawl(spider, *(word for path in feeds.values() for word in ("-O", path)), **options)

    fields = feed_fields(item_class)
    assert list(json.loads(feeds["json"].read_bytes())[0]) == fields
    assert list(json.loads(feeds["jsonl"].read_bytes())) == fields
    assert list(read_rows(feeds["csv"])[0]) == fields
    (element,) = ElementTree.parse(feeds["xml"]).getroot()
    assert [child.tag for child in element] == fields
    assert "None" not in list(element.itertext())
    for path in feeds.values():
        assert japanese.encode() in path.read_bytes()
    assert feeds["csv"].read_bytes().startswith(b"\xef\xbb\xbf")


@pytest.mark.parametrize(
    "text", ["=1+1", "+1", "-1+1", "@SUM(A1)", "\t=1", "\r=1", " \n=1", "＝1+1"]
)
def test_a_cell_is_never_a_formula(text):
    file = io.BytesIO()
    exporter = SpreadsheetCsvExporter(file, bom=False)
    exporter.export_item({"text": text, "list": [text, "b"], "number": -1, "plain": "a=b"})
    exporter.finish_exporting()
    _, row = csv.reader(io.StringIO(file.getvalue().decode(), newline=""))
    assert row == [f"'{text}", f"'{text}\nb", "-1", "a=b"]


def test_appending_keeps_csv_valid_and_is_refused_for_json(serve, crawl):
    url = serve({"/": HOME}).url()
    crawl("site", "-o", "out.csv", "-o", "out.json", url=url)
    crawl("site", "-o", "out.csv", url=url)
    assert [row["url"] for row in read_rows(crawl.folder / "out.csv")] == [url, url]
    assert "-O" in crawl("site", "-o", "out.json", url=url, expect=2).stderr


def test_a_huge_text_is_the_same_json_line_as_any_other():
    item, file = {"url": "u", "text": '😀 "a"\n' * 1_500_000, "depth": None}, io.BytesIO()
    SlicingJsonLinesExporter(file, encoding="utf-8").export_item(item)
    assert file.getvalue() == f"{json.dumps(item, ensure_ascii=False)}\n".encode()

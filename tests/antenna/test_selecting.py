import json

import pytest

from crawlproj.antenna.content.model import ContentError
from crawlproj.antenna.content.selectors import trial
from crawlproj.antenna.content.selectors.narrowing import check_selector, narrow
from crawlproj.antenna.content.structured.reading import data_content, parse_json
from crawlproj.web.visible import paragraphs

PAGE = """<!DOCTYPE html><meta name=stock content=3><p>Intro <i>new</i> end</p>
<table><tr><td>Tea<td>500</table><a class=pdf href="/a.pdf" title="a@b, c">List</a>
<img src=full.png alt=Full><input value=7><o:p @click=x>Word</o:p>
<script type="application/ld+json">{"offers": {"price": 980}}</script>"""
XML = """<?xml version="1.0"?><list xmlns="urn:a" xmlns:g="urn:g">
<Row id="a"><name>Tea</name><g:price>5</g:price></Row><Row id="b"><name>Rice</name></Row></list>"""


def lines(text, select="", drop=""):
    return data_content(text, parse_json(text), select, drop).lines


@pytest.mark.parametrize(
    ("select", "drop", "expected"),
    [
        ("td", "", ["Tea", "500"]),
        ("/html/body/table/tbody/tr/td[2]", "", ["500"]),
        ("(//td)[1]/text()", "", ["Tea"]),
        ("//p/text()", "", ["Intro", "end"]),
        ("count(//td)", "", ["2"]),
        ("string(//p)", "i", ["Intro  end"]),
        ("a.pdf::attr(href)", "", ["/a.pdf"]),
        ("//a/@href", "", ["/a.pdf"]),
        ("img@src", "", ["full.png"]),
        ('a[title="a@b, c"], img::attr(alt)', "", ["List", "Full"]),
        ("meta, img, input", "", ["3", "Full full.png", "7"]),
        ("$.offers.price", "", ["980"]),
        ("td", "//td[1]", ["500"]),
        ("td, p", "table, i", ["Intro  end"]),
    ],
)
def test_selectors_on_a_page(select, drop, expected):
    check_selector(select)
    assert list(paragraphs(narrow(PAGE, select, drop).html)) == expected


def test_what_is_left_out_is_told():
    selection = narrow("<p>a<p id=b>b <i>c</i>", "#b", "i")
    assert (selection.outside, selection.dropped) == (["a"], ["c"])
    assert narrow(PAGE, "//h1", "").is_missing
    assert narrow(PAGE, "", "").html is PAGE


@pytest.mark.parametrize(
    "text", ["p[[", "a,", "//a[", "//a[re:test(., 'x')]", "//a[$x]x", "$.a[", "p, img@src"]
)
def test_a_bad_selector_is_refused(text):
    with pytest.raises(ValueError, match=r"is not a|ambiguous"):
        check_selector(text)


@pytest.mark.parametrize(("body", "select"), [("[1]", "p"), (XML, "$.a"), ("words", "//p")])
def test_a_kind_that_does_not_fit_is_an_error(body, select):
    with pytest.raises(ContentError, match="but the body is"):
        lines(body, select)


def test_a_costly_xpath_is_stopped(monkeypatch):
    monkeypatch.setattr(trial, "TIME_LIMIT", 0.3)
    with pytest.raises(ContentError, match="took more than"):
        narrow("<p>a" * 500, "//*[count(//*[count(//*[count(//*) > 1]) > 1]) > 1]", "")


def test_xml():
    assert lines(XML, "/list/Row/name") == lines(XML, "row > name") == ["Tea", "Rice"]
    assert lines(XML, "//g:price") == ["5"]
    assert lines(XML, "//@id", "//Row[1]") == ["b"]


def test_xml_opens_no_file(tmp_path):
    (secret := tmp_path / "secret").write_text("secret")
    xml = f'<!DOCTYPE a [<!ENTITY e SYSTEM "{secret.as_uri()}">]><a>&e;</a>'
    assert lines(xml, "/a") == ["&e;"]


@pytest.mark.parametrize("select", ["", "$[*].price"])
@pytest.mark.parametrize("notes", ["", "long " * 100])
def test_json_values_stay_with_their_items(select, notes):
    def read(*prices):
        items = [{"name": name, "price": price, "notes": notes} for name, price in prices]
        return set(lines(json.dumps(items), select))

    before = read(("tea", 1), ("rice", 2))
    assert before == read(("rice", 2), ("tea", 1))
    changed = read(("tea", 2), ("rice", 1)) - before
    assert len(changed) == 2
    assert all("price" in line and len(line) < 80 for line in changed)


def test_json_drop():
    assert lines('{"at": 1, "rows": [{"at": 2, "n": 3}]}', drop="$..at") == ['rows: {"n": 3}']


@pytest.mark.parametrize("select", ["", "//row"])
@pytest.mark.parametrize("notes", ["", "long " * 100])
def test_xml_values_stay_with_their_records(select, notes):
    def read(*prices):
        rows = (f"<row><n>{n}</n><p>{p}</p><x>.{notes}</x></row>" for n, p in prices)
        return set(lines(f'<?xml version="1.0"?><all>{"".join(rows)}</all>', select))

    before = read(("tea", 1), ("rice", 2))
    assert before == read(("rice", 2), ("tea", 1))
    assert len(read(("tea", 2), ("rice", 1)) - before) == 2

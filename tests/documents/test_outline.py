import pytest
from selectolax.lexbor import LexborHTMLParser

from crawlproj.documents.outline import outline, segment

CASES = {
    "inline markup": ("<p>un<b>break</b>able \n <i>text</i>&nbsp;", ["unbreakable text"]),
    "text around a box": ("<div>a<p>b</p>c<hr>d</div>", ["a", "b", "c", "d"]),
    "cells and items": ("<table><tr><td>a<td>b</table><ul><li>c<li>d</ul>", ["a", "b", "c", "d"]),
    "breaks": ("<br>a<br>b<br> <br><br>c<br>", ["a\nb", "c"]),
    "labels": ("<span>Price</span><span>12</span>", ["Price", "12"]),
    "not labels": ("<b>T</b><i>HE</i> <i>km</i><sup>2</sup> Mc<b>Coy</b>", ["THE km2 McCoy"]),
    "not text": ("a<script>x</script><svg><text>x</text></svg><select><option>x</select>", ["a"]),
    "ruby": ("<ruby>漢<rp>(</rp><rt>かん</rt><rp>)</rp></ruby>字", ["漢字"]),
    "wrapped Japanese": ("日本語の\n  <b>文章。</b>\n次 の\nword", ["日本語の文章。次 の word"]),
    "wrapped Korean": ("한국어\n문장", ["한국어 문장"]),
    "soft hyphen": ("Donau&shy;schiff<p>&#8203;", ["Donauschiff"]),
    "permalink": ("<h2>Usage<a href=#u>¶</a></h2><p>#</p>", ["Usage", "#"]),
    "code": ("a<pre>\n  if x:\n\n    <b>y</b>\n</pre>b", ["a", "  if x:\n\n    y", "b"]),
    "code in divs": ("<pre><button>Copy</button><div>a</div><div>  b</div></pre>", ["a\n  b"]),
    "deep": ("<span>" * 5000 + "<pre>" + "<span>" * 5000 + "a", ["a"]),
    "blank": ("<p> </p><pre>\n \n</pre>", []),
    "frames": ("<frameset></frameset>", []),
}


@pytest.mark.parametrize(("html", "texts"), CASES.values(), ids=CASES)
def test_text_is_cut_as_a_reader_sees_it(html, texts):
    assert [block.text for block in segment(LexborHTMLParser(html))] == texts


def test_a_block_knows_its_element_and_nodes():
    item, code = segment(LexborHTMLParser("<li>one<br><a>two</a><br> <pre>x</pre>"))
    assert [node.text_content or node.tag for node in item.nodes] == ["one", "br", "two"]
    assert (item.element.tag, item.preformatted, item.linked) == ("li", False, 0.5)
    assert (code.element.tag, code.preformatted) == ("pre", True)


def test_the_outline_holds_only_boxes_with_text():
    page = outline(LexborHTMLParser("<nav><p></p></nav><main><p>a</p>b</main><p>c"))
    boxes = [(box.tag, box.parent, box.start, box.stop) for box in page.boxes]
    assert boxes == [("body", 0, 0, 3), ("main", 0, 0, 2), ("p", 1, 0, 1), ("p", 0, 2, 3)]
    assert [block.box for block in page.blocks] == [2, 1, 3]

from selectolax.lexbor import LexborHTMLParser

from crawlproj.documents.outline import segment
from training import layouts, manuals
from training.metric import match, summary


def test_no_measured_manual_is_trained_on():
    measured = {manual.package for manual in manuals.JAPANESE + manuals.LONG}
    assert measured.isdisjoint(manual.package for manual in manuals.TRAINING)


def test_a_manuals_label_is_its_content_without_navigation():
    manual = manuals.Manual("", "", "", "#text", ".toc")
    html = "<p>Home<div id=text><h1>Use</h1><ul class=toc><li>Use</ul><p>Run <b>it</b>.</div>"
    assert manuals.label(html, manual) == "Use\nRun it."


def test_a_generated_page_has_its_label_and_a_frame():
    records = layouts.records(40)
    assert records == layouts.records(40)
    for record in records:
        text = "\n".join(block.text for block in segment(LexborHTMLParser(record["html"])))
        precision, recall, _ = summary([match(record, text)], pooled=True)
        assert precision < recall == 1

import subprocess
import sys

import pytest

from crawlproj.antenna.content.feed import parsing as feeds
from crawlproj.antenna.content.feed.parsing import xml_feed
from crawlproj.antenna.content.model import ContentError

SHAPES = {
    "rss": '<rss xmlns:g="g"><channel><title>T</title><item>{}</item></channel></rss>',
    "rdf": "<rdf:RDF><channel><title>T</title></channel><item>{}</item></rdf:RDF>",
    "atom": '<feed xmlns="http://www.w3.org/2005/Atom" xml:base="/b/"><entry>{}</entry></feed>',
    "cut": "<rss><channel><item>{}</item><ite",
}


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize(
    ("fields", "stored_id"),
    [
        ("<link>p</link><guid> a  b </guid>", "a b"),
        ("<id>relative/1</id>", "relative/1"),
        ("<guid><![CDATA[/?a&b]]></guid>", "/?a&b"),
        ("<guid></guid><link>/日?a=1&b=2&amp;c;d&#038;e</link>", "/日?a=1&b=2&c;d&e"),
        ('<link rel="replies" href="r"/><link href="p"/>', "r"),
        ('<source><id>s</id></source><link href="p"/>', "p"),
        ("<g:id>7</g:id><link>p</link>", "7"),
        ("<title>春&nbsp;& &lt;b&gt;夏&lt;/b&gt;</title>", "春 & 夏"),
        ("<title/><description>Only this.</description>", "Only this."),
    ],
)
def test_an_entrys_id_is_the_one_that_released_states_hold(shape, fields, stored_id):
    assert [entry.id for entry in xml_feed(SHAPES[shape].format(fields)).entries] == [stored_id]


def test_an_unclosed_tag_loses_no_later_entry():
    items = "".join(f"<item><guid>{n}</guid><title>a<br>b</title></item>" for n in "12")
    assert [each.id for each in xml_feed(f"<rss><channel>{items}</channel></rss>").entries] == [
        "1",
        "2",
    ]


def test_a_body_opens_nothing_and_no_entity_is_expanded(serve, tmp_path):
    server = serve({"*": "fetched"})
    (secret := tmp_path / "secret.xml").write_text(SHAPES["rss"].format("<title>secret</title>"))
    for body in (server.url(), str(secret), secret.as_uri()):
        assert xml_feed(body) is None
    doctype = (
        f'<!DOCTYPE rss SYSTEM "{server.url()}" [<!ENTITY file SYSTEM "{secret.as_uri()}">\n'
        f'<!ENTITY web SYSTEM "{server.url()}">\n<!ENTITY one "xx">\n<!ENTITY two "&one;&one;">]>'
    )
    rss = SHAPES["rss"].format("<title>&file; &web; &two;</title>")
    for body in (doctype + rss, rss.replace("<channel>", f"<channel>{doctype}")):
        assert [entry.title for entry in xml_feed(body).entries] == ["&file; &web; &two;"]
    assert server.seen == []


@pytest.mark.skipif(sys.platform == "win32", reason="the limit needs signals")
def test_a_feed_that_would_take_hours_is_refused(monkeypatch):
    monkeypatch.setattr(feeds, "_TIME_LIMIT", 0.1)
    categories = "".join(
        f"<dc:subject x='>'>{number}<b/></dc:subject>" for number in range(100_000)
    )
    with pytest.raises(ContentError, match="took more than"):
        xml_feed(SHAPES["rss"].format(categories))


def test_feedparser_is_imported_only_for_a_feed():
    code = (
        "import sys, crawlproj.antenna.content.feed.parsing as feeds; feeds.xml_feed('<p>');"
        "print('feedparser' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"

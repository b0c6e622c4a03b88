import json

import pytest
from selectolax.lexbor import LexborHTMLParser

from crawlproj.maintext.metadata import Metadata, read_metadata


def read(html: str) -> Metadata:
    return read_metadata(LexborHTMLParser(html))


def meta(name: str, content: str, attribute: str = "name") -> str:
    return f'<meta {attribute}="{name}" content="{content}">'


def script(source: str) -> str:
    return f'<script type="application/ld+json">{source}</script>'


def article(**properties: object) -> str:
    return script(json.dumps({"@type": "NewsArticle", **properties}))


def og_title(title: str) -> str:
    return meta("og:title", title, "property")


def test_an_empty_page_says_nothing():
    assert read("") == Metadata()


def test_a_graph_is_read_for_its_article_and_the_tree_is_left_alone():
    graph = [
        {"@type": "Organization", "name": "Pier Press", "description": "A publisher"},
        {"@type": "Comment", "author": "Passer-by", "datePublished": "2025-01-01"},
        {"@type": "WebPage", "name": "Tides | Pier Press", "inLanguage": "en-gb"},
        {
            "@type": ["BlogPosting"],
            "headline": "Tides &amp; moons",
            "description": "Why the sea moves",
            "author": [{"@id": "#mio"}, "Ren", {"name": "Sora"}, "https://example.com/kai"],
            "datePublished": "2024-05-01T10:00:00+09:00",
        },
        {"@type": "Person", "@id": "#mio", "name": "Mio"},
    ]
    tree = LexborHTMLParser(script(json.dumps({"@graph": graph})))
    before = tree.html
    assert read_metadata(tree) == Metadata(
        "Tides & moons", "Why the sea moves", "Mio, Ren, Sora", "2024-05-01T01:00:00Z", "en-GB"
    )
    assert tree.html == before


def test_the_entries_of_a_listing_are_not_the_page():
    entries = "".join(article(headline=f"Post {n}", author="Mio") for n in range(3))
    assert read(f"<title>Archive</title>{entries}") == Metadata("Archive")


@pytest.mark.parametrize(
    "source",
    [
        '{"@type": "Article", ',
        "[" * 100_000,
        "9" * 5000,
        '{"@type": {}, "@id": [], "@graph": 3}',
        '{"@type": "Article", "author": [[{}], null, {"@id": {}}], "headline": 3}',
        json.dumps({"@type": "Article", "author": "Huge", "articleBody": "x" * 600_000}),
    ],
    ids=["cut short", "deep", "long number", "odd keys", "odd values", "huge"],
)
def test_bad_json_does_not_hide_the_next_script(source):
    assert read(script(source) + article(author="Mio")).author == "Mio"


def test_json_wrapped_in_cdata_is_read():
    source = '/*<![CDATA[*/{"@type": "Article", "author": "Mio\nAoki"};/*]]>*/'
    assert read(script(source)).author == "Mio Aoki"


@pytest.mark.parametrize(
    ("html", "title"),
    [
        ("<title> Tides \n | Pier </title><h1>Tides</h1>", "Tides | Pier"),
        ("<title>潮と月\u3000その一</title>", "潮と月\u3000その一"),
        ("<title>Tides | Pier</title>" + og_title("Tides"), "Tides"),
        ("<title>Tides | Pier</title>" + og_title("Pier"), "Tides | Pier"),
        ("<title>Pier | Tides</title>" + og_title("Tides") + "<h1>Tides</h1>", "Tides"),
        ("<title>Tides</title>" + og_title("Pier") + "<h1>Tides</h1>", "Tides"),
        ("<title>Tides</title>" + og_title("Pier") + meta("og:site_name", "Pier"), "Tides"),
        ("<title>Pier</title>" + og_title("Tides") + '<h1><a href="/">Pier</a></h1>', "Tides"),
        ("<svg><title>Search</title></svg><h1>Spring <b>tides</b></h1>", "Spring tides"),
    ],
)
def test_title(html, title):
    assert read(html).title == title


@pytest.mark.parametrize(
    ("html", "author"),
    [
        (meta("article:author", "https://example.com/mio", "property"), None),
        (article(author="https://example.com/mio") + meta("Author", "By Mio"), "Mio"),
        (meta("DCTERMS.creator", "Mio") + meta("DC.Creator", "Ren"), "Mio, Ren"),
        ('<p itemtype="https://schema.org/Comment">' + meta("author", "Ren", "itemprop"), None),
    ],
)
def test_author(html, author):
    assert read(html).author == author


@pytest.mark.parametrize(
    ("written", "published"),
    [
        ("2024-05-01T01:00:00.123Z", "2024-05-01T01:00:00Z"),
        ("2024-05-01 08:00:00 +0900", "2024-04-30T23:00:00Z"),
        ("20240501T010000Z", "2024-05-01T01:00:00Z"),
        ("Wed, 01 May 2024 10:00:00 +0900", "2024-05-01T01:00:00Z"),
        ("May 1st, 2024 at 1:30 PM EDT", "2024-05-01T17:30:00Z"),
        ("2024年5月1日(水) 10時00分 JST", "2024-05-01T01:00:00Z"),
        ("2024-05-01T23:00:00", "2024-05-01"),
        ("2024/5/1", "2024-05-01"),
        ("２０２４年５月１日", "2024-05-01"),
        ("1.5.2024", "2024-05-01"),
        ("5/1/2024", None),
        ("2024-02-30", None),
        ("2024-05-01T10:00+99:00", None),
        ("0001-01-01T00:00:00+09:00", None),
        ("1970-01-01T00:00:00Z", None),
        ("yesterday", None),
    ],
)
def test_published(written, published):
    assert read(meta("article:published_time", written, "property")).published == published


def test_a_bad_date_gives_way_to_a_marked_time():
    times = '<time datetime="2020-01-01"></time><time itemprop=datePublished>2024/5/1</time>'
    assert read(article(datePublished="soon") + times).published == "2024-05-01"


@pytest.mark.parametrize(
    ("html", "language"),
    [
        ("<html lang=JA>" + meta("og:locale", "en_US"), "ja"),
        ("<html xml:lang=zh-hant-tw>", "zh-Hant-TW"),
        ('<html lang="{{ lang }}">' + meta("og:locale", "en_US"), "en-US"),
        (meta("Content-Language", "de, en", "http-equiv"), "de"),
        (meta("language", "English"), None),
    ],
)
def test_language(html, language):
    assert read(html).language == language


def test_values_hold_no_controls_or_surrogates():
    assert read(article(description="a\x1b\x00\ud800\u202eb\r\nc")).description == "ab c"

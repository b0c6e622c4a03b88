import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from selectolax.lexbor import LexborHTMLParser

from crawlproj.web.links import KNOWN_ELEMENTS, NAVIGATION, Link, Refresh, scan_css, scan_html
from crawlproj.web.urls import MalformedUrlError, is_http, normalize, resolve, split_fragment

FOLDER = "https://site.test/d/"
PAGE = FOLDER + "p.html?x"


def targets(page):
    return " ".join(link.url.removeprefix(FOLDER) for link in page.links)


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        ("<A HREF = 'a' href=z><a/href=b><a x=\"y\"href=c><a =href=z>", "a b c"),
        ('<a href="a?b=1&copy=2&amp;c&notit;&#x41;&lt">', "a?b=1&copy=2&c&notit;A%3C"),
        ('<a href="&#128;&#0;\0">', "%E2%82%AC%EF%BF%BD%EF%BF%BD"),
        ("<!-- <a href=z> --!><a href=a><!--><a href=b><!-- <a href=z>", "a b"),
        ("<![CDATA[ <a href=z> <a href=a> ]]><?php <a href=z>", "a"),
        ('<p title="<a href=z>"></p title="><a href=z>">1 < 2 <a href=a>', "a"),
        ('<a href=a><p title="never closed><a href=z>', "a"),
        ("<script>'<a href=z>'</scripts></SCRIPT ><a href=a>", "a"),
        ("<script><!--<script></script><a href=z>--></script><a href=a>", "a"),
        ("<script><!-- </script><a href=a>", "a"),
        ("<script/><a href=z></script><a href=a>", "a"),
        ("<textarea><a href=z></textarea><title><a href=z></title><xmp><a href=z></xmp>", ""),
        ("<iframe src=a><a href=z></iframe><plaintext></plaintext><a href=z>", "a"),
        ("<template><template></template></div><a href=z></template><a href=a>", "a"),
        ("<template><a href=a></template><a href=b><a href=a>", "b a"),
        ("<frameset><frame src=a><noframes><a href=b></noframes></frameset>", "a b"),
        ("<noscript><a href=a></noscript></html><a href=b>", "a b"),
        ('<?xml version="1.0"?><title/><script src="a"/><a href="b"/>', "a b"),
        ('<html xmlns="http://www.w3.org/1999/xhtml"><script/><a href="a"/>', "a"),
        ("<svg><title/><a xlink:href=a /><![CDATA[><a href=z>]]></svg><a href=b>", "a b"),
        ("<svg/><script/><a href=z>", ""),
        ("<svg><use href=a xlink:href=z /></svg><image src=b>", "a b"),
        ("<a href=mailto:z><a href=javascript:z><a href=file:///z><img src=data:,z>", ""),
        ('<img src=""><script src=" "></script><a href="">', "p.html?x"),
        ("<form action=z><input src=z><input type=IMAGE src=a>", "a"),
        ("<link rel=preconnect href=z><link rel='dns-prefetch icon' href=a>", "a"),
        ('<img srcset="a,b 1x, data:image/gif;base64,AA 2x,c,, d (1,z),e,">', "a,b c d e"),
        ('<p style="background:url&#40;&quot;a&quot;)"><style>@import "b";</style>', "a b"),
        ('<a href="a"><a href=b><a href="%61"><a href="./a">', "a b"),
    ],
)
def test_finds_what_a_browser_finds(html, expected):
    assert targets(scan_html(html, PAGE)) == expected


@pytest.mark.parametrize(("element", "attribute"), sorted(KNOWN_ELEMENTS))
def test_each_known_pair_can_be_asked_for_alone(element, attribute):
    html, name = {
        "*": ("<b style='background:url(a)'>", "b"),
        "style": ("<style>b{background:url(a)}</style>", "style"),
        "meta": ("<meta http-equiv=refresh content=0;a>", "meta"),
    }.get(element, (f'<{element} type="image" {attribute}="a">', element))
    pair = frozenset({(element, attribute)})
    expected = [Link(FOLDER + "a", "", name, attribute, False)]
    assert scan_html(html, PAGE).links == scan_html(html, PAGE, elements=pair).links == expected
    assert scan_html(html, PAGE, elements=KNOWN_ELEMENTS - pair).links == []


def test_navigation_leaves_out_embedded_files_but_not_the_pages_own_facts():
    html = "<link rel=canonical href=c><img src=z><area href=a><iframe src=b></iframe>"
    page = scan_html(html, PAGE, elements=NAVIGATION)
    assert (targets(page), page.canonical) == ("a b", FOLDER + "c")


def test_fragments_and_nofollow():
    html = '<a href="a#x"><a href="a#章 1"><a rel="me NoFollow" href="a#x">'
    found = [(link.fragment, link.nofollow) for link in scan_html(html, PAGE).links]
    assert found == [("x", False), ("%E7%AB%A0%201", False), ("x", True)]
    assert [link.fragment for link in scan_html(html, PAGE, fragments=False).links] == ["", ""]


@pytest.mark.parametrize(
    ("html", "base", "expected"),
    [
        ('<a href="a"><base target=t><base href=e/><base href=z/>', FOLDER + "e/", "e/a"),
        ('<base href=e/><a href="#s">', FOLDER + "e/", "e/"),
        ('<base href="http://["><base href=z/><a href="a">', None, "a"),
        ('<base href="data:,"><a href="a">', None, "a"),
        ('<noscript><base href=z/></noscript><a href="a">', None, "a"),
        (f'<base href="file:///z/"><a href="z"><a href="{FOLDER}a">', "file:///z/", "a"),
    ],
)
def test_base(html, base, expected):
    page = scan_html(html, PAGE)
    assert (page.base, targets(page)) == (base, expected)


def test_a_malformed_link_costs_only_itself():
    page = scan_html('<a href="http://[oops#x"><a href="a"><img src="//:1"><img src=//:1>', PAGE)
    assert (targets(page), page.malformed) == ("a", ["http://[oops#x", "//:1"])


def test_pages_of_one_folder_do_not_share_what_depends_on_the_page():
    html = '<a href="?q"><a href="https:?r"><a href="#s"><a href="a?本">'
    assert targets(scan_html(html, FOLDER + "1")) == "1?q 1?r 1 a?%E6%9C%AC"
    assert targets(scan_html(html, FOLDER + "2", "EUC-JP")) == "2?q 2?r 2 a?%CB%DC"


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("0; URL='a'z", Refresh(0, FOLDER + "a")),
        (" 5.9 , url = a#b", Refresh(5, FOLDER + "a")),
        (".5 urls", Refresh(0, FOLDER + "urls")),
        ("30", Refresh(30, None)),
        ("0;url=file:///z", Refresh(0, None)),
        ("0;url=http://[", None),
        ("-1;url=z", None),
        ("5s;url=z", None),
    ],
)
def test_refresh(content, expected):
    assert scan_html(f'<meta http-equiv="Refresh" content="{content}">', PAGE).refresh == expected


def test_a_refresh_for_browsers_without_scripts_is_only_a_link():
    page = scan_html("<noscript><meta http-equiv=refresh content=0;a></noscript>", PAGE)
    assert (targets(page), page.refresh) == ("a", None)


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("ROBOTS", "NoIndex, follow", {"noindex", "follow"}),
        ("crawlproj", "none", {"noindex", "nofollow"}),
        ("robots", "max-image-preview: none", {"max-image-preview:none"}),
        ("otherbot", "noindex", set()),
    ],
)
def test_robots(name, content, expected):
    assert scan_html(f'<meta name="{name}" content="{content}">', PAGE).robots == expected


def test_canonical_and_alternates():
    page = scan_html(
        "<link rel=canonical href=file:///z><link rel=alternate href=feed>"
        "<link rel=alternate hreflang=ja href=ja/>",
        PAGE,
    )
    assert (page.canonical, page.alternates) == (None, [("ja", FOLDER + "ja/")])


def test_anchors():
    html = '<p id="a"><a name=b id="c&amp;"><input name=z><i id=""><template><p id="z"></template>'
    assert scan_html(html, PAGE, anchors=True).anchors == {"a", "b", "c&"}
    assert scan_html(html, PAGE).anchors == set()


@pytest.mark.parametrize(
    "filler", ["<div>", "<b></i>", "<", "<p a='>' ", "<svg>", "<!---->", "<noscript>"]
)
def test_a_hundred_thousand_repeats_hide_no_link(filler):
    assert targets(scan_html(filler * 100_000 + "><a href=a>", PAGE)) == "a"


@pytest.mark.parametrize(
    ("css", "expected"),
    [
        ("p{a:URL( a );b:url('b');c:url(\"c\" )}", "a b c"),
        ("/* url(z) */p{content:'url(z)';a:myurl(z);b:url(#z);c:url();d:url(z z)}", ""),
        (r"p{a:url(a\)b);b:url('\63 d')}", "a)b cd"),
        ("@namespace url(z);@namespace svg url(z);p{a:url(a)}", "a"),
        ("p{a:image-set(url(a) 1x,'b' type('z'),'c' 2x);content:'z'}", "a b c"),
        ("p{content:'never closed\n;a:url(a)}", "a"),
    ],
)
def test_css(css, expected):
    assert targets(scan_css(css, FOLDER + "s.css")) == expected


def test_css_tells_imports_from_other_urls():
    page = scan_css("@import/**/'a';@IMPORT url(b) print;p{a:url(c)}", PAGE)
    assert [link.attribute for link in page.links] == ["import", "import", "url"]
    assert {link.element for link in page.links} == {"css"}


SEEDED = settings(derandomize=True, max_examples=300, deadline=None, database=None)
HREF_PIECES = ["../", "./", "%2e", "https:", "//", *"/\\ab.?# \t|本"]
MARKUP_PIECES = [
    *('<a href="@">', "<a href=@>", '<p id="@">', "<!--", "-->", "<p x=", "<script/>"),
    *(f"<{end}{name}>" for end in ("", "/") for name in ("script", "title", "template")),
    *"<>\"' /",
]


@SEEDED
@given(st.lists(st.sampled_from(HREF_PIECES), max_size=6).map("".join))
def test_the_shortcuts_agree_with_the_resolver(href):
    page = scan_html(f'<a href="{href}">', PAGE)
    try:
        url, fragment = split_fragment(resolve(PAGE, href))
    except MalformedUrlError:
        assert page.links == []
        assert len(page.malformed) == 1
    else:
        expected = [(normalize(url), fragment)] if is_http(url) else []
        assert [link[:2] for link in page.links] == expected


@SEEDED
@given(st.lists(st.sampled_from(MARKUP_PIECES), max_size=12))
def test_the_tokenizer_agrees_with_a_full_html_parser(pieces):
    html = "".join(piece.replace("@", f"n{number}") for number, piece in enumerate(pieces))
    tree = LexborHTMLParser(html)
    page = scan_html(html, PAGE, anchors=True)
    assert set(targets(page).split()) == {node.attrs["href"] for node in tree.css("a[href]")}
    assert page.anchors == {node.id for node in tree.css("[id]")}

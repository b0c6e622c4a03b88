import pytest

from crawlproj.maintext import ENGINES, check_selector, extract

PROSE = "The ferry leaves at nine, and it comes back before the evening bell rings. " * 3
PAGE = (
    f"<title>Ferry</title><nav><a href=/>Home</a></nav><main><h1>Ferry</h1><p>{PROSE}</p>"
    f'<p class="offer">Buy this. {PROSE}</p>'
    '<p>From <b>500</b> to <b>900</b> <a href="/y">yen</a></p>'
    "<table><tr class=row><td>Adult<td>900<tr><td>Child<td>500</table></main>"
)


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize(
    ("select", "text"),
    [
        ("nav", "Home"),
        ("b", "500\n900"),
        ("tr.row", "Adult\t900"),
        ("nav, nav a, h1", "Home\n\nFerry"),
    ],
)
def test_select_gives_just_what_it_matches(engine, select, text):
    found = extract(PAGE, engine=engine, select=select)
    assert (found.text, found.title, found.unmatched) == (text, "Ferry", ())


@pytest.mark.parametrize("engine", ENGINES)
def test_drop_removes_what_the_engine_would_keep(engine):
    assert "Buy this" in extract(PAGE, engine=engine).text
    text = extract(PAGE, engine=engine, drop=".offer").text
    assert "Buy this" not in text
    assert PROSE.strip() in text


@pytest.mark.parametrize("drop", ["main", "body", "*", "h1"])
def test_drop_wins_over_select(drop):
    assert extract(PAGE, select="h1", drop=drop).text == ""


def test_selectors_that_match_nothing_are_named_and_the_engine_decides():
    found = extract(PAGE, select="#none", drop=".none")
    assert (found.text, found.unmatched) == (extract(PAGE).text, ("select", "drop"))


@pytest.mark.parametrize("selector", ["p[", "//p", " ", "p >", "p::nothing"])
def test_a_bad_selector_is_refused(selector):
    with pytest.raises(ValueError, match="not a CSS selector"):
        check_selector(selector)
    with pytest.raises(ValueError, match="not a CSS selector"):
        extract("", drop=selector)


def test_markdown_without_link_targets():
    assert "/y" in extract(PAGE, "http://a.test/", select="main", format="markdown").text
    assert (
        "/y"
        not in extract(PAGE, "http://a.test/", select="main", format="markdown", links=False).text
    )

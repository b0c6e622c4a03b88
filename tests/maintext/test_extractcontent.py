import pytest
from selectolax.lexbor import LexborHTMLParser

from crawlproj.maintext import extractcontent
from crawlproj.maintext.extractcontent import Parameters, main_html
from crawlproj.web.patterns import SlowPatternError

GAP = "<div>Share</div>" * 10
DEFAULTS = Parameters()


def prose(word: str, sentences: int = 8) -> str:
    return f"The {word} was late again, so we walked. " * sentences


def div(word: str, sentences: int = 8) -> str:
    return f"<div>{prose(word, sentences)}</div>"


def found(html: str, parameters: Parameters = DEFAULTS) -> list[str]:
    result = main_html(html, parameters)
    return [word for word in ("ferry", "tram", "coach") if word in result]


def test_neighbours_join_and_a_gap_separates():
    assert found(div("ferry") + div("tram") + GAP + div("coach")) == ["ferry", "tram"]


def test_early_text_wins_unless_decay_is_off():
    page = div("ferry") + GAP + div("tram", 9)
    assert found(page) == ["ferry"]
    assert found(page, Parameters(decay_factor=1)) == ["tram"]


def test_a_gap_costs_nothing_at_a_continuous_factor_of_one():
    page = div("ferry") + GAP + div("tram")
    assert found(page, Parameters(continuous_factor=1)) == ["ferry", "tram"]


def test_waste_expressions_discount_a_block():
    page = f"<div>{prose('ferry')} COPYRIGHT. All rights reserved.</div>{GAP}{div('tram')}"
    assert found(page) == ["tram"]
    assert found(page, Parameters(waste_expressions="")) == ["ferry"]


def test_affiliate_links_discount_a_block():
    links = '<a href="https://amazon.example/dp/1/shop-22">Buy</a>' * 4
    assert found(f"<div>{prose('ferry')}{links}</div>{GAP}{div('tram')}") == ["tram"]


def test_a_short_japanese_paragraph_is_long_enough():
    text = "朝の船は霧のために遅れたので、私たちは港から駅まで歩くことにした。"
    assert main_html(f"<td>{text}</td>", DEFAULTS) == f"<div>{text}</div>"
    assert main_html(f"<td>{text}</td>", Parameters(punctuation_weight=0)) == ""
    assert main_html(f"<td>{text}</td>", Parameters(min_length=200)) == ""


@pytest.mark.parametrize(
    "noise",
    [
        f"<script>'<div>{prose('ferry')}'</script>",
        f"<!-- <div>{prose('ferry')} -->",
        f"<noscript>{div('ferry')}</noscript>",
        f"<form>{prose('ferry')}</form>",
        f"<a href=/>{prose('ferry')}</a>",
        f'<img alt="> {prose("ferry")}">',
        prose("ferry") + "<a href=/>x</a>" * 30,
        "<ul>" + f"<li><a href=/>x</a>{prose('ferry', 2)}" * 5 + "</ul>",
    ],
    ids=["script", "comment", "noscript", "form", "link", "attribute", "links", "link list"],
)
def test_noise_is_not_scored(noise):
    assert found(f"<div>{noise}</div>{div('tram')}") == ["tram"]


def test_adsense_sections_are_followed():
    end = "<!-- google_ad_section_end -->"
    ignored = f"<!-- google_ad_section_start(weight=ignore) -->{div('ferry')}{end}"
    assert found(ignored + div("tram")) == ["tram"]
    targeted = f"<!-- google_ad_section_start -->{div('coach')}{end}"
    assert found(ignored + div("tram") + targeted) == ["coach"]


@pytest.mark.parametrize(
    "markup", ["<frameset></frameset>", '<meta content="0; URL=/new" http-equiv="Refresh">']
)
def test_a_page_that_shows_another_has_no_body(markup):
    assert main_html(markup + div("ferry"), DEFAULTS) == ""


def test_a_heading_that_repeats_the_title_is_cut_off():
    body = f"<h1>By coach</h1>{prose('ferry')}"
    assert found(f"<title>By coach - Diary</title>{body}") == ["ferry"]
    assert found(f"<title>Diary</title>{body}") == ["ferry", "coach"]


def test_a_read_more_div_continues_its_block():
    assert found(f'<div>By tram.<div class="entry-more">{prose("ferry")}') == ["ferry", "tram"]


def test_markup_is_kept_and_does_not_leak_into_the_next_block():
    inner = f'<p>{prose("ferry")}<a href="/map">map</a></p><pre>a\n  b &lt; c</pre>'
    result = main_html(f"<div>{inner}<a href=/x></div>{div('tram')}", DEFAULTS)
    assert inner in result
    second = LexborHTMLParser(result).css("div")[1]
    assert second.html == div("tram")


@pytest.mark.parametrize(
    "unit",
    ["<", "<a ", "<!--", "<script>", '<a b="', "<h1>", "<div>", "<select>", "\ud800"],
    ids=ascii,
)
def test_unclosed_markup_leaves_the_text_before_it(unit):
    assert found(div("ferry", 5000) + unit * 30_000) == ["ferry"]


def test_an_endless_character_reference_is_harmless():
    assert found(f"<div>{prose('ferry')}&#{'1' * 5000};</div>") == ["ferry"]


def test_a_slow_pattern_is_stopped(monkeypatch):
    monkeypatch.setattr(extractcontent, "TIME_LIMIT", 0.01)
    with pytest.raises(SlowPatternError):
        main_html("a" * 200 + "!", Parameters(punctuations="(a|aa)+$"))


def test_bad_parameters_are_refused():
    with pytest.raises(ValueError, match="not a regular expression"):
        Parameters(punctuations="(")
    with pytest.raises(ValueError, match="continuous_factor"):
        Parameters(continuous_factor=0)

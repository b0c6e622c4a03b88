"""What a reader can see or open is text, in the markup that site software really writes."""

import pytest

from crawlproj.documents.kinds import KINDS, KINDS_BY_ID
from crawlproj.documents.outline import segment
from crawlproj.documents.parse import parse
from crawlproj.maintext import extract
from crawlproj.maintext.markdown import markdown
from crawlproj.maintext.render import plain_text


def as_text(html):
    return plain_text(segment(parse(html)))


def as_markdown(html):
    return markdown(segment(parse(html)), "https://a.test/")


def each_of(cases):
    return pytest.mark.parametrize("case", cases.values(), ids=cases)


def in_article(html):
    before = "<p>The town library will stay open two hours longer from April, closing at nine.</p>"
    after = "<p>The children's room keeps its present hours, and story time goes on as ever.</p>"
    menu = "<nav><a href=/>Home</a> <a href=/news>News</a></nav>"
    return f"{menu}<main><article><h1>Longer hours</h1>{before}{html}{after}</article></main>"


A, B = "<p>Use apt.</p>", "<p>Use winget.</p>"
TABS = {
    "ARIA by order": f"""<ul role=tablist><li role=tab>Linux<li role=tab>Windows</ul>
        <div><div role=tabpanel>{A}</div><div role=tabpanel hidden>{B}</div></div>""",
    "ARIA by reference": f"""<div role=tablist><button role=tab id=w>Windows</button><button
        role=tab id=l>Linux</button></div><div role=tabpanel aria-labelledby=l>{A}</div>
        <div role=tabpanel aria-labelledby=w hidden>{B}</div>""",
    "MkDocs Material": f"""<div class="tabbed-set tabbed-alternate"><input type=radio id=a><input
        type=radio id=b><div class=tabbed-labels><label for=a>Linux</label><label for=b><a
        href=#b>Windows</a></label></div><div class=tabbed-content><div class=tabbed-block>{A}</div>
        <div class=tabbed-block>{B}</div></div></div>""",
    "sphinx-design": f"""<div class=sd-tab-set><input type=radio id=a><label for=a>Linux</label>
        <div class=sd-tab-content>{A}</div><input type=radio id=b><label for=b>Windows</label>
        <div class=sd-tab-content>{B}</div></div>""",
    "sphinx-tabs": f"""<div class=sphinx-tabs><div role=tablist><button aria-controls=p0
        role=tab>Linux</button><button aria-controls=p1 role=tab>Windows</button></div>
        <div id=p0 role=tabpanel>{A}</div><div hidden id=p1 role=tabpanel>{B}</div></div>""",
    "Bootstrap": f"""<ul class="nav nav-tabs"><li><a data-toggle=tab href=#l>Linux</a>
        <li><a data-toggle=tab href=#w>Windows</a></ul><div class=tab-content>
        <div class="tab-pane active" id=l>{A}</div><div class=tab-pane id=w>{B}</div></div>""",
    "links in a row": f"""<nav class=nav-tabs><a href=#l>Linux</a><a href=#w>Windows</a></nav>
        <div class=tab-pane id=l>{A}</div><div class=tab-pane id=w>{B}</div>""",
    "jQuery UI": f"""<div id=tabs><ul><li><a href=#tabs-1>Linux</a><li><a href=#tabs-2>Windows</a>
        </ul><div id=tabs-1>{A}</div><div id=tabs-2>{B}</div></div>""",
    "radio buttons": f"""<div><input type=radio id=a><label for=a>Linux</label><input type=radio
        id=b><label for=b>Windows</label><section>{A}</section><section>{B}</section></div>""",
    "VitePress": f"""<div class=vp-code-group><div class=tabs><input type=radio id=a><label
        for=a>Linux</label><input type=radio id=b><label for=b>Windows</label></div>
        <div class=blocks><div class="language-sh active">{A}</div><div class=language-bat>{B}</div>
        </div></div>""",
    "a list and panels": f"""<ul class=tab-group><li class=tab>Linux<li class=tab>Windows</ul>
        <div class=panel-group><div class="panel is-show">{A}</div><div class=panel>{B}</div>
        </div>""",
    "links to nameless panels": f"""<ul class=tabs><li><a href=#a>Linux</a><li><a href=#b>Windows
        </a></ul><div id=a>{A}</div><div id=b style="display:none">{B}</div>""",
    "links in a named box": f"""<div class=tabs><ul><li><a href=#b>Windows</a><li><a href=#a>Linux
        </a></ul><section id=a>{A}</section><section id=b>{B}</section></div>""",
    "a wrapped strip": f"""<div><ul id=tabs><li><a href=#a>Linux</a><li><a href=#b>Windows</a></ul>
        </div><div id=a>{A}</div><div id=b>{B}</div>""",
    "a list and as many boxes": f"""<ul class=tab><li class=active>Linux<li>Windows</ul>
        <div class="panel on">{A}</div><div class=panel hidden>{B}</div><div></div>""",
    "a list and nameless boxes": f"""<ul><li class=tab>Linux<li class=tab>Windows</ul>
        <div>{A}</div><div>{B}</div>""",
    "panels of two boxes": """<ul class=tab><li>Linux<li>Windows</ul><div class=box><div></div>
        <div>Use apt.</div></div><div class=box><div>Use winget.</div></div>""",
    "Starlight": f"""<starlight-tabs><div><ul role=tablist><li><a role=tab href=#p0>Linux</a>
        <li><a role=tab href=#p1>Windows</a></ul></div><div id=p0 role=tabpanel>{A}</div>
        <div id=p1 role=tabpanel hidden>{B}</div></starlight-tabs>""",
}


@each_of(TABS)
@pytest.mark.parametrize("render", [as_text, as_markdown])
def test_each_tab_is_under_its_label(case, render):
    assert render(case) == "Linux\n\nUse apt.\n\nWindows\n\nUse winget."


@each_of(TABS)
def test_a_panel_brings_its_label_when_the_strip_was_not_chosen(case):
    assert plain_text(segment(parse(case))[-1:]) == "Windows\n\nUse winget."


def test_tabs_within_tabs():
    html = f"""<div role=tablist><b role=tab>New</b> <b role=tab>Old</b></div>
        <div role=tabpanel>{TABS["Bootstrap"]}</div><div role=tabpanel>Ask us.</div>"""
    expected = ["New", "Linux", "Use apt.", "Windows", "Use winget.", "Old", "Ask us."]
    assert as_text(html).split("\n\n") == expected


def test_a_heading_above_its_panel_stays_a_heading():
    html = f"<h3 role=tab id=h>Linux</h3><div role=tabpanel aria-labelledby=h>{A}</div>"
    assert as_markdown(html) == "### Linux\n\nUse apt."


@pytest.mark.parametrize("name", ["toc", "table-of-contents", "tabs"])
def test_a_table_of_contents_labels_nothing(name):
    html = f"""<ul class={name}><li><a href=#a>Linux</a><li><a href=#b>Windows</a></ul>
        <div id=a><h2>1. Linux</h2>{A}</div><div id=b><h2>2. Windows</h2>{B}</div>"""
    assert as_text(html) == "Linux\nWindows\n\n1. Linux\n\nUse apt.\n\n2. Windows\n\nUse winget."


def test_more_boxes_than_labels_are_not_paired():
    html = "<ul class=tab><li>Linux<li>Windows</ul>" + f"<div class=panel>{A}</div>" * 3
    assert as_text(html) == "Linux\nWindows" + "\n\nUse apt." * 3


def test_a_link_to_nowhere_is_not_the_label_of_every_panel_without_an_id():
    html = f"""<ul class=tabs><li><a href=#>Linux</a><li><a href=#>Windows</a></ul>
        <div class=tab-pane>{A}</div><div class=tab-pane>{B}</div>"""
    assert as_text(html) == "Linux\n\nUse apt.\n\nWindows\n\nUse winget."


def test_a_menu_drawn_as_tabs_labels_nothing():
    html = f"""<ul class=tabs><li><a href=/a>Read</a><li><a href=/b>Edit</a></ul>
        <div class=tab-body>{A}</div><div class=tab-body>{B}</div>"""
    assert as_text(html) == "Read\nEdit\n\nUse apt.\n\nUse winget."


IMAGES = {
    "gaiji": ("講師は<img class=gaiji alt=髙>山先生", "講師は髙山先生"),
    "gaiji without a class": ("<img alt=髙><img alt=﨑>さんと<img alt=(株)>", "髙﨑さんと"),
    "Aozora": ("<img class=gaiji alt=※(「木＋世」)>の木", "※(「木＋世」)の木"),
    "emoji": ("Done <img class=wp-smiley alt=🙂> <img alt=👍🏽>", "Done 🙂 👍🏽"),
    "shortcode": ("Done <img class=emoji alt=:wink:>", "Done"),
    "bullet": ("<img alt=●>休館日", "休館日"),
    "photograph": ("桜です。<img alt=満開の桜>きれい。<img alt=写真>", "桜です。きれい。"),
    "heading": ("<h2><span><img alt=利用案内></span></h2>本文", "利用案内\n\n本文"),
    "heading twice": ("<h2><img class=pc alt=Fees><img class=sp alt=Fees></h2>", "Fees"),
    "heading with text": ("<h2><img alt=Coins> Fees</h2>", "Fees"),
    "logo": ("<h1><a href=/><img alt=みどり市></a></h1>本文", "本文"),
    "cells": ("<table><tr><th>中央館<td><img alt=あり><td><img alt=×>", "中央館\tあり\t×"),
    "icons": (
        "<table><tr><td>Pro<td><svg><title>Yes</title></svg><td><i aria-label=No></i>",
        "Pro\tYes\tNo",
    ),
    "an icon before its word": (
        "<table><tr><td rowspan=2><img alt=[警告]></td> <th>警告<tr><td><p>Keep a copy.",
        "警告\n\nKeep a copy.",
    ),
    "the same sign twice": ("<table><tr><th>本館<td><img alt=○><td>○", "本館\t○\t○"),
    "spacers": ("<table><tr><td><img alt=spacer><td><img alt=a.gif><td>Text", "Text"),
}
XY = "<mi>x</mi><mo>+</mo><mi>y</mi>"
ANNOTATED = f"<semantics><mrow>{XY}</mrow><annotation encoding=application/x-tex>x+y</annotation>"
FORMULAS = {
    "MathML": f"<math>{XY}</math>",
    "KaTeX": f"""<span class=katex><span class=katex-mathml><math>{ANNOTATED}</math></span><span
        class=katex-html aria-hidden=true><span>x</span>+<span>y</span></span></span>""",
    "MathJax 2": f"""<span class=MathJax_Preview>x+y</span><span class=MathJax><nobr>x+y</nobr><span
        class=MJX_Assistive_MathML><math>{XY}</math></span></span><script
        type=math/tex>x+y</script>""",
    "MathJax 2 before it runs": "<script type='math/tex; mode=display'>x+y</script>",
    "MathJax 3": f"""<mjx-container><mjx-math aria-hidden=true><mjx-c>x+y</mjx-c></mjx-math
        ><mjx-assistive-mml><math>{XY}</math></mjx-assistive-mml></mjx-container>""",
    "MediaWiki": rf"""<span class=mwe-math-element><span style="display: none;"><math
        alttext="{{\displaystyle x+y}}">{XY}</math></span><img class=mwe-math-fallback-image-inline
        aria-hidden=true alt="{{\displaystyle x+y}}"></span>""",
    "Sphinx and WordPress": "<img class=latex alt=x+y>",
}
NUMBERS = {
    "fraction": ("<math><mfrac><mn>1</mn><mrow>" + XY + "</mrow></mfrac></math>", "1/(x+y)"),
    "root": ("<math><msqrt><msup><mi>c</mi> <mn>2</mn></msup></msqrt></math>", "√(c^2)"),
    "powers": ("10<sup>6</sup> 10<sup class=a>-3</sup> 1<sup>st</sup>", "10^6 10^-3 1st"),
    "footnote": ("定員は120<sup><a href=#n>2</a></sup>名", "定員は120^2名"),
    "struck": ("<del>30</del><ins>50</ins>名、<s>1,000</s>800円", "~~30~~50名、~~1,000~~800円"),
    "struck by style": ("<span style='text-decoration: line-through'>5日</span>6日", "~~5日~~6日"),
    "struck in parts": ("<strike>on <u>May</u> <u>5</u> </strike>off", "~~on May 5~~ off"),
    "struck blocks": ("<del><p>One<p>Two</p></del>Three", "~~One~~\n\n~~Two~~\n\nThree"),
}


@each_of(IMAGES | NUMBERS)
def test_text(case):
    html, text = case
    assert as_text(html) == text


@each_of(NUMBERS | {name: IMAGES[name] for name in ("gaiji", "emoji")})
def test_markdown_says_the_same(case):
    html, text = case
    assert markdown(segment(parse(html)), "https://a.test/", links=False) == text


def test_markdown_of_pictured_headings_and_cells():
    assert as_markdown(IMAGES["heading"][0]) == "## 利用案内\n\n本文"
    assert as_markdown(IMAGES["cells"][0]).startswith("| 中央館 | あり | × |")


def test_tildes_beside_punctuation_get_the_blank_that_makes_them_a_mark():
    assert as_markdown("was<del>$59.</del>now") == "was ~~$59.~~ now"


@each_of(FORMULAS)
@pytest.mark.parametrize("format", ["text", "markdown"])
def test_a_formula_is_written_once(case, format):
    found = extract(in_article(f"<p>The share is {case} of the whole.</p>"), format=format)
    assert "The share is x+y of the whole." in found.text


CODE = "if a:\n    b(\n\n1\n)"
LINES = list(enumerate(CODE.split("\n"), 1))
NUMBERED = "\n".join(str(number) for number, _ in LINES)


def lines(form, between=""):
    return between.join(form.format(n=number, line=line) for number, line in LINES)


LISTINGS = {
    "Pygments table": f"""<table class=highlighttable><tr><td class=linenos><div class=linenodiv>
        <pre>{NUMBERED}</pre></div><td class=code><div><pre>{CODE}</pre></div></table>""",
    "MkDocs with a title": f"""<table><tr><th colspan=2 class=filename></th><tr><td class=linenos>
        <div><pre>{NUMBERED}</pre></div><td class=code><div><pre>{CODE}</pre></div></table>""",
    "Pygments spans": "<pre>" + lines("<span class=linenos> {n}</span>{line}\n") + "</pre>",
    "Chroma spans": "<pre><code>"
    + lines(
        "<span class=line><span class=ln><a href=#{n}>{n}</a></span><span>{line}\n</span></span>"
    )
    + "</code></pre>",
    "Chroma without classes": "<pre>"
    + lines("<span style='user-select:none'>{n}</span><span>{line}\n</span>")
    + "</pre>",
    "Chroma table": f"<table><tr><td><pre>{NUMBERED}</pre><td><pre>{CODE}</pre></table>",
    "Rouge": f"""<pre><code><table class=rouge-table><tbody><tr><td class="rouge-gutter gl"><pre
        class=lineno>{NUMBERED}\n</pre></td><td><pre>{CODE}</pre></table></code></pre>""",
    "Hexo": "<figure class=highlight><table><tr><td class=gutter><pre>"
    + lines("<span class=line>{n}</span><br>")
    + "</pre><td class=code><pre>"
    + lines("<span class=line>{line}</span><br>")
    + "</pre></table></figure>",
    "Prism": "<div class=code-toolbar><pre class=line-numbers><code class=line-numbers>"
    + lines("<span class=token>{line}</span>", "\n")
    + "<span class=line-numbers-rows><span></span></span></code></pre>"
    + "<div class=toolbar><button><span>Copy</span></button></div></div>",
    "highlight.js": "<pre><code><table class=hljs-ln>"
    + lines("<tr><td class=hljs-ln-numbers><div data-line-number={n}></div><td>{line}</td></tr>")
    + "</table></code><div class=hljs-button>复制</div></pre>",
    "SyntaxHighlighter": "<table><tr><td class=gutter>"
    + lines("<div class=line>{n}</div>")
    + "<td class=code><div class=container>"
    + lines("<div class=line><code>{line}</code>&nbsp;</div>", "\n")
    + "</div></table>",
    "Gist": "<table class=highlight>"
    + lines("<tr>\n <td class=blob-num data-line-number={n}></td>\n <td class=blob-code>{line}")
    + "</table>",
    "VitePress": f"<div><pre>{CODE}</pre><div class=line-numbers-wrapper>"
    + lines("<span class=line-number>{n}</span><br>")
    + "</div></div>",
    "button before": f"<div><button class=copy>Copy</button><pre>{CODE}</pre></div>",
    "span after": f"<div><pre>{CODE}</pre><span class=copy-btn>コピー</span></div>",
}


@each_of(LISTINGS)
def test_code_is_only_the_code(case):
    assert as_text(case) == CODE
    assert f"```\n{CODE}\n```" in extract(in_article(case), format="markdown").text


@pytest.mark.parametrize(
    ("html", "text"),
    [
        ("<p>Implement <a href=/copy>Copy</a> or <b>copy</b>.", "Implement Copy or copy."),
        ("<table><tr><td class=line-number>12<td>Harbour</table>", "12\tHarbour"),
        ("<table><tr><td>1<td><pre>make</pre></table>", "1\n\nmake"),
        ("<pre><span class=mi>1</span>\n<span class=mi>2</span></pre>", "1\n2"),
    ],
)
def test_what_only_looks_like_a_gutter_or_a_button_stays(html, text):
    assert as_text(html) == text


@pytest.mark.parametrize(
    ("rows", "text"),
    [
        ("<tr><td>a<td rowspan=2>z<tr><td>b<tr><td>c<td>y", "a\tz\nb\tz\nc\ty"),
        ("<tr><td rowspan=2 colspan=2>z<td>a<tr><td>b", "z\t\ta\nz\t\tb"),
        ("<tr><td rowspan=2>z<td>a<tr><td><tr><td>y<td>b", "z\ta\ny\tb"),
        ("<tr><td rowspan=0>z<td>a<tr><td>b<tbody><tr><td>y<td>c", "z\ta\nz\tb\ny\tc"),
    ],
)
def test_a_spanned_cell_is_in_each_of_its_rows(rows, text):
    assert as_text(f"<table>{rows}</table>") == text


def test_spans_cannot_multiply_a_page():
    html = f"<table><tr><th rowspan=999>{'word ' * 2000}<td>x" + "<tr><td>x" * 998
    text = as_text(html)
    assert text.count("x") == 999
    assert len(text) < 10 * len(html)


def test_every_tag_of_the_walk_has_the_same_number_in_each_page():
    tree = parse("")
    for tag in KINDS.keys() - {"-comment"}:
        assert KINDS_BY_ID[tree.create_node(tag).tag_id] == (KINDS[tag], tag)

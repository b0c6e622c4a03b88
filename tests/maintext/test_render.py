import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from markupsafe import escape

from crawlproj.documents.outline import segment
from crawlproj.documents.parse import parse
from crawlproj.maintext.markdown import markdown
from crawlproj.maintext.render import plain_text

PAGE = """<h2>Set <code>up</code></h2>
<p>Read <a href="../a (1).html#x">the <b>guide</b> </a>or
<a href="javascript:go()">this</a>.<br>Next line.
<ol start=9><li>One<ul><li>Inner</ul><li><p>Two<p>More</ol>
<blockquote><p>Said<p>Twice</blockquote>
<pre><code class="language-py">if a:
    print("```")

</code></pre>
<table><tr><th>Name<th>Unit<th>Note<tr><td>a|b<td><td><p>x<br>y
<tr><td colspan=2>Total<td>3</table>"""


def as_text(html):
    return plain_text(segment(parse(html)))


def as_markdown(html):
    return markdown(segment(parse(html)), "https://a.test/docs/page")


def test_plain_text():
    assert as_text(PAGE).split("\n\n") == [
        "Set up",
        "Read the guide or this.\nNext line.",
        "One\nInner\nTwo",
        "More",
        "Said",
        "Twice",
        'if a:\n    print("```")',
        "Name\tUnit\tNote\na|b\t\tx y\nTotal\t\t3",
    ]


def test_markdown():
    assert as_markdown(PAGE).split("\n\n") == [
        "## Set `up`",
        "Read [the **guide**](https://a.test/a%20%281%29.html#x) or this.  \nNext line.",
        "9. One\n   - Inner\n10. Two",
        "    More",
        "> Said\n>\n> Twice",
        '````py\nif a:\n    print("```")\n````',
        "| Name | Unit | Note |\n| --- | --- | --- |\n| a\\|b |  | x y |\n| Total |  | 3 |",
    ]


@pytest.mark.parametrize("render", [as_text, as_markdown])
def test_japanese_in_a_layout_table(render):
    story = "今日は晴れでした。" * 50
    html = f"""<table><tr><td>日記<td><ruby>漢字<rp>(<rt>かんじ<rp>)</ruby>の
        練習をした。<br><br>{story}</table>"""
    assert render(html) == f"日記\n\n漢字の練習をした。\n\n{story}"


def test_markup_puts_no_blank_into_a_japanese_sentence():
    assert as_markdown("<p>昨日\n<a href=/s>漱石</a>\nの本") == "昨日[漱石](https://a.test/s)の本"


def test_links_can_be_written_as_text_alone():
    blocks = segment(parse("<p>Read <a href=/a>the <b>guide</b></a>."))
    assert markdown(blocks, "https://a.test/", links=False) == "Read the **guide**."


def test_cells_keep_their_columns_beside_spans():
    html = "<table><tr><th rowspan=2>Plan<th colspan=2>Price<tr><th>Month<th>Year</table>"
    assert as_text(html) == "Plan\tPrice\nPlan\tMonth\tYear"


@settings(derandomize=True, max_examples=400)
@given(
    st.lists(
        st.sampled_from([*"#>-+=*_`~[]()<>!&;|\\.1a本 ", "amp", "<b>", "---"]), min_size=1
    ).map("".join)
)
def test_text_never_becomes_markup(text):
    html = f"<p>{escape(text)}</p>"
    rendered = parse(MarkdownIt().enable(["table", "strikethrough"]).render(as_markdown(html)))
    assert {node.tag for node in rendered.body.traverse()} <= {"body", "p"}
    assert plain_text(segment(rendered)) == as_text(html)

import random

import pytest

from crawlproj.web.own_text import own_text


@pytest.mark.parametrize(
    ("html", "text", "link_text"),
    [
        ("<HEADER>site</HEADER>a\u3000b <A HREF=x>c</A><NAV>menu</NAV>", "ab", "c"),
        (
            "<aside>ad</aside><main><header>a<script>x</script></header></main><footer>z</footer>",
            "a",
            "",
        ),
        ("<header><article>a</article></header>", "a", ""),
        ("İ<!-- <main> --><footer>z</footer>本文", "İ本文", ""),
        ("<nav>never closed<p>a < b", "nevercloseda<b", ""),
        ("a<a href=p>印刷する</a><a href=b>Back</a><a href=n>Backups</a>", "a", "Backups"),
    ],
)
def test_the_frame_is_left_out_and_links_are_kept_apart(html, text, link_text):
    assert own_text(html)[2:] == (text, link_text)


def test_any_markup_gives_a_text_that_ignores_the_case_of_tags():
    pieces = (
        "<a <a> </a> <nav> </nav> <main> </main> <footer> </footer> <h1> </h1> <!-- --> > あ 戻る"
    )
    chance = random.Random(1)
    for _ in range(1000):
        html = " ".join(chance.choices([*pieces.split(), "\0", "\ud800"], k=12))
        lower, upper = own_text(html), own_text(html.upper())
        assert (lower.text.upper(), lower.link_text.upper()) == (
            upper.text.upper(),
            upper.link_text.upper(),
        )

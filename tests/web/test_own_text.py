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

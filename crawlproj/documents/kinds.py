"""What each tag means to a walk through a page."""

import re
from collections.abc import Iterable

from selectolax.lexbor import LexborHTMLParser

# A walk enters the kinds up to STRONG. Plain integers, since they are compared for every node.
INLINE, BOX, LINK, ANCHOR, STRONG, PRE, BREAK, IMAGE, CONTROL, FORMULA, SKIP = range(11)
TAGS_BY_KIND = {
    BOX: """address article aside blockquote body caption center dd details dialog dir div dl dt
        fieldset figcaption figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr legend li main
        menu nav noscript ol p search section summary table tbody td tfoot th thead tr ul""",
    LINK: "a button label",
    STRONG: "b strong",
    PRE: "listing plaintext pre xmp",
    BREAK: "br",
    IMAGE: "img",
    CONTROL: "input select textarea",
    SKIP: """-comment audio canvas datalist embed head iframe link meta
        noembed noframes object rp rt rtc script source style svg template title video""",
}
KINDS: dict[str | None, int] = {
    tag: kind for kind, tags in TAGS_BY_KIND.items() for tag in tags.split()
}


def tags_by_id(tags: Iterable[str]) -> dict[int, str]:
    """Reading a node's tag makes a new string each time, which reading its number does not.

    Only tags that the parser knows have the same number in every page.
    """
    tree = LexborHTMLParser("<p><!---->")
    comment = next(tree.css("p")[0].iter())
    return {(comment if tag == "-comment" else tree.create_node(tag)).tag_id: tag for tag in tags}


KINDS_BY_ID = {number: (KINDS[tag], tag) for number, tag in tags_by_id(filter(None, KINDS)).items()}
HEADINGS = {f"h{level}": level for level in range(1, 7)}
STRUCK_OUT = ("del", "s", "strike")
# What is written before a raised or lowered number that follows a digit, as in 10^6.
INDEX_SIGNS: dict[str | None, str] = {"sup": "^", "sub": "_"}
SIGNED_DIGIT = re.compile(r"[-−+]?\d")

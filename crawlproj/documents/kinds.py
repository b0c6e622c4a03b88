"""What each tag means to a walk through a page."""

from selectolax.lexbor import LexborHTMLParser

# A walk enters the kinds up to STRONG. Plain integers, since they are compared for every node.
INLINE, BOX, LINK, STRONG, PRE, BREAK, IMAGE, CONTROL, FORMULA, SKIP = range(10)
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


def _by_tag_id() -> dict[int, tuple[int, str]]:
    tree = LexborHTMLParser("<p><!---->")
    nodes = [tree.create_node(tag) for tag in KINDS if tag and tag != "-comment"]
    nodes += tree.css("p")[0].iter()
    return {node.tag_id: (KINDS[node.tag], node.tag or "") for node in nodes}


# Reading a node's tag makes a new string each time, which its number does not. Only tags that
# the parser knows have the same number in every page.
KINDS_BY_ID = _by_tag_id()
STRUCK_OUT = ("del", "s", "strike")

"""What each tag means to a walk through a page."""

# A walk enters the kinds up to STRONG. Plain integers, since they are compared for every node.
INLINE, BOX, LINK, STRUCK, TIME, STRONG, PRE, BREAK, IMAGE, CONTROL, FORMULA, SKIP = range(12)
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
    SKIP: """-comment annotation annotation-xml audio canvas datalist embed head iframe link meta
        noembed noframes object rp rt rtc script source style svg template title video""",
}
KINDS: dict[str | None, int] = {
    tag: kind for kind, tags in TAGS_BY_KIND.items() for tag in tags.split()
}
STRUCK_OUT = ("del", "s", "strike")

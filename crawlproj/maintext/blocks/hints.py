"""What an element's tag, class and id say of its purpose."""

import numpy as np

from crawlproj.documents.outline import Box, HtmlBlock
from crawlproj.documents.regions import hides
from crawlproj.maintext.blocks.arrays import Flags
from crawlproj.maintext.blocks.words import Strings, Words

# Tags are written with an x before them, to tell <header> from class="header".
_WORDS_BY_HINT = {
    "nav_tag": "xnav xmenu",
    "aside_tag": "xaside",
    "footer_tag": "xfooter contentinfo",
    "header_tag": "xheader",
    "main_tag": "xmain",
    "article_tag": "xarticle",
    "section_tag": "xsection",
    "form_tag": "xform xfieldset",
    "figure_tag": "xfigure",
    "list_tag": "xul xol xdl",
    "definition_tag": "xdd",
    "table_tag": "xtable",
    "quote_tag": "xblockquote",
    "noscript_tag": "xnoscript",
    "hidden": "xhidden",
    "menu": """nav navi navbar navigation navheader navfooter menu submenu breadcrumb breadcrumbs
        pagination pager topicpath""",
    "side": "sidebar side aside rail complementary sphinxsidebar",
    "footer": "footer foot copyright colophon",
    "header": "header masthead topbar banner",
    "advert": "ad ads adv advert adverts advertisement advertising sponsor sponsored adsbygoogle",
    "promotion": "promo newsletter subscribe subscription signup cta donate login paywall",
    "overlay": "xdialog dialog modal popup cookie cookies consent gdpr drawer overlay dropdown",
    "comments": "comment comments disqus respond commentlist kommentare",
    "related": "related recommended recommendations popular trending recent latest similar more",
    "share": "share sharing social sharedaddy follow",
    "byline": "byline author date dateline meta timestamp published time bio posted",
    "caption": "xfigcaption caption credit credits",
    "tags": "tags tag categories toc",
    "content": "content main entry article story post body text prose richtext markdown honbun",
    "card": "card teaser item tile grid carousel slide",
    "product": "product price description specs details",
    "review": "review reviews testimonial testimonials rating",
    "fold": "xdetails tabpanel faq accordion",
    "answer": "answer question message reply",
    "lead": "excerpt summary lead intro standfirst subtitle dek",
}
HINTS = {name: row for row, name in enumerate(_WORDS_BY_HINT)}

_known = Strings(list(_WORDS_BY_HINT.values())).words()
_order = np.argsort(_known.hashes)
_HASHES, _ROWS = _known.hashes[_order], _known.owners[_order]
_LONGEST_NAME = 200
_HINT_ATTRIBUTES = frozenset(("id", "role", "itemprop", "style", "hidden"))


def describe(box: Box) -> tuple[str, str]:
    """Words for the box's kind, which its repeats share, and for this one box."""
    attributes = box.element.attributes
    if not attributes:
        return "x" + box.tag, ""
    get = attributes.get
    kind = f"x{box.tag} {get('class') or ''}"[:_LONGEST_NAME]
    if _HINT_ATTRIBUTES.isdisjoint(attributes):
        return kind, ""
    if ("style" in attributes or "hidden" in attributes) and hides(attributes):
        kind += " xhidden"
    # The id of a section or heading is made from its title, and says nothing of the layout.
    is_titled = box.tag in ("h2", "h3", "h4", "dt") or get("class") == "section"
    name = "" if is_titled else get("id") or ""
    return kind, f" {name} {get('role') or ''} {get('itemprop') or ''}"[:_LONGEST_NAME]


def describe_inline(block: HtmlBlock) -> str:
    """Words for the inline element that a block starts in, such as <span class="byline">."""
    parent = block.nodes[0].parent
    if parent is None or parent.mem_id == block.element.mem_id:
        return ""
    get = parent.attributes.get
    href = get("href") or ""
    target = "xfragment" if href[:1] == "#" else "xabsolute" if href[:4] == "http" else ""
    return f"x{parent.tag} {target} {get('class') or ''}"[:_LONGEST_NAME]


def hints_of(names: Words, boxes: int) -> Flags:
    """A row for each hint, a column for each of the owners of the names."""
    places = _HASHES.searchsorted(names.hashes) % len(_HASHES)
    found = _HASHES[places] == names.hashes
    flags = np.zeros((len(HINTS), boxes), bool)
    flags[_ROWS[places[found]], names.owners[found]] = True
    return flags

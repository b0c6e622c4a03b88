"""One page's way through parser, engine and renderer."""

import gc
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace

from selectolax.lexbor import LexborHTMLParser

from crawlproj.documents.block import Block
from crawlproj.documents.outline import HtmlBlock, Outline, segment, tidy
from crawlproj.documents.parse import TooCostlyError, parse
from crawlproj.maintext import Extract, extractcontent, selectors
from crawlproj.maintext.blocktext import render_blocks
from crawlproj.maintext.layout import Written
from crawlproj.maintext.markdown import markdown
from crawlproj.maintext.marks import outline_of
from crawlproj.maintext.metadata import read_metadata
from crawlproj.maintext.pagemarks import page_marks
from crawlproj.maintext.places import Places
from crawlproj.maintext.render import plain_text, without_controls
from crawlproj.maintext.steady import block_hashes
from crawlproj.maintext.template import Sample, Template
from crawlproj.maintext.template.choosing import choose
from crawlproj.maintext.template.page import PlacedPage
from crawlproj.maintext.template.targets import links_to_files
from crawlproj.maintext.template.titles import without_site_name
from crawlproj.web.urls import MalformedUrlError, resolve
from crawlproj.web.visible import paragraphs

# readability-lxml needs about a second for this many tags, and more than twice that for double.
_MOST_TAGS_FOR_READABILITY = 30_000
# These engines cut the page up in their own way, and what they keep is parsed again.
_COPIES = {"blocks": 1, "readability": 3, "extractcontent": 2}
_SHORT_PAGE = 400
_HEAD_LENGTH = 10_000
_CONTROLS = re.compile(r"[\x00-\x08\x0e-\x1a\x1c-\x1f]")


@dataclass
class Extraction:
    html: str
    url: str
    engine: str
    focus: str
    format: str
    parameters: extractcontent.Parameters | None
    template: Template | None = None
    select: str | None = None
    drop: str | None = None
    links: bool = True
    hash_blocks: bool = False
    outline: bool = False

    def run(self) -> Extract:
        with _collector_paused():
            found = self._extract()
        title = found.title
        if title and self.template:
            title = without_site_name(title, self.template.site_names)
        if self.outline and found.outline is None:
            found = replace(found, outline=outline_of(found.text, []))
        return replace(found, title=title, full_title=found.title)

    def _extract(self) -> Extract:
        if _is_binary(self.html[:2000]):
            return Extract(problem="not text")
        try:
            return self._parsed()
        except TooCostlyError as error:
            problem = f"all text kept ({error})"
        # Only out here is the tree freed, which the exception's frames held.
        metadata = read_metadata(LexborHTMLParser(self.html[:_HEAD_LENGTH]))
        given = (("select", self.select), ("drop", self.drop))
        unmatched = tuple(name for name, selector in given if selector)
        return Extract(self._all_text(), **metadata._asdict(), problem=problem, unmatched=unmatched)

    def _parsed(self) -> Extract:
        tree = parse(self.html, copies=_COPIES[self.engine])
        found = Extract(**read_metadata(tree, self.url)._asdict())
        if self.select or self.drop:
            found = replace(found, unmatched=selectors.overrule(tree, self.select, self.drop))
            # The other engines start from the text of the page.
            self.html = tree.html or ""
        is_selected = bool(self.select) and "select" not in found.unmatched
        if self.template is None:
            blocks = segment(tree) if is_selected else self._main_blocks(tree)
        else:
            page = PlacedPage(
                tree,
                found.title or "",
                self.url,
                has_files=links_to_files(tree, self.html),
                shaped_zones=self.template.shaped_zones,
            )
            if is_selected:
                kept = dict(enumerate(page.blocks))
            else:
                walked = Outline(page.blocks, page.boxes)
                kept = choose(
                    page, self.template, self.focus, lambda: self._main_blocks(tree, walked)
                )
            blocks = list(kept.values())
            if self.hash_blocks:
                hashes = block_hashes([_placed_text(each) for each in page.blocks])
                kept_hashes = frozenset(hashes[index] for index in kept)
                found = replace(found, kept_blocks=kept_hashes, page_blocks=tuple(hashes))
        written: list[Written] | None = [] if self.outline else None
        text = without_controls(self._render(blocks, tree, written))
        outline = outline_of(text, page_marks(written, tree, self.format)) if written else None
        return replace(found, text=text, outline=outline)

    def _main_blocks(
        self, tree: LexborHTMLParser, walked: Outline | None = None
    ) -> list[HtmlBlock]:
        """`walked` is the tree's outline, if the caller has it already."""
        if self.engine == "extractcontent":
            parameters = self.parameters or extractcontent.Parameters()
            found = self._blocks_of(extractcontent.main_html(self.html, parameters))
            return found or _if_short(segment(tree))
        if self.engine == "blocks":
            from crawlproj.maintext import blocks

            if found := blocks.select(tree, self.url, self.focus, walked):
                return found
        everything = segment(tree)
        return everything and (self._by_readability() or everything)

    def _by_readability(self) -> list[HtmlBlock]:
        from crawlproj.maintext import readability

        if self.html.count("<") > _MOST_TAGS_FOR_READABILITY:
            raise TooCostlyError(f"more than {_MOST_TAGS_FOR_READABILITY:,} tags for readability")
        return self._blocks_of(readability.main_html(self.html))

    def _blocks_of(self, main_html: str) -> list[HtmlBlock]:
        found = segment(parse(main_html))
        if self.focus == "page":
            return found
        places = Places()
        placed = ((block, places.of(block.element)) for block in found)
        return [block for block, place in placed if place.heading != 1 and not place.in_caption]

    def _render(
        self, blocks: list[HtmlBlock], tree: LexborHTMLParser, written: list[Written] | None
    ) -> str:
        if self.format == "text":
            return plain_text(blocks, written)
        base = tree.css_first("base[href]")
        try:
            href = base and base.attrs.get("href")
            url = resolve(self.url or href, href) if href else self.url
        except MalformedUrlError:
            url = self.url
        return markdown(blocks, url, links=self.links, written=written)

    def _all_text(self) -> str:
        pieces = map(tidy, paragraphs(self.html))
        return render_blocks((Block(piece) for piece in pieces if piece), self.format)


def sample_page(html: str, url: str) -> Sample | None:
    if _is_binary(html[:2000]):
        return None
    try:
        tree = parse(html)
    except TooCostlyError:
        return None
    page = PlacedPage(
        tree, read_metadata(tree).title or "", url, has_files=links_to_files(tree, html)
    )
    return page.sample() if page.blocks else None


@contextmanager
def _collector_paused() -> Iterator[None]:
    """Nodes and blocks form no cycles, so the collector would go over them in vain."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def _placed_text(block: HtmlBlock) -> str:
    """Empty cells give no blocks, yet they say in which column the next cell stands."""
    empty, before = 0, block.element.prev if block.element.tag in ("td", "th") else None
    while before is not None and not (before.text() or "").strip():
        empty, before = empty + before.is_element_node, before.prev
    return block.text + "\n" * empty


def _is_binary(start: str) -> bool:
    """A tenth of random bytes are control characters, whichever way they were decoded."""
    return len(_CONTROLS.findall(start)) > max(len(start) // 20, 8)


def _if_short(blocks: list[HtmlBlock]) -> list[HtmlBlock]:
    return blocks if sum(len(block.text) for block in blocks) <= _SHORT_PAGE else []

"""A Word document's body, as it reads with every tracked change accepted."""

import re
import unicodedata
from collections.abc import Iterator
from io import BytesIO
from typing import Any

from docx.package import Package

from crawlproj.documents.block import Kind
from crawlproj.documents.builder import BlockBuilder
from crawlproj.documents.contents import Contents
from crawlproj.documents.office.numbering import Marker, Numbering, W, value_of
from crawlproj.documents.office.package import MC, A, Element, diagram_texts, root_of

_TEXTS = {W + "t", "{http://schemas.openxmlformats.org/officeDocument/2006/math}t"}
_SIGNS = {W + "tab": " ", W + "ptab": " ", W + "br": "\n", W + "cr": "\n", W + "noBreakHyphen": "-"}
_NOTES = {W + "footnoteReference": "footnote", W + "endnoteReference": "endnote"}
# Properties, deletions, and the reading above a ruby's base.
_UNSEEN = {W + name for name in "pPr rPr sdtPr tcPr tblPr sectPr del moveFrom rt".split()}
_OFF = (None, "0", "false", "off")
_HEADING_STYLE = re.compile(r"(?:heading|見出し) ?([1-9])|title|表題")
# Word's older way to write ruby: EQ \* jc2 \o\ad(\s\up 9(reading),base)
_RUBY_FIELD = re.compile(r"(?i)\s*+EQ [^(]*+\(\\s\\(?:up|do)[^(]*+\([^)]*+\)[,;](.*)\)\s*")
_LIST_STYLE = re.compile(r"list (?:bullet|number) ([2-9])")
_KINDS: dict[str, Kind] = {
    "quote": "quote",
    "intense quote": "quote",
    "caption": "caption",
    "html preformatted": "code",
    "source code": "code",
}
_BODY_TEXT_LEVEL = 9
_WIDEST_TABLE = 64


def read(file: BytesIO) -> Contents:
    # docx.Document() would refuse templates and documents with macros.
    part = Package.open(file).main_document_part
    reader = _Reader(part)
    reader.read_blocks(root_of(part))
    return Contents(reader.builder.blocks, language=reader.language)


class _Reader:
    """Walks the body in order, and keeps the styles, numbering and notes that it refers to."""

    def __init__(self, part: Any) -> None:
        self.builder = BlockBuilder()
        self._part = part
        styles = self._related("styles")
        self.language = value_of(styles, "docDefaults", "rPrDefault", "rPr", "lang")
        self._styles = {
            each.get(W + "styleId"): each for each in (() if styles is None else styles)
        }
        self._numbering = Numbering(self._related("numbering"))
        self._notes = {
            (kind, note.get(W + "id")): note
            for kind in _NOTES.values()
            if (root := self._related(f"{kind}s")) is not None
            for note in root
        }
        self._cited = 0
        # The instruction of the open field, which may span several runs.
        self._field = ""
        # Text boxes and notes, which follow the paragraph or table that holds them.
        self._boxes: list[Element] = []
        self._asides: list[str] = []

    def read_blocks(self, parent: Element) -> None:
        for element in _inside(parent, "p", "tbl"):
            if element.tag == W + "p":
                self._paragraph(element)
            else:
                self._table(element)
            boxes, asides, self._boxes, self._asides = self._boxes, self._asides, [], []
            for text in asides:
                self.builder.paragraph(text)
            for box in boxes:
                self.read_blocks(box)

    def _related(self, kind: str) -> Element | None:
        for relation in self._part.rels.values():
            if relation.reltype.endswith(f"/{kind}") and not relation.is_external:
                return root_of(relation.target_part)
        return None

    def _paragraph(self, paragraph: Element) -> None:
        sources = self._sources(paragraph)
        names = [_style_name(each) for each in sources[1:]] or [""]
        text, marker = self._text(paragraph), self._marker(paragraph, sources)
        if level := _heading_level(sources):
            self.builder.heading(_labelled(text, marker), level)
        elif marker and (marker.number is not None or not marker.label):
            # "List Bullet 2" is a list of its own, which only its indent puts inside another.
            named = _LIST_STYLE.fullmatch(names[0])
            self.builder.item(
                text, marker.level or (int(named[1]) - 1 if named else 0), marker.number
            )
        elif marker and marker.level and self.builder.is_in_list:
            self.builder.item(_labelled(text, marker), marker.level)
        else:
            self.builder.paragraph(_labelled(text, marker), _KINDS.get(names[0], "paragraph"))

    def _sources(self, paragraph: Element) -> list[Element]:
        """Where its properties come from: itself, its style, and that style's bases."""
        sources, name = [paragraph], value_of(paragraph, "pPr", "pStyle")
        while name and (style := self._styles.get(name)) is not None and style not in sources:
            sources.append(style)
            name = value_of(style, "basedOn")
        return sources

    def _marker(self, paragraph: Element, sources: list[Element]) -> Marker | None:
        name, level = (
            next(filter(None, (value_of(each, "pPr", "numPr", key) for each in sources)), "0")
            for key in ("numId", "ilvl")
        )
        if name == "0" or value_of(paragraph, "pPr", "rPr", "del"):
            return None
        return self._numbering.next_marker(name, int(level))

    def _text(self, parent: Element) -> str:
        pieces: list[str] = []
        for child in _seen(parent):
            if child.tag in _TEXTS:
                pieces.append(child.text or "")
            elif child.tag == W + "instrText":
                self._field += child.text or ""
            elif child.tag == W + "fldChar":
                ruby, self._field = _RUBY_FIELD.fullmatch(self._field), ""
                pieces.append(ruby[1] if ruby else "")
            elif child.tag in _SIGNS:
                pieces.append(_SIGNS[child.tag])
            elif child.tag in _NOTES:
                pieces.append(self._cite(child))
            elif child.tag == W + "txbxContent":
                self._boxes.append(child)
            else:
                if child.tag == A + "graphicData":
                    self._asides += diagram_texts(child, self._related_part)
                if text := self._text(child):
                    pieces.append(_power_sign(pieces, child, text) + text)
        return "".join(pieces)

    def _related_part(self, name: str) -> Any:
        return self._part.rels[name].target_part

    def _cite(self, reference: Element) -> str:
        note = self._notes.pop((_NOTES[reference.tag], reference.get(W + "id")), None)
        if note is None:
            return ""
        self._cited += 1
        mark = f"[{self._cited}]"
        self._asides.append(f"{mark} {self._flat_text(note)}")
        return mark

    def _table(self, table: Element) -> None:
        rows = [row for row in _inside(table, "tr") if not value_of(row, "trPr", "del")]
        cells = [list(_inside(row, "tc")) for row in rows]
        if all(len(each) <= 1 for each in cells):  # A frame around ordinary text.
            for each in cells:
                for cell in each:
                    self.read_blocks(cell)
        else:
            self.builder.table(map(self._row, rows, cells))

    def _row(self, row: Element, cells: list[Element]) -> list[str]:
        """A merged cell's text stands in its first row and column."""
        texts = [""] * min(int(value_of(row, "trPr", "gridBefore") or 0), _WIDEST_TABLE)
        for cell in cells:
            span = min(int(value_of(cell, "tcPr", "gridSpan") or 1), _WIDEST_TABLE)
            texts += [self._flat_text(cell), *[""] * (span - 1)]
        return texts

    def _flat_text(self, parent: Element) -> str:
        return " ".join(
            _labelled(self._text(each), self._marker(each, self._sources(each))).replace("\n", " ")
            for each in _inside(parent, "p")
        )


def _seen(parent: Element) -> Iterator[Element]:
    # The alternatives hold the same text, for newer and older programs.
    for child in list(parent)[:1] if parent.tag == MC + "AlternateContent" else parent:
        is_hidden = child.tag == W + "r" and value_of(child, "rPr", "vanish") not in _OFF
        is_prompt = child.tag == W + "sdt" and value_of(child, "sdtPr", "showingPlcHdr") not in _OFF
        if not (child.tag in _UNSEEN or is_hidden or is_prompt):
            yield child


def _inside(parent: Element, *names: str) -> Iterator[Element]:
    """The outermost elements of these names, also within content controls and insertions."""
    tags = [W + name for name in names]
    for child in _seen(parent):
        if child.tag in tags:
            yield child
        else:
            yield from _inside(child, *names)


def _power_sign(before: list[str], run: Element, text: str) -> str:
    """Without it, ten to the sixth would read 106."""
    joins_digits = before and before[-1][-1:].isdigit() and text.lstrip("-−")[:1].isdigit()
    return "^" if joins_digits and value_of(run, "rPr", "vertAlign") == "superscript" else ""


def _labelled(text: str, marker: Marker | None) -> str:
    return f"{marker.label} {text}" if marker and text.strip() else text


def _style_name(style: Element) -> str:
    return unicodedata.normalize("NFKC", value_of(style, "name") or "").lower()


def _heading_level(sources: list[Element]) -> int | None:
    for each in sources:
        if level := value_of(each, "pPr", "outlineLvl"):
            return int(level) + 1 if int(level) < _BODY_TEXT_LEVEL else None
        if each is not sources[0] and (named := _HEADING_STYLE.fullmatch(_style_name(each))):
            return int(named[1] or 1)
    return None

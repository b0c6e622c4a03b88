"""Labelled pages in the form that the model learns from."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import compress
from pathlib import Path
from zlib import crc32

import numpy as np
from selectolax.lexbor import LexborHTMLParser

from crawlproj.documents.outline import outline
from crawlproj.maintext.blocks.arrays import Floats
from crawlproj.maintext.blocks.choice import around_body
from crawlproj.maintext.blocks.features import features
from crawlproj.maintext.blocks.measures import Measures
from training import layouts, manuals, variants
from training.data import SETS, Record, peer_text, read
from training.labels import align, holding
from training.peers import PEERS

# What a page counts for, beside a fully labelled one of the kind that the focus is for.
_WEIGHTS = {
    "page": {"article": 1, "other": 1.3, "snippets": 0.6, "chinese": 1.5, "manuals": 0.7},
    "article": {"article": 1, "other": 0.1, "snippets": 1, "chinese": 3, "manuals": 0.3},
}
_LAYOUT_WEIGHT = 0.4
_PAGES_PER_MANUAL, _LAYOUTS = 12, 400
_BARE_SHARE = 0.25
_VARIANT_WEIGHT = 0.4
_PASSAGE_WEIGHT = 0.06
_DISPUTED_WEIGHT = 0.3


@dataclass
class Example:
    set: str
    record: Record
    texts: list[str]
    page: Measures
    features: Floats
    targets: Floats
    # For the focus `article`.
    body_targets: Floats
    weights: Floats
    is_variant: bool

    def fold(self, folds: int, salt: str = "") -> int:
        return crc32((salt + self.record["site"]).encode()) // 7 % folds

    def lesson(self, focus: str) -> tuple[Floats, Floats]:
        """Targets and weights."""
        kind = self.set
        if kind in ("wcxb", "layouts"):
            kind = "article" if self.record["type"] == "article" else "other"
        weights = self.weights * _WEIGHTS[focus][kind] * (_VARIANT_WEIGHT if self.is_variant else 1)
        weights *= _LAYOUT_WEIGHT if self.set == "layouts" else 1
        return (self.targets if focus == "page" else self.body_targets), weights

    def body_label(self) -> Record:
        """The label without the lines that are a headline, a byline or a caption."""
        dropped = {text.strip() for text in compress(self.texts, around_body(self.page))}
        lines = self.record["text"].splitlines()
        return self.record | {"text": "\n".join(x for x in lines if x.strip() not in dropped)}


def load(folder: Path) -> list[Example]:
    return [example for name, record in labelled(folder) for example in _examples(name, record)]


def labelled(folder: Path) -> Iterator[tuple[str, Record]]:
    """Every page to train on, with the name of its set."""
    for name in SETS:
        yield from ((name, record) for record in read(folder / f"{name}.jsonl.xz"))
    for manual in manuals.TRAINING:
        yield from (("manuals", record) for record in manuals.records(manual, _PAGES_PER_MANUAL))
    yield from (("layouts", record) for record in layouts.records(_LAYOUTS))


def _examples(name: str, record: Record) -> Iterator[Example]:
    tree = LexborHTMLParser(record["html"])
    found = outline(tree)
    if not found.blocks:
        return
    texts = [block.text for block in found.blocks]
    page = Measures(found, tree)
    targets, weights = (_sparse if "with" in record else _full)(record, texts, page)
    body = targets * ~around_body(page)
    yield Example(name, record, texts, page, features(page), targets, body, weights, False)

    if name == "layouts":
        return
    random = np.random.default_rng(crc32(record["id"].encode()))
    is_bare = name == "chinese" or random.random() < _BARE_SHARE
    is_abridged = record["type"] in ("article", "documentation") and random.random() < 0.5
    if is_bare:
        variants.strip(found)
    if is_abridged:
        kept = variants.abridgement(page.length, targets, random)
        found = variants.excerpt(found, kept)
        trust = np.minimum(weights / _shares(page, targets), 1)[kept]
        texts, targets, body = list(compress(texts, kept)), targets[kept], body[kept]
    if is_bare or is_abridged:
        page = Measures(found, tree)
        if is_abridged:
            weights = trust * _shares(page, targets)
        yield Example(name, record, texts, page, features(page), targets, body, weights, True)


def _full(record: Record, texts: list[str], page: Measures) -> tuple[Floats, Floats]:
    targets = align(texts, record["text"])
    # A label that is mostly absent from the page, as when scripts fetch the text, teaches less.
    present = (targets * [len(text) for text in texts]).sum() / max(len(record["text"]), 1)
    return targets, _shares(page, targets) * min(1.3 * present, 1)


def _sparse(record: Record, texts: list[str], page: Measures) -> tuple[Floats, Floats]:
    """The labelled passages, and between them the verdict of the peers."""
    targets = np.mean([align(texts, peer_text(peer, record["html"])) for peer in PEERS], axis=0)
    wanted, unwanted = holding(texts, record["with"]), holding(texts, record["without"])
    mistakes = (targets[wanted] < 0.25).sum() + (targets[unwanted] > 0.75).sum()
    targets[wanted], targets[unwanted] = 1, 0
    weights = _shares(page, targets) * np.where(abs(targets - 0.5) < 0.25, _DISPUTED_WEIGHT, 1)
    weights /= (1 + mistakes) ** 2
    weights[wanted + unwanted] += _PASSAGE_WEIGHT
    return targets, weights


def _shares(page: Measures, targets: Floats) -> Floats:
    """What a mistake on each block would cost this page's F1, so that every page counts alike."""
    length = page.length + 10
    return np.minimum(length / max((length * targets).sum(), 500), 0.3)

"""Altered copies of labelled pages, for the kinds of page that the data sets lack."""

from dataclasses import replace
from itertools import compress

import numpy as np

from crawlproj.documents.outline import Box, Outline
from crawlproj.maintext.blocks.arrays import Flags, Floats, running

_SEMANTIC_TAGS = set("article aside figure footer header main nav section".split())


def strip(found: Outline) -> None:
    """Removes classes, ids and semantic tags, as old sites are written."""
    for box in found.boxes:
        if box.tag in _SEMANTIC_TAGS:
            box.tag = "div"
        for name in {"class", "id", "role", "itemprop"} & set(box.element.attributes):
            del box.element.attrs[name]


def abridgement(lengths: Floats, targets: Floats, random: np.random.Generator) -> Flags:
    """Which blocks to keep for a short text, amid all of its furniture or hardly any."""
    is_main = targets > 0.5
    before = running(lengths * is_main)[:-1]
    limit = np.exp(random.uniform(np.log(300), np.log(3000)))
    is_cut = (before > limit) & (before < (lengths * is_main).sum())
    if random.random() < 0.5:
        return ~is_cut
    runs = np.arange(len(lengths)) // 3
    is_drawn = (random.random(len(lengths)) < 8 / max((~is_main).sum(), 1))[runs]
    is_drawn[-1] = True
    return ~is_cut & (is_main | is_drawn)


def excerpt(found: Outline, kept: Flags) -> Outline:
    places = running(kept).astype(int)
    numbers: dict[int, int] = {}
    boxes: list[Box] = []
    for number, box in enumerate(found.boxes):
        start, stop = places[box.start], places[box.stop]
        if start < stop:
            numbers[number] = len(boxes)
            boxes.append(Box(box.element, box.tag, numbers[box.parent], start, stop))
    blocks = [replace(block, box=numbers[block.box]) for block in compress(found.blocks, kept)]
    return Outline(blocks, boxes)

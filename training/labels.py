"""Turns a page's label into a target between 0 and 1 for each block."""

from collections import Counter

import numpy as np

from crawlproj.maintext.blocks.arrays import Floats, shifted
from training.metric import RUN, runs, squeeze, tokens


def align(texts: list[str], label: str) -> Floats:
    """How much of each block is in the label."""
    words = [tokens(text) for text in texts]
    wanted = Counter(runs(tokens(label)))
    sizes = np.array([len(each) for each in words])
    found = [run in wanted for run in runs([word for each in words for word in each])]
    covered = np.convolve([*found, 0], np.ones(RUN))[: sizes.sum()] > 0
    owners = np.repeat(np.arange(len(texts)), sizes)
    targets = np.bincount(owners, covered, len(texts)) / np.maximum(sizes, 1)
    support = np.convolve(targets * np.minimum(sizes, 20), np.ones(9))[4:-4]
    # Of several copies of a text, those among other main text take the label's words.
    for place in np.lexsort((-support, -targets.round(1))):
        if targets[place] and (own := runs(words[place])):
            left = 0
            for run in own:
                if wanted.get(run):
                    wanted[run] -= 1
                    left += 1
            targets[place] = min(targets[place], 1.3 * left / len(own))
    lines = {tuple(tokens(line)) for line in label.splitlines()}
    is_line = np.array([0 < len(each) < RUN and tuple(each) in lines for each in words])
    has_neighbour = np.maximum(shifted(targets, -1), shifted(targets, 1)) > 0.5
    return np.where(is_line & has_neighbour, 1, targets)


def holding(texts: list[str], passages: list[str]) -> list[int]:
    """The blocks that hold one of the passages."""
    wanted = [squeeze(passage) for passage in passages]
    flat = map(squeeze, texts)
    return [place for place, text in enumerate(flat) if any(each in text for each in wanted)]

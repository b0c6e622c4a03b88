"""The trained model: how likely each block is to be main text."""

from functools import cache
from importlib.resources import files
from io import BytesIO
from pathlib import Path
from typing import NamedTuple

import numpy as np

from crawlproj.maintext.blocks.arrays import Floats, Ints
from crawlproj.maintext.blocks.context import score_features, vocabulary_features
from crawlproj.maintext.blocks.features import features
from crawlproj.maintext.blocks.forest import Forest
from crawlproj.maintext.blocks.measures import Measures
from crawlproj.maintext.blocks.purpose import PURPOSES, purpose_features
from crawlproj.maintext.blocks.words import BUCKETS

_SURE = 0.975


class Scorer(NamedTuple):
    word_weights: Floats
    name_weights: Floats
    first: Forest
    # Sees what the first made of each block's neighbours and containers.
    second: Forest
    purpose_weights: Floats = np.zeros((BUCKETS, len(PURPOSES)), np.float32)

    def scores(self, page: Measures) -> Floats:
        vocabulary = vocabulary_features(page, self.word_weights, self.name_weights)
        purpose = purpose_features(page, self.purpose_weights)
        rows = np.concatenate([features(page), vocabulary, purpose])
        scores = self.first.predict(rows)
        # The second forest would not turn a verdict so clear, and most blocks have one.
        unsure = (abs(scores - 0.5) < _SURE - 0.5).nonzero()[0]
        if len(unsure):
            context = score_features(page, scores)
            scores[unsure] = self.second.predict(np.concatenate([rows, context]).take(unsure, 1))
        return scores

    def save(self, path: Path) -> None:
        arrays: list[Floats | Ints] = [self.word_weights, self.name_weights, self.purpose_weights]
        arrays += [*self.first.arrays, *self.second.arrays]
        np.savez_compressed(path, *arrays, allow_pickle=False)

    @classmethod
    def from_bytes(cls, data: bytes) -> "Scorer":
        with np.load(BytesIO(data), allow_pickle=False) as archive:
            words, names, purposes, *forests = (archive[name] for name in archive.files)
        half = len(forests) // 2
        return cls(words, names, Forest(*forests[:half]), Forest(*forests[half:]), purposes)


@cache
def shipped(focus: str) -> Scorer:
    resource = files("crawlproj.maintext.blocks") / "model" / f"{focus}.npz"
    return Scorer.from_bytes(resource.read_bytes())

"""Fits the word models and the two forests for one focus."""

from collections.abc import Callable
from typing import Any, TypeVar

import lightgbm
import numpy as np
from scipy import optimize, sparse

from crawlproj.maintext.blocks import context
from crawlproj.maintext.blocks.arrays import Flags, Floats, sigmoid
from crawlproj.maintext.blocks.forest import LEAVES, Forest
from crawlproj.maintext.blocks.measures import Measures
from crawlproj.maintext.blocks.purpose import PURPOSES, purpose_features, purpose_words
from crawlproj.maintext.blocks.scorer import Scorer
from crawlproj.maintext.blocks.words import BUCKETS, Words
from training.examples import Example

Fitted = TypeVar("Fitted")

_SEED = 1
_FOLDS = 4
# Lighter blocks are sampled, and those drawn stand for the rest.
_LIGHT = 0.03
_WORD_PENALTY, _NAME_PENALTY = 0.5, 2.0
_PURPOSE_PENALTY = 0.5
_PURPOSE_OF_TYPE = {"documentation": "article", "collection": "listing"}
_FIRST_TREES, _SECOND_TREES = 120, 140
_BOOSTING = {
    "objective": "cross_entropy",
    "num_leaves": LEAVES,
    "learning_rate": 0.08,
    "feature_fraction_bynode": 0.5,
    "feature_fraction": 0.3,
    "min_data_in_leaf": 100,
    "lambda_l2": 20,
    "max_bin": 63,
    "boost_from_average": False,
    "use_missing": False,
    "deterministic": True,
    "force_col_wise": True,
    "num_threads": 1,
    "seed": _SEED,
    "verbose": -1,
}


class Fitting:
    """Each stage learns from scores that the one before gave to sites it had not seen."""

    def __init__(self, examples: list[Example], focus: str) -> None:
        self.examples = examples
        self.folds = [example.fold(_FOLDS, "inner") for example in examples]
        random = np.random.default_rng(_SEED)
        targets, weights = zip(*(example.lesson(focus) for example in examples), strict=True)
        self.drawn = [random.random(len(each)) < each / _LIGHT for each in weights]
        self.targets = self._sample(targets)
        self.weights = np.maximum(self._sample(weights), _LIGHT)
        self.row_folds = np.repeat(self.folds, [drawn.sum() for drawn in self.drawn])

    def run(self) -> Scorer:
        vocabulary, rows = self.fit_vocabulary()
        purposes, rows = self.fit_purposes(rows)
        first, rows = self.fit_first(rows)
        second = self.forest(self._sample(rows), self.row_folds >= 0, _SECOND_TREES)
        return Scorer(*vocabulary, first, second, purposes)

    def fit_vocabulary(self) -> tuple[list[Floats], list[Floats]]:
        pages = [(each.page, drawn) for each, drawn in zip(self.examples, self.drawn, strict=True)]
        words = sparse.vstack([_word_matrix(*each) for each in pages], "csr")
        names = sparse.vstack([_name_matrix(*each) for each in pages], "csr")
        whole, unseen = self.crossed(
            lambda used: [
                self._linear(words, used, _WORD_PENALTY),
                self._linear(names, used, _NAME_PENALTY),
            ]
        )
        return whole, [
            np.vstack([example.features, context.vocabulary_features(example.page, *weights)])
            for example, weights in zip(self.examples, unseen, strict=True)
        ]

    def fit_purposes(self, rows: list[Floats]) -> tuple[Floats, list[Floats]]:
        """Ridge regression over whole pages, solved with one unknown for each page."""
        real = [each for each in self.examples if not each.is_variant and each.set != "layouts"]
        matrix = sparse.vstack([_purpose_row(each.page) for each in real], "csr")
        types = [_PURPOSE_OF_TYPE.get(each.record["type"], each.record["type"]) for each in real]
        targets = np.array(types)[:, None] == np.array(PURPOSES)
        targets = targets - targets.mean(axis=0)
        products = (matrix @ matrix.T).toarray() + _PURPOSE_PENALTY * np.eye(len(real))
        folds = np.array([each.fold(_FOLDS, "inner") for each in real])

        def fit(used: Flags) -> Floats:
            weights = matrix[used].T @ np.linalg.solve(products[used][:, used], targets[used])
            return np.asarray((weights * 128).round() / 128, np.float32)

        partial = [fit(folds != fold) for fold in range(_FOLDS)]
        return fit(folds >= 0), [
            np.vstack([own, purpose_features(example.page, partial[fold])])
            for example, own, fold in zip(self.examples, rows, self.folds, strict=True)
        ]

    def fit_first(self, rows: list[Floats]) -> tuple[Forest, list[Floats]]:
        sample = self._sample(rows)
        whole, unseen = self.crossed(lambda used: self.forest(sample, used, _FIRST_TREES))
        return whole, [
            np.vstack([own, context.score_features(example.page, forest.predict(own))])
            for example, own, forest in zip(self.examples, rows, unseen, strict=True)
        ]

    def crossed(self, fit: Callable[[Flags], Fitted]) -> tuple[Fitted, list[Fitted]]:
        """A model of all the rows, and for each example one that never saw its site."""
        partial = [fit(self.row_folds != fold) for fold in range(_FOLDS)]
        return fit(self.row_folds >= 0), [partial[fold] for fold in self.folds]

    def forest(self, sample: Floats, used: Flags, trees: int) -> Forest:
        data = lightgbm.Dataset(sample.T[used], self.targets[used], weight=self.weights[used])
        return _convert(lightgbm.train(_BOOSTING, data, trees).dump_model()["tree_info"])

    def _sample(self, arrays: Any) -> Floats:
        pairs = zip(arrays, self.drawn, strict=True)
        return np.concatenate([array[..., drawn] for array, drawn in pairs], axis=-1)

    def _linear(self, matrix: Any, used: Flags, penalty: float) -> Floats:
        matrix, targets, weights = matrix[used], self.targets[used], self.weights[used]
        # Common words would otherwise make the search crawl.
        scale = 1 / np.sqrt(matrix.power(2).T @ weights / 4 + penalty)

        def loss(point: Floats) -> tuple[float, Floats]:
            logits = matrix @ (point := point * scale)
            value = (weights * (np.logaddexp(0, logits) - targets * logits)).sum()
            slope = matrix.T @ (weights * (sigmoid(logits) - targets)) + penalty * point
            return value + penalty * (point * point).sum() / 2, slope * scale

        options = {"maxiter": 20}
        best = optimize.minimize(
            loss, np.zeros(BUCKETS), jac=True, method="L-BFGS-B", options=options
        )
        # Rounded so that the file compresses well.
        return ((best.x * scale * 128).round() / 128).astype(np.float32)


def _matrix(words: Words, scales: Floats, owners: int) -> Any:
    return sparse.csr_array((scales, (words.owners, words.buckets)), (owners, BUCKETS))


def _purpose_row(page: Measures) -> Any:
    row = np.zeros((1, BUCKETS))
    for bag in purpose_words(page):
        row[0, bag] += max(len(bag), 1) ** -0.5
    return sparse.csr_array(row)


def _word_matrix(page: Measures, drawn: Flags) -> Any:
    return _matrix(page.words, context.word_scales(page), page.size)[drawn]


def _name_matrix(page: Measures, drawn: Flags) -> Any:
    places = np.flatnonzero(drawn)[:, None]
    inside = sparse.csr_array((page.start <= places) & (places < page.stop))
    inline = _matrix(page.inline_names, context.inline_scales(page), page.inline_name_count)
    names = _matrix(page.names, context.name_scales(page), page.name_count)[page.name_of]
    damping = sparse.diags_array(context.box_damping(page))
    return inline[page.inline_name_of[drawn]] + inside @ damping @ names


def _convert(trees: list[dict[str, Any]]) -> Forest:
    shape = LEAVES - 1, len(trees)
    forest = Forest(
        np.zeros(shape, np.int16),
        np.zeros(shape, np.float32),
        np.zeros(shape, np.uint16),
        np.zeros((len(trees), LEAVES), np.float32),
    )

    def place(node: dict[str, Any], tree: int, first_leaf: int) -> int:
        if "leaf_value" in node:
            forest.leaf_values[tree, first_leaf] = node["leaf_value"]
            return first_leaf + 1
        middle = place(node["left_child"], tree, first_leaf)
        test = node["split_index"], tree
        forest.features[test] = node["split_feature"]
        forest.thresholds[test] = node["threshold"]
        forest.left_leaves[test] = (1 << middle) - (1 << first_leaf)
        return place(node["right_child"], tree, middle)

    for number, tree in enumerate(trees):
        place(tree["tree_structure"], number, 0)
    return forest

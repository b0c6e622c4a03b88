"""Measures the engine on pages it has not seen: python -m training.evaluate DATA_DIR

Each fold of sites is judged by a model trained, from start to end, on the other folds.
"""

import argparse
from collections import defaultdict
from collections.abc import Iterator
from itertools import compress
from pathlib import Path

from crawlproj.maintext import FOCUSES
from crawlproj.maintext.blocks.choice import choose
from training.data import SETS, peer_text, read
from training.examples import Example, load
from training.fit import Fitting
from training.metric import Match, match, summary
from training.peers import PEERS


def cross_validate(
    examples: list[Example], focus: str, folds: int
) -> Iterator[tuple[Example, str]]:
    for fold in range(folds):
        scorer = Fitting([each for each in examples if each.fold(folds) != fold], focus).run()
        for example in examples:
            if example.fold(folds) == fold and not example.is_variant:
                kept = choose(example.page, scorer.scores(example.page), focus)
                yield example, "\n".join(compress(example.texts, kept))


def report(folder: Path, examples: list[Example], focus: str, folds: int) -> None:
    judged = {
        each.record["id"]: (each, text) for each, text in cross_validate(examples, focus, folds)
    }
    groups: defaultdict[str, list[list[Match]]] = defaultdict(list)
    for name in SETS:
        # From the files again, so that pages with no text at all count too.
        for record in read(folder / f"{name}.jsonl.xz"):
            if focus == "article" and record["type"] != "article":
                continue
            example, text = judged.get(record["id"], (None, ""))
            is_cut = focus == "article" and name == "wcxb"
            label = example.body_label() if example and is_cut else record
            texts = [text, *(peer_text(peer, record["html"]) for peer in PEERS)]
            matches = [match(label, each) for each in texts]
            groups[name].append(matches)
            if name == "wcxb" and focus == "page":
                groups[f"wcxb {record['type']}"].append(matches)
    print(f"\n{'focus ' + focus:<20}pages     P     R    F1", *PEERS)
    for name, pages in sorted(groups.items()):
        own, *peers = (
            summary(list(x), pooled=name == "snippets") for x in zip(*pages, strict=True)
        )
        figures = [f"{each:.3f}" for each in own] + [f"{each[2]:11.3f}" for each in peers]
        print(f"{name:<20}{len(pages):5}", *figures, flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="holds wcxb, snippets and chinese .jsonl.xz")
    parser.add_argument("--focus", choices=FOCUSES, help="default: both")
    parser.add_argument("--folds", type=int, default=5)
    arguments = parser.parse_args()
    examples = load(arguments.data)
    for focus in [arguments.focus] if arguments.focus else FOCUSES:
        report(arguments.data, examples, focus, arguments.folds)


if __name__ == "__main__":
    main()

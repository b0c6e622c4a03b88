"""Measures the engine on pages it has not seen: python -m training.evaluate DATA_DIR

Each fold of sites is judged by a model trained, from start to end, on the other folds. The
manuals that are never trained on are judged by the model that ships.
"""

import argparse
from collections import defaultdict
from collections.abc import Iterator
from itertools import compress
from pathlib import Path
from typing import NamedTuple

from crawlproj.maintext import FOCUSES, extract
from crawlproj.maintext.blocks.choice import choose
from training import manuals
from training.data import SETS, Record, peer_text, read
from training.examples import Example, load
from training.fit import Fitting
from training.metric import Match, match, summary
from training.peers import PEERS

_WORST = 3
_HELD_OUT = ("Japanese manuals", manuals.JAPANESE, 50), ("long manuals", manuals.LONG, 60)


class Result(NamedTuple):
    page: str
    own: Match
    peers: list[Match]


def cross_validate(
    examples: list[Example], focus: str, folds: int
) -> Iterator[tuple[Example, str]]:
    for fold in range(folds):
        scorer = Fitting([each for each in examples if each.fold(folds) != fold], focus).run()
        for example in examples:
            if example.fold(folds) == fold and not example.is_variant:
                kept = choose(example.page, scorer.scores(example.page), focus)
                yield example, "\n".join(compress(example.texts, kept))


def report(folder: Path, examples: list[Example], focus: str, folds: int, peers: list[str]) -> None:
    judged = {
        each.record["id"]: (each, text) for each, text in cross_validate(examples, focus, folds)
    }
    groups: defaultdict[str, list[Result]] = defaultdict(list)
    for name in SETS:
        # From the files again, so that pages with no text at all count too.
        for record in read(folder / f"{name}.jsonl.xz"):
            if focus == "article" and record["type"] != "article":
                continue
            example, text = judged.get(record["id"], (None, ""))
            is_cut = focus == "article" and name == "wcxb"
            label = (
                record | {"text": example.body_label()["text"]} if example and is_cut else record
            )
            groups[name].append(result := _result(label, text, peers))
            if name == "wcxb" and focus == "page":
                groups[f"wcxb {record['type']}"].append(result)
    print_table(f"focus {focus}", dict(sorted(groups.items())), peers)


def report_manuals(peers: list[str]) -> None:
    groups = {
        name: [
            _result(record, extract(record["html"]).text, peers)
            for manual in group
            for record in manuals.records(manual, most)
        ]
        for name, group, most in _HELD_OUT
    }
    print_table("never trained on", groups, peers)


def print_table(title: str, groups: dict[str, list[Result]], peers: list[str]) -> None:
    """Each mean, with how many pages lose over a tenth of their label, and the worst pages."""
    print(f"\n{title:<20}pages     P     R    F1 losing", *peers)
    for name, results in groups.items():
        columns = zip(*([each.own, *each.peers] for each in results), strict=True)
        own, *others = (summary(list(each), pooled=name == "snippets") for each in columns)
        losing = sum(each.own.right < 0.9 * each.own.wanted for each in results)
        figures = [*(f"{x:.3f}" for x in own), f"{losing:6}", *(f"{x[2]:11.3f}" for x in others)]
        print(f"{name:<20}{len(results):5}", *figures)
        # A page with an empty label has nothing to get right.
        scored = [(summary([x.own], pooled=True), x.page) for x in results if x.own.wanted]
        for scores, page in sorted(scored, key=lambda each: each[0][2])[:_WORST]:
            print(f"{'  worst':<25}", *(f"{x:.3f}" for x in scores), page, flush=True)


def _result(label: Record, text: str, peers: list[str]) -> Result:
    others = [match(label, peer_text(peer, label["html"])) for peer in peers]
    return Result(label["id"], match(label, text), others)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="holds wcxb, snippets and chinese .jsonl.xz")
    parser.add_argument("--focus", choices=FOCUSES, help="default: both")
    parser.add_argument("--folds", type=int, default=5)
    parser.add_argument("--no-peers", action="store_true", help="leave the other extractors out")
    arguments = parser.parse_args()
    peers = [] if arguments.no_peers else list(PEERS)
    examples = load(arguments.data)
    for focus in [arguments.focus] if arguments.focus else FOCUSES:
        report(arguments.data, examples, focus, arguments.folds, peers)
    report_manuals(peers)


if __name__ == "__main__":
    main()

"""Trains the model that ships: python -m training.train DATA_DIR"""

import argparse
from pathlib import Path

from crawlproj.maintext import FOCUSES, blocks
from training.examples import load
from training.fit import Fitting


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="holds wcxb, snippets and chinese .jsonl.xz")
    parser.add_argument("--output", type=Path, default=Path(blocks.__file__).parent / "model")
    arguments = parser.parse_args()
    examples = load(arguments.data)
    arguments.output.mkdir(parents=True, exist_ok=True)
    for focus in FOCUSES:
        path = arguments.output / f"{focus}.npz"
        Fitting(examples, focus).run().save(path)
        print(f"{path}: {path.stat().st_size:,} bytes")


if __name__ == "__main__":
    main()

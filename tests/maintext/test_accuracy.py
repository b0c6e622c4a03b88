"""An accuracy gate on pages of our own, model-labelled with <!--main--> and <!--/main-->."""

import re
from collections import Counter
from pathlib import Path
from statistics import mean

import pytest

from crawlproj.maintext import extract

PAGES = sorted(Path(__file__).with_name("labelled").glob("*.html"))


def tokens(text):
    """Words in English, characters in Japanese."""
    return Counter(re.findall(r"[A-Za-z0-9]+|\w", text))


@pytest.fixture(scope="module")
def scores():
    found = {}
    for path in PAGES:
        before, main, after = re.split("<!--/?main-->", path.read_text(encoding="utf-8"))
        wanted = tokens(re.sub("<[^>]*>", " ", main))
        got = tokens(extract(before + main + after).text)
        right = (wanted & got).total()
        found[path.stem] = {
            "precision": right / max(got.total(), 1),
            "recall": right / wanted.total(),
        }
    return found


# Measured: recall 1.00 and precision 0.80. The pages are hard: they have prose in their frames,
# and their class names give no hints.
@pytest.mark.parametrize(("measure", "floor"), [("recall", 0.97), ("precision", 0.76)])
def test_the_mean_holds(scores, measure, floor):
    assert mean(page[measure] for page in scores.values()) >= floor, scores

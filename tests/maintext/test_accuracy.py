"""An accuracy gate on pages of our own, model-labelled with <!--main--> and <!--/main-->."""

import re
from collections import Counter
from pathlib import Path
from statistics import mean

import pytest

from crawlproj.maintext import extract

PAGES = sorted(Path(__file__).with_name("labelled").glob("*.html"))
# Measured: recall 1.00 and precision 0.80. The pages are hard: they have prose in their frames,
# and their class names give no hints.
FLOORS = {"recall": 0.97, "precision": 0.76}


def tokens(text):
    """Words in English, characters in Japanese."""
    return Counter(re.findall(r"[A-Za-z0-9]+|\w", text))


def scores(extractor):
    found = {}
    for path in PAGES:
        before, main, after = re.split("<!--/?main-->", path.read_text(encoding="utf-8"))
        wanted = tokens(without_tags(main))
        got = tokens(extractor(before + main + after))
        right = (wanted & got).total()
        found[path.stem] = {
            "precision": right / max(got.total(), 1),
            "recall": right / wanted.total(),
        }
    return found


def without_tags(html):
    return re.sub("<[^>]*>", " ", html)


@pytest.mark.parametrize("measure", FLOORS)
def test_the_mean_holds(measure):
    found = scores(lambda html: extract(html).text)
    assert mean(page[measure] for page in found.values()) >= FLOORS[measure], found


@pytest.mark.parametrize(
    ("measure", "extractor"),
    [("precision", without_tags), ("recall", lambda html: extract(html).text[:200])],
)
def test_keeping_everything_or_cutting_short_would_fail(measure, extractor):
    assert mean(page[measure] for page in scores(extractor).values()) < FLOORS[measure]

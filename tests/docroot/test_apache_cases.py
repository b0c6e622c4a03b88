from pathlib import Path

import pytest

from tests.docroot.cases import apache_answer, load, our_answer

CASES = [case for file in sorted(Path(__file__).parent.glob("*.jsonl")) for case in load(file)]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_answers_as_apache_did(case, tmp_path):
    assert our_answer(case, tmp_path) == apache_answer(case)

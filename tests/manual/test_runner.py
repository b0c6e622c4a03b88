"""A wrong example fails its page."""

import pytest

from tests.manual.runner import faults_of
from tests.manual.samples import matches

PAGE = """
<!-- edit: site/en/brewing.html | 70 degrees | 60 degrees -->
```console
$ crawlproj crawl site -a url=https://example.com/en/brewing.html -a depth=0 --nolog \\
    -O pages.jsonl
$ grep -o '[0-9]* degrees' pages.jsonl
60 degrees
$ grep -o '[0-9]* degrees' pages.jsonl
70 degrees
```
"""


def test_only_the_wrong_sample_of_a_real_crawl_is_a_fault(tmp_path):
    (fault,) = faults_of(PAGE, tmp_path)
    assert fault.endswith("pages.jsonl\n60 degrees\n")


@pytest.mark.parametrize(
    "page",
    [
        "```console\n$ false\n```",
        "<!-- exit: 3 -->\n```console\n$ true\n```",
        "<!-- edit: site/index.html | coffee | tea -->",
        "<!-- run: false -->",
        "```console\n$ true /srv/site\n```",
        "```python\npath = '/srv/site'\n```",
        "```python\nprint(1)\n```\n\n```text\n2\n```",
        "<!-- skip: a fragment -->\n```python\nprint(\n```",
        "```sh\ncrawlproj crawl site -a ulr=x\n```",
        "```sh\ncrawlproj crawl site \\\n  -s DOWNLOAD_DELAI=0\n```",
        "```sh\n0 3 * * * bin/crawlproj crawl sight\n```",
        "```sh\ncrawlproj linkcheck public --basis x\n```",
        "```sh\ncrawlproj search x.db --sever\n```",
    ],
)
def test_a_wrong_example_is_a_fault(page, tmp_path):
    assert len(faults_of(page, tmp_path)) == 1


@pytest.mark.parametrize(
    ("shown", "real", "expected"),
    [
        ("a … z\n…\nend", "a b z\n1\n2\nend\n", True),
        ("a … z", "a\nb z", False),
        (
            "3 pages in 2 s at 2024-05-02T09:30:00Z",
            "3 pages in 0.4 s at 2026-01-01T00:00:00Z",
            True,
        ),
        ("3 pages in 2 s", "4 pages in 2 s", False),
        ("one", "one\ntwo", False),
        ("", "a warning", False),
    ],
)
def test_samples_are_loose_only_where_they_say_so(shown, real, expected):
    assert matches(shown, real) is expected

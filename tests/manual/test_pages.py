"""The manual's examples do what the manual shows."""

import pytest

from tests.manual.runner import PROJECT, faults_of

PAGES = sorted([*PROJECT.glob("README*.md"), *PROJECT.glob("docs/*.md")])


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_examples_do_what_the_page_shows(page, tmp_path):
    faults = faults_of(page.read_text("utf-8"), tmp_path)
    assert not faults, "\n\n".join(faults)

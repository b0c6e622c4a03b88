"""Whatever a page holds, its blocks form a sound outline and its metadata has the promised form."""

import json
from datetime import datetime

from hypothesis import given
from hypothesis import strategies as st

from crawlproj.documents.html import blocks_of
from crawlproj.documents.outline import outline
from crawlproj.documents.parse import parse
from crawlproj.maintext.metadata import read_metadata
from crawlproj.maintext.published import iso_published
from crawlproj.maintext.steady import block_hashes, steady_hash
from tests.properties.strategies import awkward_text, damaged, joined, seeded

TAGS = "p div pre table tr td span a b button br li ol h2 del sup math mi".split()
MARKUP = [
    *(f"<{tag}{attribute}>" for tag in TAGS for attribute in ("", " class=lineno", " id=x")),
    *(f"</{tag}>" for tag in TAGS),
    *["word", "B ", "12", "1\n", " ", "¶", "Copy", "日本\n語", "<img class=gaiji alt=髙>"] * 5,
]
KEYS = "@graph @type @id @value author name headline datePublished inLanguage mainEntity".split()
linked_data = st.recursive(
    st.none() | st.integers() | awkward_text | st.sampled_from(["Article", "2024-05-01", "ja"]),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(KEYS), inner, max_size=3)
    ),
    max_leaves=4,
)


@seeded(200)
@given(joined(MARKUP, 50))
def test_each_block_lies_in_its_box_and_each_box_in_its_parent(html):
    found = outline(parse(html))
    for place, block in enumerate(found.blocks):
        box = found.boxes[block.box]
        assert box.start <= place < box.stop
        assert block.text.strip()
        assert 0 <= block.linked <= 1
    for place, box in enumerate(found.boxes[1:], 1):
        parent = found.boxes[box.parent]
        assert box.parent < place
        assert parent.start <= box.start < box.stop <= parent.stop
    assert [each.text for each in blocks_of(html)] == [each.text for each in found.blocks]


@seeded(60)
@given(st.dictionaries(st.sampled_from(KEYS), linked_data, max_size=4))
def test_any_json_ld_gives_single_lines_or_nothing(thing):
    written = json.dumps(thing | {"@type": "Article"})
    for value in read_metadata(parse(f'<script type="application/ld+json">{written}</script>')):
        assert value is None or value.splitlines() == [value.strip()]


@seeded(200)
@given(damaged("2024-05-01T10:11:12+09:00", "Wed, 1 May 2024 9:05 pm EST", "令和6年5月1日 9時05分"))
def test_a_damaged_date_is_iso_or_absent(text):
    value = iso_published(text)
    assert value is None or 999 <= datetime.fromisoformat(value).year <= 2200


@seeded(150)
@given(damaged("Posted 3 hours ago | 120 views\n\n| 閲覧数 | 15 |\n更新: 5分前\nFrontPage(85d)"))
def test_a_new_sentence_always_changes_the_steady_hash(text):
    assert steady_hash(text) != steady_hash(f"{text}\n\nThe shop is closed in May.")
    assert len(block_hashes(text.split("\n\n"))) == text.count("\n\n") + 1

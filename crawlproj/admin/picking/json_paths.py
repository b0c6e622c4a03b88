"""JSONPaths for a line of JSON, which name a list's item by its id and not by its position."""

import json
from collections.abc import Iterator
from typing import Any

from crawlproj.admin.picking.sample import SampleBlock
from crawlproj.antenna.content.selectors.syntax import Selector
from crawlproj.antenna.content.structured.json_lines import JsonDocument, Path, jsonpath_matches

_NAMING_FIELDS = "id ID Id sku code slug key name title label url".split()


def json_paths(data: Any, block: SampleBlock) -> Iterator[tuple[str, str, bool]]:
    """Each with its scope and whether it counts positions. The block's own comes first."""
    place = block.place
    if not place.startswith("$"):
        lines = list(JsonDocument(data).lines())
        places = [each.place for each in lines if each.text.startswith(block.text)] or [
            each.place for each in lines if each.text.rstrip('"').endswith(block.text)
        ]
        if not places:
            return
        place = places[min(block.twins, len(places) - 1)]
    for path in jsonpath_matches(data, Selector("SELECT", place)):
        yield "block", *_written(data, path)
        if any(isinstance(key, int) for key in path[:-1]):
            yield "like", *_written(data, path, every=True)
        for length in range(len(path) - 1, 0, -1):
            scope = "list" if isinstance(path[length], int) else "section"
            yield scope, *_written(data, path[:length])


def _written(value: Any, path: Path, *, every: bool = False) -> tuple[str, bool]:
    text, by_position = "$", False
    for key in path:
        if isinstance(key, str):
            is_plain = key.isascii() and key.isidentifier()
            text += f".{key}" if is_plain else f"[{json.dumps(key, ensure_ascii=False)}]"
        elif every:
            text += "[*]"
        else:
            test = _test_for(value, key)
            text, by_position = f"{text}[{test or key}]", by_position or not test
        value = value[key]
    return text, by_position


def _test_for(items: list[Any], number: int) -> str:
    for field in _NAMING_FIELDS:
        values = [item.get(field) if isinstance(item, dict) else None for item in items]
        if isinstance(own := values[number], str | int) and values.count(own) == 1:
            return f"?@.{field}=={json.dumps(own, ensure_ascii=False)}"
    return ""

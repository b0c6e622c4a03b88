"""Turns JSON into lines, narrowed by JSONPath."""

import json
from collections.abc import Iterator
from typing import Any, NamedTuple

from crawlproj.antenna.content.selectors.syntax import Selector
from crawlproj.antenna.content.selectors.trial import TIME_LIMIT, too_slow
from crawlproj.utils.cpu_limit import CpuLimitError, cpu_limit

Path = tuple[str | int, ...]

_LONGEST_PATH = 200
_LONGEST_ITEM = 160
_LONGEST_ITEM_NAME = 60
_NAMING_FIELDS = "id ID Id sku code slug key name title label url date".split()


class JsonLine(NamedTuple):
    text: str
    # A JSONPath.
    place: str


def check_jsonpath(selector: Selector) -> None:
    jsonpath_matches({}, selector)


def jsonpath_matches(data: Any, selector: Selector | None) -> dict[Path, Any]:
    """The outermost matches by their paths."""
    if selector is None:
        return {}
    import jsonpath

    try:
        with cpu_limit(TIME_LIMIT):
            found = {each.parts: each.obj for each in jsonpath.finditer(selector.text, data)}
    except CpuLimitError:
        raise too_slow(selector) from None
    except RecursionError:
        raise selector.error("cannot be applied: the JSON is nested too deeply") from None
    except jsonpath.JSONPathError as error:
        raise selector.invalid(error.args[0]) from error
    except Exception as error:  # The library lets the errors of `re` and `int` through.
        raise selector.invalid(error) from error
    return {
        path: value
        for path, value in found.items()
        if not any(path[:length] in found for length in range(len(path)))
    }


class JsonDocument:
    """Parsed JSON, without the parts that are left out.

    Each line names its value's path and item. So swapped values are a change, but reordered
    items are not.
    """

    def __init__(self, data: Any, left_out: dict[Path, Any] | None = None) -> None:
        self._data = data
        self._left_out = left_out or {}
        self._above = {path[:length] for path in self._left_out for length in range(len(path))}
        self._naming_fields: dict[Path, str | None] = {}

    def lines(self, matches: dict[Path, Any] | None = None) -> Iterator[JsonLine]:
        """The lines of the matches, or of everything."""
        for path, value in ({(): self._data} if matches is None else matches).items():
            if any(path[:length] in self._left_out for length in range(len(path) + 1)):
                continue
            if path and len(matches or ()) == 1 and not isinstance(value, dict | list):
                # Alone it needs no name, and a WHEN can read it as a number.
                text = value if isinstance(value, str) and value.strip() else _written(value)
                yield JsonLine(_encodable(text), _place(path))
            else:
                yield from self._flattened(value, path)

    def pruned(self, value: Any, path: Path = ()) -> Any:
        if path not in self._above or not isinstance(value, dict | list):
            return value
        kept = {key: self.pruned(each, (*path, key)) for key, each in self._members(value, path)}
        return kept if isinstance(value, dict) else list(kept.values())

    def _members(self, value: Any, path: Path) -> list[tuple[Any, Any]]:
        if not isinstance(value, dict | list):
            return []
        members = sorted(value.items()) if isinstance(value, dict) else enumerate(value)
        return [(key, each) for key, each in members if (*path, key) not in self._left_out]

    def _flattened(self, value: Any, path: Path) -> Iterator[JsonLine]:
        members = self._members(value, path)
        is_item = bool(path) and isinstance(path[-1], int)
        if is_item or not members:
            written = _written(self.pruned(value, path))
            # A short item is one line, like a table's row, and so is a row of plain values.
            is_row = isinstance(value, list) and not any(
                isinstance(each, dict | list) for each in value
            )
            if not members or is_row or len(written) <= _LONGEST_ITEM:
                name = self._name(path[:-1] if is_item else path)
                yield JsonLine(_encodable(f"{name}: {written}" if name else written), _place(path))
                return
        for key, member in members:
            yield from self._flattened(member, (*path, key))

    def _name(self, path: Path) -> str:
        name, value = "", self._data
        for length, key in enumerate(path):
            if isinstance(key, str):
                name += f".{key}"
                value = value.get(key) if isinstance(value, dict) else None
            elif isinstance(value, list):
                field = self._naming_field(value, path[:length])
                value = value[key]
                name += f"[{field}={value[field]}]" if field else f"[{key}]"
        return name[-_LONGEST_PATH:].lstrip(".")

    def _naming_field(self, items: list[Any], path: Path) -> str | None:
        """A field that tells a list's items apart, whatever their order."""
        if path not in self._naming_fields:
            fitting = (name for name in _NAMING_FIELDS if self._tells_apart(name, items, path))
            self._naming_fields[path] = next(fitting, None)
        return self._naming_fields[path]

    def _tells_apart(self, field: str, items: list[Any], path: Path) -> bool:
        seen = set()
        for number, item in enumerate(items):
            value = item.get(field) if isinstance(item, dict) else None
            if not isinstance(value, str | int) or (*path, number, field) in self._left_out:
                return False
            if len(str(value)) <= _LONGEST_ITEM_NAME:
                seen.add(str(value))
        return len(seen) == len(items)


def _place(path: Path) -> str:
    steps = (
        f".{key}" if isinstance(key, str) and key.isidentifier() else f"[{_written(key)}]"
        for key in path
    )
    return _encodable("$" + "".join(steps)[-_LONGEST_PATH:])


def _written(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, sort_keys=True)


def _encodable(text: str) -> str:
    return text.encode(errors="replace").decode()

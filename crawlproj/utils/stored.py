"""Turns stored JSON back into typed values, and checks it against their annotations.

A value of the wrong shape would otherwise fail far from where it was read, with no word of the
file that it came from.
"""

from collections.abc import Callable, Collection
from dataclasses import is_dataclass
from datetime import datetime
from functools import cache, lru_cache
from itertools import repeat
from types import NoneType, UnionType
from typing import (
    Annotated,
    Any,
    Literal,
    Union,
    get_args,
    get_origin,
    get_type_hints,
    is_typeddict,
)

_Reader = Callable[[Any], Any]
# The Python types that JSON may give for each plain annotation. SQLite writes a bool as a number.
_PLAIN: dict[Any, tuple[type, ...]] = {
    Any: (object,),
    NoneType: (NoneType,),
    str: (str,),
    bool: (int,),
    int: (int,),
    float: (int, float),
}


class ShapeError(ValueError):
    pass


def restore(kind: Any, value: Any) -> Any:
    """`value` as the annotation `kind` describes it. Raises ValueError or TypeError otherwise.

    A dataclass or a TypedDict is stored as an object, and a tuple or a set as an array.
    `Annotated[X, check]` also calls `check`, which raises ValueError for a bad X.
    """
    return _reader(kind)(value)


def restore_fields(kind: type, value: Any, apart: Collection[str] = ()) -> dict[str, Any]:
    """The arguments for a dataclass whose fields named in `apart` are not in the stored object."""
    fields: dict[str, Any] = _fields_reader(kind, tuple(apart))(value)
    return fields


def stored_time(text: str) -> datetime:
    return _aware(datetime.fromisoformat(text))


IsoTime = Annotated[str, stored_time]


@cache
def _reader(kind: Any) -> _Reader:
    """Annotations are slow to inspect, so each is turned into a function once."""
    origin, arguments = get_origin(kind), get_args(kind)
    if types := _plain_types(kind):
        return lambda value: _expect(value, types)
    if kind is datetime:
        return _aware
    if origin is Annotated:
        return _checking_reader(_reader(arguments[0]), arguments[1])
    if origin is Literal:
        return lambda value: _one_of(value, arguments)
    if origin in (Union, UnionType):
        return _union_reader(arguments)
    if origin in (list, frozenset):
        read_list = _list_reader(arguments[0])
        return read_list if origin is list else lambda value: frozenset(read_list(value))
    if origin is dict:
        read = _reader(arguments[1])
        return lambda value: {name: read(each) for name, each in _expect(value, dict).items()}
    if origin is tuple:
        return _tuple_reader(arguments, tuple)
    if is_typeddict(kind):
        return _fields_reader(kind, ())
    if isinstance(kind, type) and is_dataclass(kind):
        read_fields = _fields_reader(kind, ())
        return lambda value: kind(**read_fields(value))
    if hasattr(kind, "_make"):
        return _tuple_reader(get_type_hints(kind).values(), kind._make)
    raise NotImplementedError(f"{kind} cannot be stored")


def _plain_types(kind: Any) -> tuple[type, ...]:
    """Empty unless `isinstance` alone can check a value."""
    kinds = get_args(kind) if get_origin(kind) in (Union, UnionType) else (kind,)
    if not all(each in _PLAIN for each in kinds):
        return ()
    return tuple(plain for each in kinds for plain in _PLAIN[each])


def _is_optional(kind: Any) -> bool:
    return get_origin(kind) in (Union, UnionType) and NoneType in get_args(kind)


def _checking_reader(read: _Reader, check: _Reader) -> _Reader:
    def read_checked(value: Any) -> Any:
        check(found := read(value))
        return found

    return read_checked


def _union_reader(kinds: Collection[Any]) -> _Reader:
    *first, last = (_reader(each) for each in kinds if each is not NoneType)
    is_optional = NoneType in kinds

    def read_union(value: Any) -> Any:
        if value is None and is_optional:
            return None
        for read in first:
            try:
                return read(value)
            except ValueError:
                continue
        return last(value)

    return read_union


def _list_reader(kind: Any) -> _Reader:
    read, types = _reader(kind), _plain_types(kind)

    def read_list(value: Any) -> Any:
        if not _expect(value, list) or all(map(isinstance, value, repeat(types))):
            return value
        return list(map(read, value))

    return read_list


def _tuple_reader(kinds: Collection[Any], make: _Reader) -> _Reader:
    readers, types = list(map(_reader, kinds)), list(map(_plain_types, kinds))

    def read_tuple(value: Any) -> Any:
        if len(_expect(value, list)) != len(readers):
            raise ShapeError(f"a list of {len(value)} values stands for one of {len(readers)}")
        if all(map(isinstance, value, types)):
            return make(value)
        return make([read(each) for read, each in zip(readers, value, strict=True)])

    return read_tuple


@cache
def _fields_reader(kind: Any, apart: tuple[str, ...]) -> _Reader:
    every = get_type_hints(kind, include_extras=True)
    hints = {name: hint for name, hint in every.items() if name not in apart}
    # A dataclass finds its missing fields itself.
    required: frozenset[str] = getattr(kind, "__required_keys__", frozenset())

    # Thousands of rows have the same few combinations of names and types.
    @lru_cache(maxsize=256)
    def unsettled(names: tuple[str, ...], types: tuple[type, ...]) -> list[tuple[str, _Reader]]:
        """The fields whose type alone does not show them to be sound."""
        if odd := required.difference(names) | (set(names) - hints.keys()):
            raise ShapeError(f"the field {min(odd)[:40]!r} is missing or unknown")
        return [
            (name, _reader(hints[name]))
            for name, found in zip(names, types, strict=True)
            if not issubclass(found, _plain_types(hints[name]))
            and not (found is NoneType and _is_optional(hints[name]))
        ]

    def read_fields(value: Any) -> Any:
        fields = dict(_expect(value, dict))
        for name, read in unsettled(tuple(fields), tuple(map(type, fields.values()))):
            try:
                fields[name] = read(fields[name])
            except ShapeError as error:
                raise ShapeError(f"{name}: {error}") from None
        return fields

    return read_fields


def _aware(value: Any) -> datetime:
    instant: datetime = _expect(value, datetime)
    if instant.tzinfo is None:
        raise ShapeError("a time has no zone")
    return instant


def _one_of(value: Any, choices: tuple[Any, ...]) -> Any:
    if value not in choices:
        raise ShapeError(f"a value is not one of {choices}")
    return value


def _expect(value: Any, types: type | tuple[type, ...]) -> Any:
    if not isinstance(value, types):
        raise ShapeError(f"a value has the wrong type, {type(value).__name__}")
    return value

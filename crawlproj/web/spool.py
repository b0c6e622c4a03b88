"""Keeps values for later: the first few in memory, and the rest in a temporary file."""

import pickle
import tempfile
import weakref
import zlib
from contextlib import suppress
from functools import cached_property
from typing import BinaryIO, Generic, TypeVar, cast

Value = TypeVar("Value")


class Spool(Generic[Value]):
    """Takes every value, even on a full disk. The caller stops making them while it `is_full`."""

    def __init__(self, most_memory: int = 16 * 1024**2, most_disk: int = 1024**3) -> None:
        self._memory_left = most_memory
        self._most_disk = most_disk
        self._in_memory: dict[str, bytes] = {}
        # Each with its offset and size.
        self._in_file: dict[str, tuple[int, int]] = {}
        self._end = 0

    @property
    def is_full(self) -> bool:
        return self._memory_left < 0

    def put(self, key: str, value: Value) -> None:
        pickled = pickle.dumps(value)
        if len(pickled) <= self._memory_left or not self._write(key, zlib.compress(pickled, 1)):
            self._in_memory[key] = pickled
            self._memory_left -= len(pickled)

    def get(self, key: str) -> Value:
        if (pickled := self._in_memory.get(key)) is None:
            offset, size = self._in_file[key]
            self._file.seek(offset)
            pickled = zlib.decompress(self._file.read(size))
        return cast(Value, pickle.loads(pickled))

    def pop(self, key: str) -> Value:
        value = self.get(key)
        self._memory_left += len(self._in_memory.pop(key, b""))
        if self._in_file.pop(key, None) and not self._in_file:
            self._end = 0
        return value

    def _write(self, key: str, packed: bytes) -> bool:
        if self._end + len(packed) <= self._most_disk:
            with suppress(OSError):
                self._file.seek(self._end)
                if self._file.write(packed) == len(packed):
                    self._in_file[key] = self._end, len(packed)
                    self._end += len(packed)
        return key in self._in_file

    @cached_property
    def _file(self) -> BinaryIO:
        # Unbuffered, so that a full disk shows in the write that meets it.
        file = tempfile.TemporaryFile(buffering=0)  # noqa: SIM115
        weakref.finalize(self, file.close)
        return file

"""Writes to pipes, whose reader may be absent or asleep, without hanging past a signal."""

import errno
import os
import select
import signal
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

# Seconds that a reader may take nothing, once the run has been told to stop.
_PATIENCE = 2

_held: dict[Path, int] = {}
_signals_received: list[int] = []


def open_at_once(path: Path | str, flags: int) -> int:
    """An opener that fails on a pipe without a reader, where `open` would wait for one."""
    if not Path(path).is_fifo():
        return os.open(path, flags, 0o666)
    try:
        descriptor = os.open(path, flags | os.O_NONBLOCK)
    except OSError as error:
        if error.errno == errno.ENXIO:
            raise OSError(error.errno, "it is a pipe that nothing reads") from None
        raise
    os.set_blocking(descriptor, True)
    return descriptor


def hold(pipe: Path) -> None:
    """Open it and keep it open, since its reader takes a close for the end."""
    if pipe not in _held:
        _held[pipe] = open_at_once(pipe, os.O_WRONLY)


def release(pipe: Path) -> None:
    if pipe in _held:
        os.close(_held.pop(pipe))


def watch_signals() -> None:
    """Scrapy's handlers only leave word for the event loop, which a full pipe holds up."""
    for number in (signal.SIGINT, signal.SIGTERM):
        if callable(handler := signal.getsignal(number)):
            signal.signal(number, partial(_note_signal, handler))


def wait_for_room(descriptor: int) -> int:
    """Returns how many bytes can now be written without blocking."""
    poll = select.poll()
    poll.register(descriptor, select.POLLOUT)
    while True:
        is_last_chance = bool(_signals_received)
        if poll.poll(1000 * (_PATIENCE if is_last_chance else 0.2)):
            return select.PIPE_BUF
        if is_last_chance:
            raise OSError(errno.EINTR, "stopped by a signal while its reader took nothing")


def _note_signal(handler: Callable[[int, Any], Any], number: int, frame: Any) -> None:
    _signals_received.append(number)
    handler(number, frame)

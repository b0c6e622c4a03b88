"""The crawl's end of one worker process."""

import asyncio
import pickle
import sys
from collections import deque
from contextlib import suppress
from typing import IO

from crawlproj.maintext import Extract
from crawlproj.maintext.workers.job import ExtractionJob
from crawlproj.maintext.workers.worker import LENGTH
from crawlproj.utils.processes import start_worker

# The worker must not run dry while the crawl is busy, so pages wait for it in the pipe.
_PIPE_SIZE = 1024**2
_MOST_PAGES, _MOST_CHARACTERS = 48, 2 * _PIPE_SIZE


class WorkerConnection(asyncio.Protocol):
    """Sends pages without waiting for the ones before. The answers come in the same order."""

    def __init__(self) -> None:
        self._process = start_worker("crawlproj.maintext.workers.worker")
        self._requests: asyncio.WriteTransport | None = None
        self._answers: asyncio.BaseTransport | None = None
        self._received = bytearray()
        self._waiting: deque[tuple[asyncio.Future[Extract | None], int]] = deque()
        self._is_ready = False

    async def connect(self) -> None:
        assert self._process.stdin is not None
        assert self._process.stdout is not None
        _enlarge(self._process.stdin)
        _enlarge(self._process.stdout)
        loop = asyncio.get_running_loop()
        self._requests, _ = await loop.connect_write_pipe(asyncio.Protocol, self._process.stdin)
        self._answers, _ = await loop.connect_read_pipe(lambda: self, self._process.stdout)

    @property
    def has_room(self) -> bool:
        characters = sum(length for _, length in self._waiting)
        is_full = len(self._waiting) >= _MOST_PAGES or characters >= _MOST_CHARACTERS
        return self._is_ready and not is_full

    def extract(self, job: ExtractionJob) -> asyncio.Future[Extract | None]:
        """None if the worker failed."""
        assert self._requests is not None
        future = asyncio.get_running_loop().create_future()
        if self._requests.is_closing():
            future.set_result(None)
        else:
            self._waiting.append((future, len(job.html)))
            self._requests.write(pickle.dumps(job))
        return future

    def data_received(self, data: bytes) -> None:
        received = self._received
        received += data
        while len(received) >= LENGTH.size:
            end = LENGTH.size + LENGTH.unpack_from(received)[0]
            if len(received) < end:
                return
            if self._is_ready:
                self._answer(pickle.loads(received[LENGTH.size : end]))
            self._is_ready = True  # The first answer only says that the worker has started.
            del received[:end]

    def connection_lost(self, exc: Exception | None) -> None:
        self._is_ready = False
        while self._waiting:
            self._answer(None)

    def close(self) -> None:
        self._process.kill()
        self._process.wait()
        for transport in filter(None, (self._requests, self._answers)):
            transport.close()

    def _answer(self, found: Extract | None) -> None:
        future, _ = self._waiting.popleft()
        if not future.done():
            future.set_result(found)


def _enlarge(pipe: IO[bytes]) -> None:
    if sys.platform == "linux":
        import fcntl

        with suppress(OSError):
            fcntl.fcntl(pipe, fcntl.F_SETPIPE_SZ, _PIPE_SIZE)

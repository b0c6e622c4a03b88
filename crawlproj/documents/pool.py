"""Reads documents in worker processes, so that a crash, a hang or a zip bomb costs one file."""

import asyncio
import os
import pickle
import signal
import sys
import threading
from concurrent.futures import Future
from contextlib import suppress
from queue import SimpleQueue

from crawlproj.documents.contents import Contents, ReadError
from crawlproj.documents.document import Document
from crawlproj.documents.limits import ReadLimits
from crawlproj.documents.readers import BUILT_IN, Reader, Readers, read_with
from crawlproj.utils.processes import start_worker

_CLOSED = "the run ended before it was read"
_DEFAULT_LIMITS = ReadLimits()

_Job = tuple[Reader, Document, Future[Contents]]


class ReaderPool:
    """A few worker processes, started when first needed: `await pool.read(document)`.

    A thread waits on each. A reader that the user added runs in the calling process.
    """

    def __init__(
        self, readers: Readers = BUILT_IN, limits: ReadLimits = _DEFAULT_LIMITS, size: int = 2
    ) -> None:
        self._readers, self._limits = readers, limits
        self._size = size
        self._threads: list[threading.Thread] = []
        self._jobs: SimpleQueue[_Job | None] = SimpleQueue()
        self._lock = threading.Lock()
        self._idle: list[_Worker] = []
        self._busy: set[_Worker] = set()
        self._is_closed = False

    async def read(self, document: Document) -> Contents:
        """Raises ReadError, whose message names the cause."""
        return await asyncio.wrap_future(self.submit(document))

    def submit(self, document: Document) -> Future[Contents]:
        """`read` for a caller without an asyncio loop."""
        future: Future[Contents] = Future()
        try:
            reader = self._readers.for_document(document)
            if document.media_type in self._readers.added:
                future.set_result(read_with(reader, document))
            else:
                self._queue((reader, document, future))
        except ReadError as error:
            future.set_exception(error)
        return future

    def close(self) -> None:
        """Ends every worker, also in the middle of a document."""
        with self._lock:
            self._is_closed = True
            for worker in self._busy:
                worker.kill()
        for _ in self._threads:
            self._jobs.put(None)
        while self._threads:
            self._threads.pop().join()
        while self._idle:
            self._idle.pop().close()

    def _queue(self, job: _Job) -> None:
        if self._is_closed:
            raise ReadError(_CLOSED)
        self._jobs.put(job)
        if len(self._threads) < self._size:
            # An executor's threads would hold up a forced exit until the queue was empty.
            self._threads.append(threading.Thread(target=self._serve, daemon=True))
            self._threads[-1].start()

    def _serve(self) -> None:
        """Linux ends a worker with the thread that started it, so this lasts until `close`."""
        while job := self._jobs.get():
            self._run(*job)
            del job

    def _run(self, reader: Reader, document: Document, future: Future[Contents]) -> None:
        if future.set_running_or_notify_cancel():
            try:
                future.set_result(self._read_in_worker(reader, document))
            except Exception as error:
                future.set_exception(error)

    def _read_in_worker(self, reader: Reader, document: Document) -> Contents:
        worker = self._take_worker()
        try:
            return worker.read(reader, document)
        finally:
            with self._lock:
                self._busy.remove(worker)
                self._idle.append(worker)

    def _take_worker(self) -> "_Worker":
        with self._lock:
            if self._is_closed:
                raise ReadError(_CLOSED)
            while self._idle and not self._idle[-1].is_alive:
                self._idle.pop().close()
            worker = self._idle.pop() if self._idle else _Worker(self._limits)
            self._busy.add(worker)
            return worker


class _Worker:
    def __init__(self, limits: ReadLimits) -> None:
        self._limits = limits
        self._is_late = False
        self._process = start_worker("crawlproj.documents.worker")
        assert self._process.stdin is not None
        assert self._process.stdout is not None
        self._requests, self._answers = self._process.stdin, self._process.stdout
        pickle.dump((os.getpid(), limits), self._requests)

    @property
    def is_alive(self) -> bool:
        return self._process.poll() is None

    def read(self, reader: Reader, document: Document) -> Contents:
        timer = threading.Timer(self._limits.timeout, self._give_up)
        timer.daemon = True
        timer.start()
        try:
            pickle.dump((reader, document), self._requests)
            self._requests.flush()
            answer: Contents | ReadError = pickle.load(self._answers)
        except (OSError, EOFError, pickle.UnpicklingError):
            self._process.wait()
            raise ReadError(self._cause_of_end()) from None
        finally:
            timer.cancel()
        if isinstance(answer, ReadError):
            raise answer
        return answer

    def kill(self) -> None:
        self._process.kill()

    def close(self) -> None:
        self.kill()
        self._process.wait()
        self._answers.close()
        with suppress(OSError):
            self._requests.close()

    def _give_up(self) -> None:
        self._is_late = True
        self.kill()

    def _cause_of_end(self) -> str:
        status, limits = self._process.returncode, self._limits
        if self._is_late:
            return f"not read within {limits.timeout:g} s (DOCUMENT_TIMEOUT)"
        if sys.platform != "win32" and status == -signal.SIGPROF:
            return f"needs more than {limits.max_cpu:g} s of CPU time to read (DOCUMENT_MAX_CPU)"
        how = signal.strsignal(-status) if status < 0 else f"exit status {status}"
        return f"the reader crashed ({how}), perhaps for lack of memory (DOCUMENT_MAX_MEMORY)"

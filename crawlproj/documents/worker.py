"""The process that reads documents, one at a time, under limits.

It takes pickled (reader, document) pairs from standard input, and answers each with a pickled
Contents or ReadError.
"""

import ctypes
import io
import os
import pickle
import signal
import sys
import threading
import time
import zipfile
from contextlib import suppress

from crawlproj.documents.contents import Contents, ReadError
from crawlproj.documents.document import Document
from crawlproj.documents.limits import MEGABYTE, ReadLimits
from crawlproj.documents.media import OFFICE_TYPES
from crawlproj.documents.readers import Reader, read_with
from crawlproj.utils.processes import worker_streams

_PR_SET_PDEATHSIG = 1


def main() -> None:
    requests, answers = worker_streams()
    parent, limits = pickle.load(requests)
    _end_with(parent)
    _limit_memory(limits.max_memory * MEGABYTE)
    while True:
        try:
            reader, document = pickle.load(requests)
        except EOFError:
            return
        if sys.platform != "win32":
            # The signal's default action ends the process, also inside a library's C code.
            signal.setitimer(signal.ITIMER_PROF, limits.max_cpu)
        answers.write(_answer(reader, document, limits))
        answers.flush()
        del document


def _answer(reader: Reader, document: Document, limits: ReadLimits) -> bytes:
    try:
        return pickle.dumps(_read(reader, document, limits))
    except (ReadError, MemoryError) as error:
        cause = None if _is_out_of_memory(error) else str(error)
    # Only out here is the memory free again, which the exception's frames held.
    too_much = f"needs more than {limits.max_memory:,} MB to read (DOCUMENT_MAX_MEMORY)"
    return pickle.dumps(ReadError(cause or too_much))


def _read(reader: Reader, document: Document, limits: ReadLimits) -> Contents:
    if _unpacked_size(document) > limits.max_unpacked * MEGABYTE:
        raise ReadError(f"unpacks to more than {limits.max_unpacked:,} MB (DOCUMENT_MAX_UNPACKED)")
    contents = read_with(reader, document)
    if sum(len(block.text) for block in contents.blocks) > limits.max_characters:
        raise ReadError(
            f"holds more than {limits.max_characters:,} characters (DOCUMENT_MAX_CHARACTERS)"
        )
    return contents


def _unpacked_size(document: Document) -> int:
    """zipfile gives no more of a part than the directory declares."""
    if document.media_type in OFFICE_TYPES:
        # The reader names what is wrong with a file that is no sound zip.
        with suppress(Exception), zipfile.ZipFile(io.BytesIO(document.body)) as archive:
            return sum(part.file_size for part in archive.infolist())
    return 0


def _is_out_of_memory(error: BaseException | None) -> bool:
    while error is not None and not isinstance(error, MemoryError):
        error = error.__cause__
    return error is not None


def _limit_memory(size: int) -> None:
    if sys.platform != "win32":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        # Refused if the run's own limit is lower.
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_DATA, (size, size))


def _end_with(parent: int) -> None:
    """An idle worker sees its input end when the run is killed, but a busy one does not."""
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
        if os.getppid() != parent:
            sys.exit()
    elif sys.platform != "win32":
        threading.Thread(target=_watch, args=(parent,), daemon=True).start()


def _watch(parent: int) -> None:
    while os.getppid() == parent:
        time.sleep(1)
    os._exit(1)

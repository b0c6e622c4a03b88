"""Starts and serves the project's worker processes, which talk through their standard streams."""

import os
import subprocess
import sys
from typing import BinaryIO


def start_worker(module: str) -> "subprocess.Popen[bytes]":
    """Runs the module's `main`. multiprocessing would import the main module, and so Scrapy."""
    # The path may hold an egg.
    code = f"import sys; sys.path[:] = sys.argv[1:]; from {module} import main; main()"
    return subprocess.Popen(
        [sys.executable, "-c", code, *map(str, sys.path)],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        # NumPy would reserve memory for each processor.
        env={**os.environ, "OPENBLAS_NUM_THREADS": "1"},
        # Ctrl-C is for the run, which lets the workers finish what they have.
        start_new_session=True,
    )


def worker_streams() -> tuple[BinaryIO, BinaryIO]:
    """In a worker: the stream of requests, and the one for answers."""
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # What a library prints must not get among the answers.
    return sys.stdin.buffer, answers


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1

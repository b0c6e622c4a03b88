"""Settings of the whole process, for the commands that own it."""

import gc
import os

# Python's default of 700 has the collector walk the crawl's long-lived objects far too often.
_ALLOCATIONS_PER_COLLECTION = 50_000


def tune_process() -> None:
    """Call this as early as possible: imports make most of the long-lived objects."""
    gc.set_threshold(_ALLOCATIONS_PER_COLLECTION)
    # NumPy would start a thread for each core, which spins for a tenth of a second without work.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

"""The process that extracts pages for a crawl: it takes pickled jobs until its input ends.

Each answer is a length and a pickle. An exception ends the process. The crawl then runs that job
itself, and so meets the exception in the ordinary way.
"""

import gc
import pickle
import struct

from crawlproj.maintext import extract
from crawlproj.run.process import tune_process
from crawlproj.utils.processes import worker_streams

LENGTH = struct.Struct("!Q")


def main() -> None:
    tune_process()
    requests, answers = worker_streams()
    # An empty page loads the parser, and its answer says that the worker is ready.
    found = extract("")
    gc.freeze()
    while True:
        answer = pickle.dumps(found)
        answers.write(LENGTH.pack(len(answer)) + answer)
        answers.flush()
        found = pickle.load(requests).run()

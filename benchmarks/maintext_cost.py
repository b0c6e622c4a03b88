"""CPU time a page for each engine beside trafilatura: `python -m benchmarks.maintext_cost PAGES`.

PAGES is a .jsonl.xz file of records with `html` and `url`. Every fourth is used.
"""

import json
import lzma
import sys
import time
from collections import Counter
from functools import partial
from itertools import islice

import trafilatura

from crawlproj.maintext import ENGINES, extract


def main(path: str) -> None:
    extractors = {engine: partial(extract, engine=engine) for engine in ENGINES}
    extractors["trafilatura"] = trafilatura.extract
    with lzma.open(path) as lines:
        pages = [json.loads(line) for line in islice(lines, 0, None, 4)]
    seconds: Counter[str] = Counter()
    # Page by page, so that a busy moment of the machine hits them all alike.
    for number, page in enumerate([pages[0], *pages]):
        for name, extractor in extractors.items():
            started = time.process_time()
            extractor(page["html"], page["url"])
            seconds[name] += time.process_time() - started if number else 0  # the first warms up
    for name, total in seconds.items():
        ratio = total / seconds["trafilatura"]
        print(f"{name:16}{1000 * total / len(pages):6.1f} ms a page{ratio:6.2f} of trafilatura's")


if __name__ == "__main__":
    main(sys.argv[1])

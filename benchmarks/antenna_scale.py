"""`antenna` with its default settings on 10,000 pages of 200 slow hosts, 1% of which hang."""

import json
import zlib
from collections import Counter

from benchmarks.harness import crawl, measure, scratch
from benchmarks.slow_hosts import slow_hosts


def news_page(host: str, path: str) -> str:
    lines = "".join(
        f"<li>Notice {number} of {host}{path}: nothing much happened." for number in range(40)
    )
    return f"<!DOCTYPE html><title>News of {host}{path}</title><main><ul>{lines}</ul></main>"


def sometimes_hanging(host: str, path: str) -> str | None:
    return None if zlib.crc32(f"{host}{path}".encode()) % 100 == 0 else news_page(host, path)


def main() -> None:
    with slow_hosts(200, 0.2, sometimes_hanging) as origins, scratch() as folder:
        (folder / "urls.txt").write_text(
            "".join(f"{origin}/{n}\n" for origin in origins for n in range(50))
        )
        for name in ("First", "Second"):
            cost = measure(crawl("antenna", "config=urls.txt", settings=()), folder)
            items = (folder / "items.jsonl").read_bytes().splitlines()
            errors = Counter(json.loads(item)["error"] for item in items)
            counts = f"{errors[None]:,} checked, {errors['T']} timed out of {len(items):,}"
            print(f"{name} run: {counts}; {cost}")


if __name__ == "__main__":
    main()

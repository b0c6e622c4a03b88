"""How long healthy pages wait for a slow host, or for a page that hangs."""

import time
from collections.abc import Sequence
from multiprocessing import Value

from benchmarks.harness import count_items, crawl, measure, scratch
from benchmarks.slow_hosts import slow_hosts

FIRST_HOST = "127.0.1.1"
SETTINGS = ("DOWNLOAD_TIMEOUT=48", "RETRY_ENABLED=False")


def tree_page(host: str, path: str, size: int) -> str:
    first = int(path[1:] or 0) * 2 + 1
    links = "".join(f'<a href="/{each}">next</a> ' for each in range(first, size)[:2])
    return f"<title>{host}{path}</title><nav>{links}</nav><p>The page at {host}{path}.</p>"


def run(title: str, spider: str, hosts: int, size: int, hanging: Sequence[str]) -> None:
    """Each host is a binary tree of pages. Some paths of the first host never answer."""
    last_request, longest_pause = Value("d", 0.0), Value("d", 0.0)
    seen: set[tuple[str, str]] = set()

    def pages(host: str, path: str) -> str | None:
        if host == FIRST_HOST and path in hanging:
            return None
        # At its end, `sitemap` reads a page again to find the line of the link that failed.
        if (hosts == 1 or host != FIRST_HOST) and (host, path) not in seen:
            seen.add((host, path))
            now = time.monotonic()
            longest_pause.value = max(longest_pause.value, now - (last_request.value or now))
            last_request.value = now
        return tree_page(host, path, size)

    with slow_hosts(hosts, 0.05, pages) as origins, scratch() as folder:
        arguments = [f"url={' '.join(origins)}"]
        started = time.monotonic()
        cost = measure(crawl(spider, *arguments, settings=SETTINGS), folder, statuses=(0, 1))
        waited = last_request.value - started
        print(f"{title}: {count_items(folder):,} items, the last healthy page at {waited:.1f} s")
        print(f"    the longest pause: {longest_pause.value:.1f} s; the whole run: {cost}")


def main() -> None:
    run("300 healthy hosts", "site", 300, 7, [])
    run("300 hosts, one start page hangs", "site", 300, 7, ["/"])
    run("300 hosts, one deeper page hangs", "site", 300, 7, ["/1"])
    for spider in ("site", "sitemap"):
        run(f"{spider} of one host, one page hangs", spider, 1, 31, ["/1"])


if __name__ == "__main__":
    main()

"""The rate of one `site` worker and of two, on hosts that answer slowly. Needs redis-server."""

import time
from concurrent.futures import ThreadPoolExecutor

from benchmarks.harness import count_items, crawl, measure, scratch
from benchmarks.slow_hosts import slow_hosts
from tests.support.redis_server import RedisServer

HOSTS, PAGES, DELAY = 4, 250, 0.3
SETTINGS = ("DOWNLOAD_DELAY=0", "AUTOTHROTTLE_ENABLED=False")


def tree_page(host: str, path: str) -> str:
    first = int(path[1:] or 0) * 10 + 1
    links = "".join(f'<a href="/{each}">next</a> ' for each in range(first, PAGES)[:10])
    return f"<title>{host}{path}</title><nav>{links}</nav><p>The page at {host}{path}.</p>"


def rate(origins: list[str], redis: RedisServer, workers: int) -> float:
    settings = (*SETTINGS, f"REDIS_URL={redis.url}")
    command = crawl("site", f"url={' '.join(origins)}", settings=settings)

    def work(number: int) -> int:
        with scratch() as folder:
            measure(command, folder)
            return count_items(folder)

    started = time.monotonic()
    with ThreadPoolExecutor(workers) as pool:
        pages = list(pool.map(work, range(workers)))
    seconds = time.monotonic() - started
    print(f"{workers} at work: {' + '.join(map(str, pages))} pages in {seconds:.1f} s")
    return sum(pages) / seconds


def main() -> None:
    with slow_hosts(HOSTS, DELAY, tree_page) as origins, scratch() as folder:
        redis = RedisServer(folder)
        try:
            one, two = rate(origins, redis, 1), rate(origins, redis, 2)
        finally:
            redis.close()
    print(f"Two workers reach {two / one:.2f} times the rate of one.")


if __name__ == "__main__":
    main()

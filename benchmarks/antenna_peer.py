"""The antenna beside urlwatch, on real pages that have not changed.

`python -m benchmarks.antenna_peer` compares the two under each kind of server.
"""

import argparse
import json
import threading
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from benchmarks.harness import Side, crawl, manual, measure, program, scratch

WATCHED_PAGES = 3000
VALIDATORS = {"Last-Modified": "Mon, 06 Jan 2025 09:00:00 GMT", "ETag": '"1"'}


class PageServer(ThreadingHTTPServer):
    """Serves pages by number, and counts its answers by client and status."""

    request_queue_size = 128

    def __init__(self, bodies: Sequence[bytes], validator: str | None, *, keep_alive: bool) -> None:
        super().__init__(("127.0.0.1", 0), _KeepingHandler if keep_alive else _Handler)
        self.bodies, self.validator = bodies, validator
        self.answers: list[tuple[str, int]] = []

    def take_statuses(self, client: str) -> Counter[int]:
        statuses = Counter(status for agent, status in self.answers if agent.startswith(client))
        self.answers.clear()
        return statuses


class _Handler(BaseHTTPRequestHandler):
    server: PageServer
    wbufsize = -1

    def do_GET(self) -> None:
        number, validator = self.path.strip("/").removesuffix(".html"), self.server.validator
        if not number.isdecimal():
            self.send_error(404)
            return
        condition = "If-None-Match" if validator == "ETag" else "If-Modified-Since"
        status = 304 if validator and condition in self.headers else 200
        self.server.answers.append((self.headers["User-Agent"], status))
        body = self.server.bodies[int(number)] if status == 200 else b""
        self.send_response(status)
        if validator:
            self.send_header(validator, VALIDATORS[validator])
        if body:
            self.send_header("Content-Type", "text/html; charset=utf-8")
            self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, format: str, *args: object) -> None:
        pass


class _KeepingHandler(_Handler):
    protocol_version = "HTTP/1.1"


def real_pages(count: int) -> list[bytes]:
    """The PostgreSQL and Python manuals in turn, as often as it takes."""
    files = [file for name in ("postgresql", "python") for file in manual(name).rglob("*.html")]
    files.sort()
    step = max(1, len(files) // count)
    return [files[number * step % len(files)].read_bytes() for number in range(count)]


@contextmanager
def unchanged_pages(
    folder: Path,
    count: int = WATCHED_PAGES,
    validator: str | None = "Last-Modified",
    *,
    keep_alive: bool = False,
) -> Iterator[tuple[Side, Side]]:
    """Both read the same urls.yaml. By default the server closes every connection.

    That is the least flattering server, since only the antenna could use a connection again.
    """
    server = PageServer(real_pages(count), validator, keep_alive=keep_alive)

    def answers(client: str) -> str:
        # The antenna's eighth check fetches in full, so at most seven rounds pass this.
        expected = 304 if validator else 200
        if (statuses := server.take_statuses(client)) != {expected: count}:
            raise SystemExit(f"{client} should have got {count} times {expected}: {statuses}")
        return f"{count:,} answers of {expected}"

    def ours(folder: Path) -> str:
        checks = map(json.loads, (folder / "items.jsonl").read_bytes().splitlines())
        same = sum(not (each["error"] or each["changed"]) for each in checks)
        return f"{answers('crawlproj')}, {same:,} unchanged"

    def theirs(folder: Path) -> str:
        reports = (folder / "output.txt").read_text().count("---")
        return f"{answers('urlwatch')}, {reports or 'nothing'} reported"

    with server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        urls = (f"http://127.0.0.1:{server.server_port}/{number}.html" for number in range(count))
        jobs = (f"url: {url}\nfilter: [html2text]\n" for url in urls)
        (folder / "urls.yaml").write_text("---\n".join(jobs))
        files = ["--urls=urls.yaml", "--config=./config.yaml", "--cache=./cache.db"]
        sides = (
            Side("antenna", crawl("antenna", "config=urls.yaml"), ours),
            Side("urlwatch", [program("urlwatch"), *files, "--hooks=hooks.py"], theirs),
        )
        try:
            for side in sides:  # the first check, which is not measured
                measure(side.command, folder)
            server.answers.clear()
            yield sides
        finally:
            server.shutdown()


def compare(count: int, validator: str | None, *, keep_alive: bool) -> None:
    print(f"{validator or 'No validator'}, {'keep-alive' if keep_alive else 'closing'}")
    with (
        scratch() as folder,
        unchanged_pages(folder, count, validator, keep_alive=keep_alive) as sides,
    ):
        for side in sides:
            print(f"  {side.name}: {measure(side.command, folder)}; {side.found(folder)}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pages", type=int, default=WATCHED_PAGES)
    count = parser.parse_args().pages
    for validator in (*VALIDATORS, None):
        for keep_alive in (False, True):
            compare(count, validator, keep_alive=keep_alive)

"""Many loopback hosts in one process, which answer after a delay. Needs Linux's 127.0.0.0/8."""

import asyncio
import multiprocessing
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from multiprocessing.connection import Connection

from crawlproj.web.not_found import is_probe

_NOT_FOUND = b"HTTP/1.1 404 Not Found\r\nContent-Length: 0\r\n\r\n"
# From a host's address and a path to a page, or to None for one that never answers.
Pages = Callable[[str, str], str | None]


@contextmanager
def slow_hosts(count: int, delay: float, pages: Pages) -> Iterator[list[str]]:
    """Gives the hosts' origins. Pages have an ETag, and conditional requests get a 304."""
    ours, theirs = multiprocessing.Pipe()
    process = multiprocessing.Process(target=_run, args=(count, delay, pages, theirs))
    process.start()
    try:
        yield ours.recv()
    finally:
        process.terminate()
        process.join()


def _run(count: int, delay: float, pages: Pages, parent: Connection) -> None:
    async def converse(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        host = writer.get_extra_info("sockname")[0]
        with suppress(ConnectionError, asyncio.IncompleteReadError):
            while True:
                request = (await reader.readuntil(b"\r\n\r\n")).decode()
                path = request.split()[1]
                is_absent = path == "/robots.txt" or is_probe(f"http://{host}{path}")
                page = "" if is_absent else pages(host, path)
                await asyncio.sleep(3600 if page is None else delay)
                writer.write(_NOT_FOUND if is_absent else _response(request, page or ""))
        writer.close()

    async def main() -> None:
        addresses = [f"127.0.{1 + number // 250}.{1 + number % 250}" for number in range(count)]
        servers = [await asyncio.start_server(converse, address, 0) for address in addresses]
        parent.send(["http://{}:{}".format(*server.sockets[0].getsockname()) for server in servers])
        await asyncio.Event().wait()

    asyncio.run(main())


def _response(request: str, page: str) -> bytes:
    etag = f'"{hash(page)}"'
    if etag in request:
        return f"HTTP/1.1 304 Not Modified\r\nETag: {etag}\r\n\r\n".encode()
    head = f"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\nETag: {etag}\r\n"
    body = b"" if request.startswith("HEAD") else page.encode()
    return f"{head}Content-Length: {len(page.encode())}\r\n\r\n".encode() + body

"""The arguments and the output of `crawlproj search`. It needs nothing of Scrapy."""

import argparse
import os
import sys
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, NoReturn

from crawlproj.commands._console import Console
from crawlproj.run.outcome import ExitStatus
from crawlproj.utils.text import counted, printable, valid_text

if TYPE_CHECKING:
    from crawlproj.search import Hit

_LIMIT, _HOST, _PORT = 10, "127.0.0.1", 8471
_SHORT_OPTIONS = ("-h", "-s", "-L")
# No argument can hold a NUL, so one in front hides a dash from argparse and comes off safely.
_NOT_AN_OPTION = "\0"


def main(arguments: Sequence[str]) -> NoReturn:
    console = _SearchConsole(arguments)
    console.run(console.work)


class _SearchConsole(Console):
    def __init__(self, arguments: Sequence[str]) -> None:
        super().__init__(
            prog="crawlproj search",
            usage="%(prog)s INDEX QUERY [--json] [--limit N]\n"
            "       %(prog)s INDEX --serve [--port N] [--host HOST]",
            description="Search the index that `crawlproj crawl site -a index=INDEX` keeps.",
            allow_abbrev=False,
        )
        self._arguments = arguments
        add = self.add_argument
        add("index", metavar="INDEX", type=_word, help="the index file")
        add(
            "words",
            metavar="QUERY",
            type=_word,
            nargs="*",
            default=[],
            help='keywords, "phrases", -words to leave out, or a question',
        )
        add("--json", action="store_true", help="write the hits as a JSON list")
        add("--limit", metavar="N", type=_number(1, 10**9), help=f"at most N pages [{_LIMIT}]")
        add("--serve", action="store_true", help="serve a search page until Ctrl-C")
        add("--port", metavar="N", type=_number(0, 65535), help=f"0 takes a free one [{_PORT}]")
        add("--host", type=_word, help=f"the address to listen on [{_HOST}]")
        # Scripts add these to every Scrapy command. A search has no settings and no log.
        add("-s", "--set", "-L", "--loglevel", help=argparse.SUPPRESS)
        add("--nolog", action="store_true", help=argparse.SUPPRESS)

    def parse_intermixed_args(self, args: Any = None, namespace: Any = None) -> Any:
        return super().parse_intermixed_args(_hide_words(self._arguments))

    def work(self, options: argparse.Namespace) -> ExitStatus:
        query = " ".join(options.words)
        if options.serve:
            if options.words or options.json or options.limit:
                self.error("--serve takes no query, --json or --limit")
            port = _PORT if options.port is None else options.port
            self._serve(options.index, options.host or _HOST, port)
        elif options.host is not None or options.port is not None:
            self.error("--host and --port need --serve")
        elif not options.words:
            self.error("give a query, or --serve")
        elif valid_text(query) != query:
            self.error("the query is not in this terminal's encoding")
        else:
            self._search(options.index, query, options.limit or _LIMIT, options.json)
        return ExitStatus.FINISHED

    def _search(self, path: str, query: str, limit: int, as_json: bool) -> None:
        from crawlproj.search import Index
        from crawlproj.search.display import hits_as_json

        index = Index(path)
        hits = index.search(query, limit=limit)
        if as_json:
            self.write(hits_as_json(hits))
        elif hits:
            is_styled = os.isatty(1) and os.environ.get("TERM") != "dumb"
            self._say("\n\n".join(_entry(rank, hit, is_styled) for rank, hit in enumerate(hits, 1)))
        else:
            self._say(f"No page matches. The index holds {counted(index.count(), 'page')}.")

    def _serve(self, path: str, host: str, port: int) -> None:
        from crawlproj.search import Index
        from crawlproj.search.web.server import SearchServer

        Index(path)  # a mistyped path is refused now, and not on the first visit
        server = SearchServer(path, host, port)

        def announce() -> None:
            if not server.is_loopback:
                self.warn("warning: whoever can reach this port can read the index, with no login")
            self._say(f"The search page is at {server.url} (Ctrl-C stops it).")

        server.run(announce)

    def _say(self, text: str) -> None:
        encoding = getattr(sys.stdout, "encoding", "utf-8")
        self.write(f"{text}\n".encode(encoding, "backslashreplace"))


def _hide_words(arguments: Sequence[str]) -> list[str]:
    """Keeps `-word`, and all that follows `--`, from being read as an option."""
    end = arguments.index("--") if "--" in arguments else len(arguments)
    return [
        each if place < end and _is_option(each) else _NOT_AN_OPTION + each
        for place, each in enumerate(arguments)
        if place != end
    ]


def _is_option(argument: str) -> bool:
    return argument in _SHORT_OPTIONS or (argument.startswith("--") and " " not in argument)


def _word(argument: str) -> str:
    return argument.removeprefix(_NOT_AN_OPTION)


def _number(least: int, most: int) -> Callable[[str], int]:
    def read(argument: str) -> int:
        text = _word(argument)
        if not (text.isdecimal() and len(text) < 20 and least <= int(text) <= most):
            raise argparse.ArgumentTypeError(f"{text!r} is not a number from {least} to {most:,}")
        return int(text)

    return read


def _entry(rank: int, hit: "Hit", is_styled: bool) -> str:
    from crawlproj.search.display import one_line, section_name
    from crawlproj.web.readable import readable_url

    match = "\x1b[1m{}\x1b[0m" if is_styled else "**{}**"
    snippet = "".join(
        (match if is_match else "{}").format(printable(one_line(text)))
        for text, is_match in hit.pieces
    )
    name = " > ".join(filter(None, (hit.title, section_name(hit))))
    address = printable(readable_url(hit.url))
    lines = filter(None, (printable(one_line(name)), address, snippet.strip()))
    return f"{rank}. " + f"\n{'':{len(str(rank)) + 2}}".join(lines)

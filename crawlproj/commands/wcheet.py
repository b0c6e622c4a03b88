"""`wcheet`: the files that links lead to from a start file, on standard output."""

import argparse
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from crawlproj.commands._console import Console
from crawlproj.run.outcome import ExitStatus
from crawlproj.utils.errors import InputError

if TYPE_CHECKING:
    from crawlproj.options.sitemap import SitemapOptions
    from crawlproj.sitemap.sources.link_cache import LinkCache

_SWITCHES = (
    ("-r", "--recursive", "follow links"),
    ("-L", "--link-err-check", "follow links, and print missing files after a !"),
    ("-a", "--access-check", "leave out what .htaccess closes"),
    ("-p", "--parent", "also follow links that leave the start file's folder"),
    ("-u", "--user", "also follow links into users' folders (/~name/)"),
    ("-e", "--extra", "add a tab and the depth to each line"),
)
# For each field of SitemapOptions: its flags, the name of its value, its default and its help.
_VALUES = {
    "depth": ("-d --depth", "NUMBER", "3", "with -r or -L: how many links to follow"),
    "client_ip": ("-I --ip", "IPADDR", None, "with -a: the visitor's address"),
    "client_host": ("-D --domain", "NAME", None, "with -a: the visitor's host name"),
    "max_html_size": ("--size", "NUMBER", "10240000", "a page of more bytes is not read"),
    "accept": ("--accept", "LIST", "html,htm,pdf", "extensions to print, or *"),
    "html": ("--html", "LIST", "html,htm", "extensions to read for links"),
    "elements": ("--element", "LIST", "a:href,frame:src,area:href", "what to follow, or *"),
    "ignored_directives": ("--idrctv", "LIST", "AddType,ErrorDocument", "directives to pass over"),
    "url": ("--server-name", "NAME", None, "the host whose absolute links are internal"),
    "root": ("--document-root", "DIR", None, "DocumentRoot; by default the start file's folder"),
    "directory_index": ("--directory-index", "NAME", "index.html", "DirectoryIndex"),
    "user_dir": ("--user-dir", "NAME", "public_html", "UserDir"),
    "access_file_name": ("--access-file-name", "NAME", ".htaccess", "AccessFileName"),
}
_UNNAMED_SERVER = "http://server.invalid/"


def main() -> None:
    console = Console(
        prog="wcheet",
        usage="%(prog)s [options] FILE...",
        description="Print the files of a site on disk that links lead to.",
    )
    console.add_argument("files", nargs="+", metavar="FILE", help="a start file")
    for short, long, text in _SWITCHES:
        console.add_argument(short, long, action="store_true", help=text)
    for name, (flags, value, default, text) in _VALUES.items():
        text += f" [{default}]" if default else ""
        console.add_argument(*flags.split(), dest=name, metavar=value, default=default, help=text)
    console.add_argument("--cache-in", type=Path, metavar="FILE", help="a link cache to read")
    console.add_argument("--cache-out", type=Path, metavar="FILE", help="a link cache to write")
    console.run(partial(_print_files, console))


def _print_files(console: Console, arguments: argparse.Namespace) -> ExitStatus:
    from crawlproj.sitemap.findings import troubles
    from crawlproj.sitemap.output import file_list
    from crawlproj.sitemap.sources.start_files import walks_from
    from crawlproj.sitemap.survey import Survey

    options = _options(arguments)
    walks = walks_from(arguments.files, options)
    if (arguments.client_ip or arguments.client_host) and not options.access_check:
        console.warn("-I and -D have no effect without -a: .htaccess is not read")
    found: list[file_list.FoundFile] = []
    status = ExitStatus.FINISHED
    with _link_cache(options, arguments.cache_in, arguments.cache_out) as cache:
        for walk in walks:
            survey = Survey.of_disk(walk, cache, obey_robots=False)
            found += file_list.files_of(survey)
            failures = list(troubles.failures(survey))
            status = ExitStatus.FAILED if failures else status
            for line in (*failures, *troubles.warnings(survey)):
                console.warn(line)
    missing, depth = arguments.link_err_check, arguments.extra
    console.write(file_list.write_lines(found, with_missing=missing, with_depth=depth))
    return status


def _options(arguments: argparse.Namespace) -> "SitemapOptions":
    from crawlproj.options.sitemap import SitemapOptions
    from crawlproj.sitemap.walk.address import UNKNOWN_PLACE
    from crawlproj.web.urls import origin

    given = {name: getattr(arguments, name) for name in _VALUES}
    if given["url"] and "://" not in given["url"]:
        given["url"] = f"http://{given['url']}"
    chosen: dict[str, Any] = {}
    for field in SitemapOptions.declared().values():
        if (value := given.get(field.name)) is not None:
            try:
                chosen[field.name] = field.metadata["parse"](value)
            except ValueError as error:
                raise InputError(f"{_VALUES[field.name][0].split()[-1]}: {error}") from error
    looking_up = {"-a": arguments.access_check, "-p": arguments.parent, "-u": arguments.user}
    if "root" not in chosen and (flag := next(filter(looking_up.get, looking_up), None)):
        raise InputError(f"{flag} looks above the start file's folder: give --document-root=DIR")
    if not arguments.access_check:
        chosen |= {"client_ip": None, "client_host": None}
    if not (arguments.recursive or arguments.link_err_check):
        chosen["depth"] = 0
    place = "/" if "root" in chosen else UNKNOWN_PLACE
    chosen["url"] = origin(chosen.get("url", _UNNAMED_SERVER)) + place
    return SitemapOptions(
        **chosen,
        access_check=arguments.access_check,
        strict_directives=arguments.access_check,
        follow_parents=arguments.parent,
        follow_users=arguments.user,
    )


@contextmanager
def _link_cache(
    options: "SitemapOptions", cache_in: Path | None, cache_out: Path | None
) -> Iterator["LinkCache | None"]:
    from crawlproj.sitemap.sources.link_cache import LinkCache
    from crawlproj.sitemap.store import FORMAT
    from crawlproj.utils.state import StateFile

    is_one_file = cache_in and cache_out and cache_in.resolve() == cache_out.resolve()
    with ExitStack() as stack:
        source = sink = None
        if cache_in and not is_one_file and cache_in.exists() and cache_in.stat().st_size:
            source = stack.enter_context(closing(StateFile(cache_in, FORMAT, read_only=True)))
        if cache_out:
            sink = stack.enter_context(closing(StateFile(cache_out, FORMAT)))
        cache = LinkCache(options, sink if is_one_file else source, sink)
        yield cache if source or sink else None
        if sink:
            with sink.transaction():
                cache.forget_unused()

"""The -f, -d and similar tests of rewrite conditions and expressions."""

import os
import posixpath
import stat
from collections.abc import Callable

from crawlproj.docroot.octets import to_file_name
from crawlproj.docroot.request import Site
from crawlproj.docroot.syntax import Directive

_LINK_TESTS = ("-l", "-L", "-h")
FILE_TESTS: dict[str, Callable[[os.stat_result], bool]] = {
    "-e": lambda info: True,
    "-f": lambda info: stat.S_ISREG(info.st_mode),
    "-d": lambda info: stat.S_ISDIR(info.st_mode),
    "-s": lambda info: stat.S_ISREG(info.st_mode) and info.st_size > 0,
    "-x": lambda info: bool(info.st_mode & 0o111),
    **dict.fromkeys(_LINK_TESTS, lambda info: stat.S_ISLNK(info.st_mode)),
}


def passes_file_test(test: str, filename: str, site: Site, line: Directive) -> bool:
    if filename != "/" and not (posixpath.normpath(filename) + "/").startswith(site.root):
        # Most often a URL path written where a file name belongs. A hit would be a fact about
        # this machine, which need not be the server.
        if filename.startswith("/") and os.path.lexists(to_file_name(filename)):
            raise line.unknowable("tests a file outside the root")
        return False
    try:
        info = os.stat(to_file_name(filename), follow_symlinks=test not in _LINK_TESTS)  # noqa: PTH116
    except (OSError, ValueError):
        return False
    return FILE_TESTS[test](info)

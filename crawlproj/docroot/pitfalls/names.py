"""Addresses, host names and file names that can never match."""

import re
from collections.abc import Iterator
from itertools import takewhile

from crawlproj.docroot.octets import readable
from crawlproj.docroot.pitfalls.pitfall import Pitfall
from crawlproj.docroot.pitfalls.survey import AccessFiles, Folder
from crawlproj.docroot.pitfalls.visitors import words_of
from crawlproj.docroot.sections import tag_text
from crawlproj.docroot.syntax import split_words

_HOST_NAME = re.compile(r"\.?(?:[-\w]+\.)*[a-z][-\w]*\.?", re.ASCII)
_ADDRESS = re.compile(r"[0-9.]+|.*[:/].*")
_PLACEHOLDER = re.compile(r"(?:[0-9]+\.)+x+(?:\.x+)*")
# Other single words may be top-level domains or machines on an intranet.
_NOT_HOSTS = {"all", "and", "any", "anyone", "env", "everybody", "everyone", "from", "ip", "or"}
_REGEX_SIGNS = re.compile(r"^\^|\$$|\||^[^*?[]*\\\.[^*?[]*$|^\.[*+]\\\.|\{.*,.*\}")


def _bad_host(word: str) -> bool:
    return (
        not _HOST_NAME.fullmatch(word) or bool(_PLACEHOLDER.fullmatch(word)) or word in _NOT_HOSTS
    )


def _clients(survey: AccessFiles, folder: Folder) -> Iterator[Pitfall]:
    for line in folder.active:
        if line.name not in ("allow", "deny", "require"):
            continue
        kind, *words = [word for word in words_of(line) if word != "not"] or [""]
        if kind == "from":
            words = [
                w
                for w in words
                if not (w in ("all", "") or w.startswith("env=") or _ADDRESS.fullmatch(w))
            ]
        elif kind in ("user", "group") and any(word.endswith(",") for word in words):
            yield Pitfall(
                str(line),
                "matches nobody",
                "The comma is read as part of the name; separate names with blanks only.",
            )
        if kind not in ("from", "host"):
            continue
        if word := next(filter(_bad_host, takewhile(lambda w: w[:1] != "#", words)), None):
            if "," in word:
                fix = "separate entries with blanks only"
            elif kind == "host" and _ADDRESS.fullmatch(word):
                fix = "use Require ip for an address"
            else:
                fix = "use a form such as all, 192.168, 192.168.1.0/24 or .example.com"
            yield Pitfall(
                str(line),
                "matches nobody",
                f'Apache takes "{readable(word)}" for a host name, which nobody has; {fix}.',
            )


def _needs_slash(pattern: str) -> bool:
    bare = re.sub(r"\[[^]]*\]|\([^()]*\)", "", pattern)
    return "|" not in bare and "(" not in bare and re.search(r"/(?![?*{])", bare) is not None


def _files(survey: AccessFiles, folder: Folder) -> Iterator[Pitfall]:
    for block in folder.blocks:
        if (line := block.section) is None:
            continue
        words = split_words(tag_text(line))
        name, is_regex = words[-1], line.name == "<filesmatch" or words[0] == "~"
        if _needs_slash(name) if is_regex else "/" in name:
            problem = (
                "Only a file's name is compared, and it never holds a slash; "
                "put the rules in an access file in that folder."
            )
        elif is_regex or any(block.matches(file) for f in folder.subtree() for file in f.files):
            continue
        elif _REGEX_SIGNS.search(name):
            problem = (
                "<Files> knows only the wildcards *, ? and [], so no file matches; "
                "use <FilesMatch> with a regular expression."
            )
        elif any(
            child.path == f"{folder.path}{name}/"
            and not survey.refuses(child.config, child.any_page)
            for child in folder.children
        ):
            problem = (
                "This names a folder, and does not apply to the files in it; "
                "put the rules in an access file in that folder."
            )
        else:
            continue
        yield Pitfall(str(line), "matches nobody", problem)


CHECKS = (_clients, _files)

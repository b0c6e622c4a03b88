"""The lines that `wcheet` prints: files, where a sitemap has URLs."""

import os
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from crawlproj.sitemap.survey import Survey
from crawlproj.sitemap.walk.answer import Answer, Verdict, file_extension
from crawlproj.utils.text import printable

_DECODED = re.compile(r"[^\udc80-\udcff]+")


class FoundFile(NamedTuple):
    depth: int
    file: str
    is_missing: bool


def files_of(survey: Survey) -> Iterator[FoundFile]:
    """What search engines are told (robots.txt, noindex, canonical) has no say here."""
    assert survey.disk is not None
    accept = survey.options.accept
    for resource in survey.resources:
        answer, path = resource.answer, resource.answer.path
        is_missing = answer.verdict is Verdict.MISSING
        if path is None or resource.depth is None or not (is_missing or _is_served(answer)):
            continue
        extension = file_extension(path)
        if is_missing and resource.url.partition("?")[0].endswith("/"):
            path = _index_of(path, survey)
            extension = file_extension(path)
        if "*" in accept or extension in accept:
            yield FoundFile(resource.depth, str(survey.disk.server.file_of(path)), is_missing)


def write_lines(found: Iterable[FoundFile], *, with_missing: bool, with_depth: bool) -> bytes:
    """Each file once, the nearest first."""
    nearest: dict[str, FoundFile] = {}
    # `page.html/` is missing though its file is there; the file counts.
    for each in sorted(found, key=lambda each: (each.is_missing, each.depth)):
        nearest.setdefault(each.file, each)
    lines = (
        ("!" if is_missing else "") + _one_line(file) + (f"\t{depth}\n" if with_depth else "\n")
        for depth, file, is_missing in sorted(nearest.values())
        if with_missing or not is_missing
    )
    return os.fsencode("".join(lines))


def _is_served(answer: Answer) -> bool:
    if answer.verdict is Verdict.REDIRECT:
        return answer.lastmod is not None  # a meta refresh: the file itself is served
    return answer.verdict is Verdict.OK and not answer.is_listing


def _index_of(path: str, survey: Survey) -> str:
    names = survey.options.directory_index
    if not names or path.rpartition("/")[2] in names:
        return path
    return f"{path.rstrip('/')}/{names[0]}".lstrip("/")


def _one_line(file: str) -> str:
    """Bytes that are not UTF-8 stay as they are, so that the name still opens the file."""
    return _DECODED.sub(lambda match: printable(match[0]), file)

"""A list of URLs as an antenna's configuration."""

import csv

from crawlproj.antenna.config import Config, Target, holds_login, without_login
from crawlproj.antenna.wdb_syntax import Remark
from crawlproj.errors import InputError
from crawlproj.web.url_list import ListedUrl, parse_url_list

# A file with more is something other than a list, and each one costs a pass over it.
_MAX_BAD_LINES = 200


def parse_plain_list(text: str, file_name: str) -> Config:
    try:
        listed, remarks = good_and_bad_lines(text)
    except csv.Error as error:
        raise InputError(f"{file_name}: not a list of URLs: {error}") from error
    if remarks and (not listed or len(remarks) > _MAX_BAD_LINES):
        raise InputError(f"{file_name}:{remarks[0].line}: {remarks[0].message}")
    if not listed:
        raise InputError(f"{file_name} holds no URL")
    targets: dict[str, Target] = {}
    for url, line, label in listed:
        name = without_login(url)
        if name in targets:
            remarks.append(Remark(line, f"the URL is already on line {targets[name].line}"))
        else:
            targets[name] = Target(
                name, url, title=label, method="GET", line=line, private=holds_login(url)
            )
    remarks.sort(key=lambda remark: remark.line)
    warnings = [f"{file_name}:{remark.line}: skipped: {remark.message}" for remark in remarks]
    return Config(list(targets.values()), warnings=warnings)


def good_and_bad_lines(text: str) -> tuple[list[ListedUrl], list[Remark]]:
    """The list reader stops at a bad line, so it is started again with the read rows emptied."""
    lines = text.splitlines()
    listed: list[ListedUrl] = []
    remarks: list[Remark] = []
    while len(remarks) <= _MAX_BAD_LINES:
        try:
            for each in parse_url_list("\n".join(lines), ""):
                listed.append(each)  # noqa: PERF402 (what precedes an error is kept)
        except InputError as error:
            _, number, cause = str(error).split(":", 2)
            remarks.append(Remark(int(number), cause.strip()))
            # What stands above the first row is a table's header, which the later rows need.
            first = min(remarks[0].line, listed[0].line) if listed else remarks[0].line
            lines[first - 1 : int(number)] = [""] * (int(number) - first + 1)
        else:
            break
    return listed, remarks

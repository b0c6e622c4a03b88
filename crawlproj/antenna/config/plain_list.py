"""A list of URLs as an antenna's configuration."""

from crawlproj.antenna.config.model import AntennaConfig, Target, holds_login, without_login
from crawlproj.antenna.config.wdb_syntax import Remark
from crawlproj.utils.errors import InputError
from crawlproj.web.url_list import parse_url_list

# A file with more is something other than a list.
_MAX_BAD_LINES = 200


def parse_plain_list(text: str, file_name: str) -> AntennaConfig:
    listed, bad = parse_url_list(text)
    remarks = [Remark(line, cause) for line, cause in bad]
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
    return AntennaConfig(list(targets.values()), warnings=warnings)

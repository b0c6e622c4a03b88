"""Read a configuration of any kind: config.wdb, OPML, urlwatch's urls.yaml or a list of URLs."""

import re
from dataclasses import replace
from pathlib import Path
from typing import Literal, NamedTuple

from crawlproj.antenna.config.model import AntennaConfig, NoPagesError
from crawlproj.antenna.config.plain_list import parse_plain_list
from crawlproj.antenna.config.wdb import parse_config
from crawlproj.antenna.config.wdb_syntax import parse_blocks, split_lines
from crawlproj.antenna.formats.opml import parse_opml
from crawlproj.utils.errors import InputError
from crawlproj.web.decoding import decode
from crawlproj.web.input_files import refuse_office_file

MAX_CONFIG_BYTES = 32 * 1024 * 1024

_XML_START = re.compile(r"\s*<(?:\?xml|opml|!DOCTYPE\s+opml)", re.IGNORECASE)
_JOB_KEY = re.compile(r"""^[- {]*+["']?(?:url|navigate|command)["']? *+:(?:\s|$)""", re.MULTILINE)
_OTHER_YAML = re.compile(r"^(?:---\s*$|(?:name|kind|filter):\s)", re.MULTILINE)


FileKind = Literal["wdb", "list", "opml", "urlwatch"]


class Source(NamedTuple):
    kind: FileKind
    text: str
    encoding: str


def read_config(path: Path) -> AntennaConfig:
    data = read_config_bytes(path)
    return replace(parse_source(identify(data, path), str(path)), data=data)


def config_now(path: Path) -> AntennaConfig:
    """For publishing again, when the last page may have been taken out."""
    try:
        return read_config(path)
    except NoPagesError:
        return AntennaConfig([])


def identify(data: bytes, path: Path) -> Source:
    text, encoding = decode(data, "text/plain")
    suffix = path.suffix.lower()
    is_xml = _XML_START.match(text) or (text.lstrip().startswith("<!--") and "<opml" in text)
    if not is_xml and (suffix == ".wdb" or _has_wdb_block(text)):
        return Source("wdb", text, encoding)
    if is_xml or suffix in (".opml", ".xml"):
        return Source("opml", *decode(data, "application/xml"))
    return Source("urlwatch" if _has_jobs(text, suffix) else "list", text, encoding)


def parse_source(source: Source, file_name: str) -> AntennaConfig:
    if source.kind == "wdb":
        return parse_config(source.text, file_name, source.encoding)
    if source.kind == "urlwatch":
        from crawlproj.antenna.config.urlwatch import parse_jobs

        return replace(parse_jobs(source.text, file_name), encoding=source.encoding)
    parse = parse_opml if source.kind == "opml" else parse_plain_list
    return replace(parse(source.text, file_name), encoding=source.encoding)


def read_config_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_CONFIG_BYTES + 1)
    except OSError as error:
        cause = "it is a folder, not a file" if path.is_dir() else error.strerror
        raise InputError(f"{path}: cannot read the configuration: {cause}") from error
    if len(data) > MAX_CONFIG_BYTES:
        raise InputError(f"{path}: a configuration may hold at most {MAX_CONFIG_BYTES >> 20} MB")
    refuse_office_file(path, data)
    return data


def _has_jobs(text: str, suffix: str) -> bool:
    """A YAML list of bare URLs is a list like any other."""
    text = "\n".join(split_lines(text))
    is_yaml = suffix in (".yaml", ".yml") or _OTHER_YAML.search(text)
    return bool(is_yaml and _JOB_KEY.search(text))


def _has_wdb_block(text: str) -> bool:
    """A list may well have a line "Page: http://...", but no URI line after it."""
    blocks, _ = parse_blocks(split_lines(text))
    return any(block.find("URI") for block in blocks)

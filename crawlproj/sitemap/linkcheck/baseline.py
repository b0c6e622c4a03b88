"""The findings that a site is known to have, so that only new ones fail a check."""

import json
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

from crawlproj.sitemap.findings.model import LinkFinding
from crawlproj.utils.errors import InputError
from crawlproj.utils.files import publish
from crawlproj.utils.text import MERGE_MARKER, valid_text
from crawlproj.web.decoding import decode
from crawlproj.web.urls import origin

_FORMAT = "crawlproj linkcheck baseline"
_VERSION = 1
_CONVERSIONS = ("UTF-8", "UTF-16LE", "UTF-16BE", "UTF-32LE", "UTF-32BE", "Shift_JIS", "EUC-JP")


class Identity(NamedTuple):
    """What stays the same of a finding when lines move, or the site does."""

    page: str
    kind: str
    target: str


Baseline = Counter[Identity]


def identity_of(finding: LinkFinding, base: str) -> Identity:
    page, target = (valid_text(_local(finding[name], base)) for name in ("page", "target"))
    return Identity(page, str(finding["kind"]), target)


def compare(
    findings: Iterable[LinkFinding], known: Baseline, base: str
) -> tuple[list[LinkFinding], Baseline]:
    """The new findings, and the known ones that are gone."""
    new, left = [], known.copy()
    for finding in findings:
        if left[identity := identity_of(finding, base)]:
            left[identity] -= 1
        else:
            new.append(finding)
    return new, +left


def read_baseline(path: Path) -> Baseline:
    try:
        if not path.exists():
            raise InputError(f"the baseline {path} does not exist; --update-baseline writes it")
        if not path.is_file():
            raise InputError(f"the baseline {path} is not a file")
        return _parse(json.loads(_text_of(path.read_bytes())), path)
    except OSError as error:
        raise InputError(f"cannot read the baseline {path}: {error.strerror}") from error
    except (ValueError, RecursionError) as error:
        raise InputError(
            f"the baseline {path} is damaged ({error}); restore it, or remove it and write it anew"
        ) from error


def write_baseline(path: Path, baseline: Baseline) -> None:
    """One finding a line, in order, so that a diff shows what came and went."""
    rows = (
        json.dumps({**identity._asdict(), "count": count}, ensure_ascii=False)
        for identity, count in sorted(baseline.items())
    )
    findings = ",".join(f"\n    {row}" for row in rows)
    head = f'  "format": "{_FORMAT}",\n  "version": {_VERSION},'
    publish({path: f'{{\n{head}\n  "findings": [{findings}\n  ]\n}}\n'.encode()})


def _text_of(content: bytes) -> str:
    text, encoding = decode(content, "text/plain")
    # We write UTF-8, which Windows tools may convert. Any other reading is a sign of damage.
    if encoding not in _CONVERSIONS or ("\ufffd" in text and "\ufffd".encode() not in content):
        raise ValueError("it is not valid UTF-8")
    if marker := MERGE_MARKER.search(text):
        line = text.count("\n", 0, marker.start()) + 1
        raise ValueError(f"line {line} was left by an unfinished merge")
    return text


def _parse(content: Any, path: Path) -> Baseline:
    if not isinstance(content, dict) or content.get("format") != _FORMAT:
        raise InputError(f"{path} is not a baseline of linkcheck")
    version, rows = content.get("version"), content.get("findings")
    if not _is_positive(version):
        raise ValueError("it has no version")
    if content["version"] > _VERSION:
        raise InputError(
            f"the baseline {path} has version {version}, from a newer crawlproj; "
            f"this one reads version {_VERSION}"
        )
    if not isinstance(rows, list):
        raise ValueError("it has no list of findings")
    baseline: Baseline = Counter()
    for number, row in enumerate(rows, 1):
        if not (
            isinstance(row, dict)
            and all(isinstance(row.get(name), str) for name in Identity._fields)
            and _is_positive(row.get("count"))
        ):
            raise ValueError(f"finding {number} needs a page, a kind, a target and a count")
        baseline[Identity(*(row[name] for name in Identity._fields))] += row["count"]
    return baseline


def _is_positive(value: Any) -> bool:
    return type(value) is int and value > 0


def _local(url: str, base: str) -> str:
    """A URL of the site as a path from the site's top, and one beside it as `//path`."""
    if url.startswith(base):
        return url[len(base) - 1 :]
    host = origin(base)
    return f"/{url.removeprefix(host)}" if url.startswith(f"{host}/") else url

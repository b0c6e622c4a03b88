"""Findings as lines, JSON, JUnit XML, SARIF or GitHub annotations."""

import json
from collections.abc import Callable, Sequence
from xml.etree import ElementTree

from crawlproj.sitemap.findings.model import LinkFinding
from crawlproj.sitemap.linkcheck.places import Places, describe
from crawlproj.sitemap.linkcheck.sarif import sarif_log
from crawlproj.sitemap.linkcheck.selection import REPORTED_KINDS
from crawlproj.utils.text import printable, valid_text, xml_safe

_JSON_FIELDS = ("kind", "page", "line", "column", "href", "text", "target", "message")
_GITHUB_MESSAGE = str.maketrans({"%": "%25"})  # line breaks are gone by then
_GITHUB_PROPERTY = str.maketrans({"%": "%25", ":": "%3A", ",": "%2C"})


def render(format: str, findings: Sequence[LinkFinding], places: Places) -> bytes:
    return _FORMATS[format](findings, places).encode(errors="backslashreplace")


def _text(findings: Sequence[LinkFinding], places: Places) -> str:
    lines = (_no_old_command(places.line(finding)) for finding in findings)
    # In a CI log, a line that starts with two colons is a command.
    return "".join(f"{'./' * line.lstrip().startswith('::')}{line}\n" for line in lines)


def _json(findings: Sequence[LinkFinding], places: Places) -> str:
    # The layout of `indent=2`, for which json would leave its encoder in C, is made by hand.
    encode = json.JSONEncoder(ensure_ascii=False, separators=(",\n    ", ": ")).encode
    rows = ({name: each.get(name) for name in _JSON_FIELDS} for each in findings)
    objects = ",\n".join(f"  {{\n    {encode(_valid(row))[1:-1]}\n  }}" for row in rows)
    return _harmless(f"[\n{objects}\n]" if objects else "[]")


def _valid(row: dict[str, object]) -> dict[str, object]:
    return {name: valid_text(x) if isinstance(x, str) else x for name, x in row.items()}


def _sarif(findings: Sequence[LinkFinding], places: Places) -> str:
    return _harmless(json.dumps(sarif_log(findings, places), ensure_ascii=False, indent=2))


def _junit(findings: Sequence[LinkFinding], places: Places) -> str:
    counts = {"tests": str(len(findings) or 1), "failures": str(len(findings)), "errors": "0"}
    suites = ElementTree.Element("testsuites", counts, name="linkcheck")
    suite = ElementTree.SubElement(suites, "testsuite", counts, name="linkcheck")
    for finding in findings:
        file, line = printable(places.file(finding)), finding["line"] or 1
        name = f"{line}:{finding['column'] or 1} {printable(finding['href'] or finding['target'])}"
        case = ElementTree.SubElement(
            suite, "testcase", classname=file, name=name, file=file, line=str(line)
        )
        failure = ElementTree.SubElement(
            case, "failure", type=str(finding["kind"]), message=describe(finding)
        )
        failure.text = places.line(finding)
    if not findings:
        ElementTree.SubElement(suite, "testcase", classname="linkcheck", name="links")
    ElementTree.indent(suites)
    body = xml_safe(ElementTree.tostring(suites, encoding="unicode"))
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{body}\n'


def _github(findings: Sequence[LinkFinding], places: Places) -> str:
    return "".join(f"{_no_old_command(_annotation(each, places))}\n" for each in findings)


def _annotation(finding: LinkFinding, places: Places) -> str:
    properties: dict[str, object] = {}
    message = places.line(finding)
    if places.is_file(finding):
        properties = {
            "file": places.file(finding),
            "line": finding["line"],
            "col": finding["column"],
        }
        message = describe(finding)
    properties["title"] = REPORTED_KINDS[finding["kind"]].capitalize()
    written = ",".join(
        f"{name}={printable(str(value)).translate(_GITHUB_PROPERTY)}"
        for name, value in properties.items()
        if value
    )
    return f"::error {written}::{message.translate(_GITHUB_MESSAGE)}"


def _no_old_command(line: str) -> str:
    """CI runners also take `##[name]` for a command, anywhere in a line."""
    return line.replace("##[", "##\\[").replace("##vso[", "##vso\\[")


def _harmless(dumped: str) -> str:
    """What a terminal would act on is written as an escape, which JSON reads back the same."""
    if dumped.isascii() and "\x7f" not in dumped:
        return f"{dumped}\n"
    lines = dumped.split("\n")
    return "".join(f"{line if line.isprintable() else _escaped(line)}\n" for line in lines)


def _escaped(line: str) -> str:
    return "".join(each if each.isprintable() else json.dumps(each)[1:-1] for each in line)


_FORMATS: dict[str, Callable[[Sequence[LinkFinding], Places], str]] = {
    "text": _text,
    "json": _json,
    "junit": _junit,
    "sarif": _sarif,
    "github": _github,
}

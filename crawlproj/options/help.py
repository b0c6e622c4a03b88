"""The option tables of `crawl SPIDER -h` and of the manual."""

import textwrap
from collections.abc import Iterable
from typing import Any

from crawlproj.options import Options


def describe_options(groups: Iterable[type[Options]]) -> str:
    lines = [
        "Give an option as -a name=VALUE or as -s SETTING=VALUE.",
        "Save the items with -O FILE.jsonl (or .json, .csv, .xml).",
        "",
    ]
    for group in groups:
        for setting, declared in group.declared().items():
            default = _shown(declared.default)
            lines.append(f"  {declared.name}, {setting}" + (default and f"  [{default}]"))
            help_text = declared.metadata["help"].replace("`", "")
            lines += textwrap.wrap(help_text, 79, initial_indent=" " * 6, subsequent_indent=" " * 6)
    return "\n".join(lines)


def markdown_rows(group: type[Options]) -> list[str]:
    rows = []
    for setting, declared in group.declared().items():
        default = _shown(declared.default).replace("|", "\\|")
        rows.append(f"| `{setting}` | {default and f'`{default}`'} | {declared.metadata['help']} |")
    return rows


def _shown(default: Any) -> str:
    match default:
        case None:
            return ""
        case bool():
            return str(default).lower()
        case tuple():
            return ",".join(map(str, default))
    return str(default)

"""The lines of an access file, grouped as Apache merges them."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from crawlproj.docroot.config import FolderConfig
from crawlproj.docroot.sections import AccessFileReader
from crawlproj.docroot.syntax import Directive

HOST_DIRECTIVES = ("order", "allow", "deny", "satisfy")
_TRANSPARENT = ("<limit", "<limitexcept", "<requireall", "<requireany", "<requirenone")


class LenientReader(AccessFileReader):
    def _unfamiliar(self, line: Directive) -> None:
        """Some other module's directive is no reason to leave the rest unchecked."""


@dataclass(slots=True)
class RuleGroup:
    """A file's plain lines, or those of one <Files> section."""

    config: FolderConfig
    lines: list[Directive] = field(default_factory=list)
    section: Directive | None = None
    matches: Callable[[str], bool] = bool

    def named(self, *names: str) -> list[Directive]:
        return [line for line in self.lines if line.name in names]


def blocks_of(
    lines: list[Directive], config: FolderConfig, reader: AccessFileReader
) -> list[RuleGroup]:
    plain = RuleGroup(config, list(_flattened(lines, reader)))
    sections = zip(plain.named("<files", "<filesmatch"), config.file_sections, strict=False)
    return [plain] + [
        RuleGroup(own, list(_flattened(line.children, reader)), line, matches)
        for line, (matches, own) in sections
    ]


def _flattened(lines: list[Directive], reader: AccessFileReader) -> Iterator[Directive]:
    for line in reader.active(lines):
        yield line
        if line.name in _TRANSPARENT:
            yield from _flattened(line.children, reader)


def descendants(lines: list[Directive], reader: AccessFileReader | None = None) -> list[Directive]:
    """With a reader, only the lines that Apache does not skip."""
    kept = reader.active(lines) if reader else lines
    return [found for line in kept for found in (line, *descendants(line.children, reader))]

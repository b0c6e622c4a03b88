"""Reads an access file into a tree of directives, with the habits of Apache's own reader."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from crawlproj.docroot.judgement import StatusError, UnknowableError
from crawlproj.docroot.octets import readable

BLANKS = " \t\r\n\v\f"
_MAX_LINE = 8191
_MAX_NESTING = 64
_MAX_QUOTED = 200
_WORD = re.compile(
    r"""\s*(?:"((?:\\["\\]|[^"])*)"?|'((?:\\['\\]|[^'])*)'?|(\S+))""", re.ASCII | re.DOTALL
)
_LINE_AFTER_CARRIAGE_RETURN = re.compile(r"\r[ \t]*+[^#\s]", re.ASCII)
_HINTS = {
    "\xef\xbb\xbf": "the file starts with a byte order mark",
    "\xff\xfe": "the file is in UTF-16",
    "\xfe\xff": "the file is in UTF-16",
    "\xe3\x80\x80": "a full-width blank does not separate words",
    "\x81\x40": "a full-width blank does not separate words",
    "\xa1\xa1": "a full-width blank does not separate words",
    "\xc2\xa0": "a no-break space does not separate words",
    "\r": "a carriage return alone does not end a line",
    " #": "a comment needs a line of its own",
}


@dataclass(slots=True)
class Directive:
    """One line. A section's name starts with "<" and its lines are its children."""

    file: str
    number: int
    text: str
    name: str = ""
    rest: str = ""
    children: list["Directive"] = field(default_factory=list)
    closed: bool = False

    @property
    def arguments(self) -> list[str]:
        return split_words(self.rest)

    def __str__(self) -> str:
        text = self.text if len(self.text) <= _MAX_QUOTED else self.text[:_MAX_QUOTED] + "..."
        return readable(f"{self.file}:{self.number}: {text}")

    def invalid(self, problem: str) -> StatusError:
        hint = next((hint for sign, hint in _HINTS.items() if sign in self.text), None)
        return InvalidLineError(self, f"{problem}; {hint}" if hint else problem)

    def unknowable(self, problem: str) -> UnknowableError:
        return UnknowableError(f"{self} ({problem})")

    def take(self, least: int, most: int | None = None) -> list[str]:
        arguments = self.arguments
        # An empty word does not count as one of the arguments that a directive must have.
        if (
            len(arguments) < least
            or "" in arguments[:least]
            or (most is not None and len(arguments) > most)
        ):
            raise self.invalid("wrong number of arguments")
        return arguments

    def choice(self, *choices: str) -> str:
        word = self.take(1, 1)[0].lower()
        if word not in choices:
            raise self.invalid(f"expected {' or '.join(choices)}")
        return word

    def flag(self) -> bool:
        # Apache reads the first word of an On/Off directive and never looks further.
        word = self.take(1)[0].lower()
        if word not in ("on", "off"):
            raise self.invalid("expected On or Off")
        return word == "on"


class InvalidLineError(StatusError):
    def __init__(self, line: Directive, problem: str) -> None:
        super().__init__(500, f"{line} ({problem})")
        self.line = line
        self.problem = problem


def _unquote(word: re.Match[str]) -> str:
    if word[1] is not None:
        return re.sub(r'\\(["\\])', r"\1", word[1])
    if word[2] is not None:
        return re.sub(r"\\(['\\])", r"\1", word[2])
    return word[3].replace("\\\\", "\\")


def split_words(text: str) -> list[str]:
    return [_unquote(word) for word in _WORD.finditer(text)]


def split_first_word(text: str) -> tuple[str, str]:
    word = _WORD.match(text)
    return (_unquote(word), text[word.end() :].strip(BLANKS)) if word else ("", "")


def parse(content: bytes, file: str) -> tuple[list[Directive], list[str]]:
    """Return the top-level directives, and remarks on lines that Apache never sees."""
    remarks: list[str] = []
    top = Directive(file, 0, "")
    open_sections = [top]
    for line in _logical_lines(content, file, remarks):
        name, line.rest = split_first_word(line.text)
        line.name = name.lower()
        if name.startswith("</"):
            if line.name != f"</{open_sections[-1].name[1:]}>" or len(open_sections) == 1:
                raise line.invalid("closes no open section")
            open_sections.pop().closed = True
            continue
        open_sections[-1].children.append(line)
        if name.startswith("<"):
            if name.endswith(">"):
                line.name, line.rest = line.name[:-1], line.rest or ">"
            open_sections.append(line)
            if len(open_sections) > _MAX_NESTING:
                raise line.unknowable(f"sections are nested more than {_MAX_NESTING} deep")
    return top.children, remarks


def _logical_lines(content: bytes, file: str, remarks: list[str]) -> Iterator[Directive]:
    physical_lines = content.decode("latin-1").split("\n")
    pending, first = "", 1
    for number, physical in enumerate(physical_lines, 1):
        if pending.lstrip(BLANKS).startswith("#") and physical.strip(BLANKS)[:1] not in "#":
            # The second byte of many Shift_JIS characters is a backslash.
            remarks.append(
                f"{Directive(file, number, physical.strip(BLANKS))} is ignored, "
                "because the comment above it ends in a backslash byte"
            )
        pending += physical.partition("\0")[0]
        if len(pending) > _MAX_LINE:
            raise Directive(file, first, pending).invalid("line too long")
        if pending.endswith(("\\", "\\\r")) and number < len(physical_lines):
            pending = pending.removesuffix("\r")[:-1]
            continue
        text = pending.strip(BLANKS)
        if text and not text.startswith("#"):
            yield Directive(file, first, text)
        elif _LINE_AFTER_CARRIAGE_RETURN.search(text):
            remarks.append(
                f"{Directive(file, first, text)} is all one comment, "
                "because a carriage return alone does not end a line"
            )
        pending, first = "", number + 1

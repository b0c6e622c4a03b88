"""Why an edit is refused, as codes that the page words in its own languages."""

from collections.abc import Iterable
from enum import StrEnum, auto
from typing import NamedTuple


class Code(StrEnum):
    REQUIRED = auto()
    BAD_URL = auto()
    SEVERAL_URLS = auto()
    LOCAL_FILE = auto()
    LINE_BREAK = auto()
    """A line break, or any other control character."""
    UNENCODABLE = auto()
    """The detail is the character, a space and the encoding in brackets: "😀 (EUC-JP)"."""
    DUPLICATE_NAME = auto()
    DUPLICATE_URL = auto()
    """A list or an OPML file holds an address once."""
    BAD_PATTERN = auto()
    BAD_SELECTOR = auto()
    BAD_CONDITION = auto()
    BAD_HEADER = auto()
    BAD_CHOICE = auto()
    """The detail lists the choices."""
    BAD_ZONE = auto()
    BAD_INTERVAL = auto()
    TOO_LONG = auto()
    """The detail is the limit."""
    UNSUPPORTED = auto()
    """This kind of file cannot hold that key, or that kind of entry."""
    READ_ONLY = auto()
    BAD_OPML = auto()
    UNFAITHFUL = auto()
    """The file would not read back as intended, so it was not saved."""


class Problem(NamedTuple):
    key: str
    """A field's key, "NAME", or empty for the edit as a whole."""
    code: Code
    detail: str = ""


class FieldError(Exception):
    def __init__(self, problems: Iterable[Problem]) -> None:
        self.problems = list(problems)
        super().__init__("; ".join(" ".join(filter(None, each)) for each in self.problems))


class ConflictError(Exception):
    """The file is no longer the version that the edit was based on."""

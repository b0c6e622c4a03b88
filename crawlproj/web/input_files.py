"""Reads the text files that users give."""

from pathlib import Path

from crawlproj.utils.errors import InputError
from crawlproj.web.decoding import Decoded, decode

_OFFICE_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # .xlsx and .ods; .xls


def read_input(path: Path) -> Decoded:
    """A text file in whatever encoding it was saved."""
    try:
        data = path.read_bytes()
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from error
    refuse_office_file(path, data)
    return decode(data, "text/plain")


def refuse_office_file(path: Path, data: bytes) -> None:
    if data.startswith(_OFFICE_SIGNATURES):
        raise InputError(f"{path} is a workbook, document or archive; save it as CSV or text")

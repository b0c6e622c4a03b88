"""What the files that antennas exchange have in common: gzip, and one value a line."""

import re

from crawlproj.web.compression import DamagedDataError, unpack_file

MAX_UNPACKED_BYTES = 32 * 1024 * 1024
# CR CR LF is what a second transfer in FTP's text mode leaves.
LINE_END = re.compile(r"\r\r\n|\r\n?|\n")

_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]+")


class BadExchangeFileError(Exception):
    """Another antenna's file is damaged, too large, or not such a file."""


def one_line(value: str) -> str:
    return (value if value.isprintable() else _CONTROLS.sub(" ", value)).strip()


def unpack(data: bytes) -> bytes:
    try:
        unpacked = unpack_file(data, MAX_UNPACKED_BYTES)
    except DamagedDataError as error:
        raise BadExchangeFileError(f"the gzip data is damaged: {error}") from error
    if unpacked is None:
        raise BadExchangeFileError(f"the file is larger than {MAX_UNPACKED_BYTES >> 20} MB")
    return unpacked

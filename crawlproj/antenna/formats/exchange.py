"""What the files that antennas exchange have in common: gzip, and one value a line."""

import gzip
import io
import re
import zlib

MAX_UNPACKED_BYTES = 32 * 1024 * 1024
# CR CR LF is what a second transfer in FTP's text mode leaves.
LINE_END = re.compile(r"\r\r\n|\r\n?|\n")

_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]+")
_GZIP_MAGIC = b"\x1f\x8b"


class BadExchangeFileError(Exception):
    """Another antenna's file is damaged, too large, or not such a file."""


def one_line(value: str) -> str:
    return _CONTROLS.sub(" ", value).strip()


def unpack(data: bytes) -> bytes:
    """Go by the content, since a server may or may not have unpacked a ".gz" on the way."""
    if data.startswith(_GZIP_MAGIC):
        try:
            with gzip.GzipFile(fileobj=io.BytesIO(data)) as file:
                data = file.read(MAX_UNPACKED_BYTES + 1)
        except (OSError, EOFError, zlib.error) as error:
            raise BadExchangeFileError(f"the gzip data is damaged: {error}") from error
    if len(data) > MAX_UNPACKED_BYTES:
        raise BadExchangeFileError(f"the file is larger than {MAX_UNPACKED_BYTES >> 20} MB")
    return data

"""What the files that antennas exchange have in common: any of them may arrive as gzip."""

import gzip
import io
import zlib

MAX_UNPACKED_BYTES = 32 * 1024 * 1024

_GZIP_MAGIC = b"\x1f\x8b"


class BadExchangeFileError(Exception):
    """Another antenna's file is damaged or too large."""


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

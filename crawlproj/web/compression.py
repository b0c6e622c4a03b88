"""Unpacks gzip, deflate, Brotli and Zstandard, never far beyond a given size."""

import gzip
import io
import sys
import zlib

_PIECE = 1024 * 1024
_MOST_LAYERS = 5
_GZIP_MAGIC = b"\x1f\x8b"
_FLUSH_MARK = b"\x00\x00\xff\xff"


class DamagedDataError(ValueError):
    """The packed data is damaged or cut short."""


def content_codings(header: bytes) -> list[bytes]:
    """The layers that a Content-Encoding header names, the outermost first."""
    # As in browsers, "identity", "none" and a misplaced "UTF-8" mean nothing.
    names = map(bytes.strip, reversed(header.lower().split(b",")))
    return [name for name in names if name in _UNPACKERS]


def unpack_body(body: bytes, codings: list[bytes], limit: int) -> bytes | None:
    """None if it is over the limit. It forgives the flaws that browsers forgive."""
    if len(codings) > _MOST_LAYERS:
        raise DamagedDataError("too many layers")
    for coding in codings:
        try:
            body, is_whole = _UNPACKERS[coding](body, limit + 1)
        except MemoryError:
            raise
        except Exception as error:  # each library has its own
            raise DamagedDataError(str(error)) from error
        if len(body) > limit:
            return None
        if not is_whole:
            raise DamagedDataError("it ends too early")
    return body


def unpack_file(data: bytes, limit: int) -> bytes | None:
    """Gunzips a file unless a server already has. None if it is over the limit."""
    if data.startswith(_GZIP_MAGIC):
        try:
            data = _gunzip(data, limit + 1)
        except (OSError, EOFError, zlib.error) as error:
            raise DamagedDataError(str(error)) from error
    return data if len(data) <= limit else None


def _gunzip(packed: bytes, most: int) -> bytes:
    """Every member's checksum must be there and be right. Text after the last one is ignored."""
    body = io.BytesIO()
    try:
        _copy(gzip.GzipFile(fileobj=io.BytesIO(packed)), body, most)
    except gzip.BadGzipFile as error:
        if not body.tell() or not str(error).startswith("Not a gzipped file"):
            raise
    return body.getvalue()


def _copy(file: io.BufferedIOBase, body: io.BytesIO, most: int) -> None:
    while body.tell() < most and (piece := file.read1(_PIECE)):
        body.write(piece)


def _gunzip_leniently(packed: bytes, most: int) -> tuple[bytes, bool]:
    try:
        return _gunzip(packed, most), True
    except (EOFError, gzip.BadGzipFile):
        # Browsers forgive a missing or wrong checksum, so servers send them.
        return _inflate_raw(packed[_gzip_header_size(packed) :], most)


def _gzip_header_size(packed: bytes) -> int:
    if not packed.startswith(_GZIP_MAGIC):
        raise ValueError("not gzip")
    flags, size = packed[3], 10
    if flags & 4:  # extra fields
        size += 2 + int.from_bytes(packed[size : size + 2], "little")
    for text in (8, 16):  # a name, a comment
        if flags & text:
            size = packed.index(0, size) + 1
    return size + (flags & 2)  # a checksum of the header


def _inflate(packed: bytes, most: int) -> tuple[bytes, bool]:
    # Some servers leave out zlib's two-byte header.
    has_header = packed[0] & 0x0F == zlib.DEFLATED and int.from_bytes(packed[:2]) % 31 == 0
    return _inflate_raw(packed[2:] if has_header else packed, most)


def _inflate_raw(packed: bytes, most: int) -> tuple[bytes, bool]:
    unpacker = zlib.decompressobj(-zlib.MAX_WBITS)
    body = unpacker.decompress(packed, most)
    # Others flush the stream at the page's end, but never finish it.
    return body, unpacker.eof or packed.endswith(_FLUSH_MARK)


def _unbrotli(packed: bytes, most: int) -> tuple[bytes, bool]:
    import brotli

    unpacker = brotli.Decompressor()
    body = bytearray(unpacker.process(packed, output_buffer_limit=_PIECE))
    while len(body) < most and not unpacker.is_finished():
        if not (piece := unpacker.process(b"", output_buffer_limit=_PIECE)):
            break
        body += piece
    return bytes(body), unpacker.is_finished()


def _unzstd(packed: bytes, most: int) -> tuple[bytes, bool]:
    if sys.version_info >= (3, 14):
        from compression import zstd
    else:
        from backports import zstd

    body = io.BytesIO()
    _copy(zstd.ZstdFile(io.BytesIO(packed)), body, most)
    return body.getvalue(), True


_UNPACKERS = {
    b"gzip": _gunzip_leniently,
    b"x-gzip": _gunzip_leniently,
    b"deflate": _inflate,
    b"br": _unbrotli,
    b"zstd": _unzstd,
}

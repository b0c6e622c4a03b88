"""Reads the size of a PNG, GIF, JPEG or WebP from its header."""

from struct import error as struct_error
from struct import unpack_from

_JPEG_FRAMES = frozenset(range(0xC0, 0xD0)) - {0xC4, 0xC8, 0xCC}
_MOST_JPEG_SEGMENTS = 10_000


def image_size(body: bytes) -> tuple[int, int] | None:
    try:
        if body.startswith(b"\x89PNG\r\n\x1a\n"):
            return unpack_from(">II", body, 16)
        if body.startswith((b"GIF87a", b"GIF89a")):
            return unpack_from("<HH", body, 6)
        if body.startswith(b"\xff\xd8\xff"):
            return _jpeg_size(body)
        if body.startswith(b"RIFF") and body[8:12] == b"WEBP":
            return _webp_size(body)
    except struct_error:
        pass
    return None


def _jpeg_size(body: bytes) -> tuple[int, int] | None:
    offset = 2
    for _ in range(_MOST_JPEG_SEGMENTS):
        lead, marker, length = unpack_from(">BBH", body, offset)
        if lead != 0xFF:
            break
        if marker in _JPEG_FRAMES:
            height, width = unpack_from(">HH", body, offset + 5)
            return width, height
        offset += 1 if marker == 0xFF else 2 + length
    return None


def _webp_size(body: bytes) -> tuple[int, int] | None:
    match body[12:16]:
        case b"VP8 ":
            width, height = unpack_from("<HH", body, 26)
            return width & 0x3FFF, height & 0x3FFF
        case b"VP8L":
            (bits,) = unpack_from("<I", body, 21)
            return (bits & 0x3FFF) + 1, (bits >> 14 & 0x3FFF) + 1
        case b"VP8X":
            width, height = unpack_from("3s3s", body, 24)
            return int.from_bytes(width, "little") + 1, int.from_bytes(height, "little") + 1
    return None

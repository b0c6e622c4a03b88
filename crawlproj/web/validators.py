"""Conditional requests."""

import re

# A validator that lies answers 304 for ever, so the body is fetched now and then regardless.
TRUSTED_ANSWERS = 7

_ENCODING_SUFFIX = re.compile(r'-(?:gzip|br|zstd)(?="$)')


def conditions(etag: str | None, last_modified: str | None) -> dict[str, bytes]:
    """The headers that ask whether a page still has these validators."""
    # Apache adds a suffix to the ETag of a compressed answer, and then does not recognise it.
    if etag and (plain := _ENCODING_SUFFIX.sub("", etag)) != etag:
        etag = f"{plain}, {etag}"
    headers = {"If-None-Match": etag, "If-Modified-Since": last_modified}
    return {name: value.encode("latin-1") for name, value in headers.items() if value}

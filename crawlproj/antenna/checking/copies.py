"""A page as it was fetched, with its frames. The last good one is kept in the state."""

import hashlib
import json
import zlib
from dataclasses import dataclass, field
from typing import TypedDict

from crawlproj.documents.document import Document
from crawlproj.utils.stored import restore
from crawlproj.web.urls import without_credentials

# Any other header may hold a session, or repeat a secret of the request.
_HEADERS_KEPT = ("content-type", "date", "etag", "last-modified")


class _Head(TypedDict):
    name: str
    url: str
    headers: dict[str, list[str]]
    rendered: bool
    size: int


@dataclass
class Copy:
    page: Document
    # By the URL that the frameset names.
    frames: dict[str, Document] = field(default_factory=dict)
    # Frames of other sites, or beyond the limits.
    unread_frames: list[str] = field(default_factory=list)
    warning: str = ""

    @property
    def documents(self) -> list[Document]:
        return [self.page, *self.frames.values()]

    @property
    def digest(self) -> str:
        return hashlib.sha256(b"\0".join(each.body for each in self.documents)).hexdigest()

    def packed(self) -> bytes:
        heads = [
            {
                "name": name,
                "url": without_credentials(each.url),
                "headers": {key: each.headers[key] for key in _HEADERS_KEPT if key in each.headers},
                "rendered": each.is_rendered,
                "size": len(each.body),
            }
            for name, each in zip(["", *self.frames], self.documents, strict=True)
        ]
        bodies = (each.body for each in self.documents)
        return zlib.compress(b"".join([json.dumps(heads).encode(), b"\n", *bodies]), 3)

    @classmethod
    def unpacked(cls, data: bytes) -> "Copy":
        heads, _, bodies = zlib.decompress(data).partition(b"\n")
        documents, start = {}, 0
        for head in restore(list[_Head], json.loads(heads)):
            if not all(head["headers"].values()):
                raise ValueError("a header has no value")
            body = bodies[start : (start := start + head["size"])]
            documents[head["name"]] = Document(
                head["url"], 200, head["headers"], body, is_rendered=head["rendered"]
            )
        return cls(documents.pop(""), documents)

"""Reads labelled pages, and remembers what the slow peers made of them."""

import json
import lzma
import tempfile
from collections.abc import Iterator
from hashlib import sha256
from importlib.metadata import version
from pathlib import Path
from typing import Any

from training.peers import PEERS

# `id`, `url`, `site`, `type`, `html` and the label: `text`, or passages `with` and `without`.
Record = dict[str, Any]

SETS = ("wcxb", "snippets", "chinese")
_CACHE = Path(tempfile.gettempdir()) / "crawlproj-training"


def read(path: Path) -> Iterator[Record]:
    with (lzma.open if path.suffix == ".xz" else open)(path, "rb") as lines:
        yield from (json.loads(line) for line in lines if line.strip())


def peer_text(peer: str, html: str) -> str:
    release = version("readability-lxml" if peer == "readability" else peer)
    path = _CACHE / f"{peer}-{release}-{sha256(html.encode(errors='replace')).hexdigest()}.json"
    if not path.exists():
        _CACHE.mkdir(exist_ok=True)
        path.write_text(json.dumps(PEERS[peer](html)))
    return str(json.loads(path.read_text()))

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from crawlproj.documents.readers import BUILT_IN, Readers, load_readers
from crawlproj.options import Options, option, values


def _readers(value: Any) -> Readers:
    return load_readers(values.mapping(value))


@dataclass(frozen=True)
class DocumentOptions(Options):
    prefix = "DOCUMENT"

    readers: Readers | None = option(
        _readers, None, "Readers of your own: a dict from media types to dotted paths of functions."
    )


def readers_of(settings: Mapping[Any, Any]) -> Readers:
    return DocumentOptions.read(settings).readers or BUILT_IN

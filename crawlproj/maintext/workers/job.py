"""One call of `extract`, in a form that can be compared and sent to another process."""

import pickle
from functools import lru_cache
from typing import TYPE_CHECKING, Any, NamedTuple

from crawlproj.maintext import Extract, extract

if TYPE_CHECKING:
    from crawlproj.maintext.template import Template

# Many pages share a template, which is too large to be pickled for each.
_dump_template = lru_cache(maxsize=16)(pickle.dumps)
_load_template = lru_cache(maxsize=16)(pickle.loads)


class ExtractionJob(NamedTuple):
    html: str
    url: str
    template: "Template | None"
    arguments: dict[str, Any]

    def run(self) -> Extract:
        return extract(self.html, self.url, template=self.template, **self.arguments)

    def __reduce__(self) -> tuple[Any, ...]:
        return _load_job, (self.html, self.url, _dump_template(self.template), self.arguments)


def _load_job(html: str, url: str, template: bytes, arguments: dict[str, Any]) -> ExtractionJob:
    return ExtractionJob(html, url, _load_template(template), arguments)

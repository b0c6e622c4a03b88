"""Searching an index."""

import json
import sqlite3
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from crawlproj.search.database import reading
from crawlproj.search.query import parse
from crawlproj.search.ranking import Ranking
from crawlproj.search.snippets import Pieces, snippet_pieces


@dataclass(frozen=True)
class Hit:
    """A page that was found, shown by its best section.

    `snippet` wraps each match in `**`; `pieces` is the same passage as (text, is_match) pairs.
    """

    url: str
    title: str
    heading: str
    snippet: str
    score: float
    page_url: str = ""
    pieces: Pieces = ()


class Index:
    """An index file, opened for searching.

    Each call has a connection of its own, so it sees the latest commit and threads can share it.
    """

    def __init__(self, path: str | Path) -> None:
        self.path = Path(path)
        self.count()
        self.path = self.path.absolute()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        """Nothing stays open between calls."""

    def count(self) -> int:
        """The number of pages."""
        with reading(self.path) as db:
            return int(db.execute("SELECT pages FROM totals").fetchone()[0])

    def search(self, query: str, limit: int = 10, offset: int = 0) -> list[Hit]:
        if limit < 0 or offset < 0:
            raise ValueError("limit and offset cannot be negative")
        hits: list[Hit] = []
        if not limit:
            return hits
        with reading(self.path) as db:
            ranking = Ranking(db, parse(query))
            for number, (page_id, score) in enumerate(ranking):
                if number >= offset and (hit := _hit(db, ranking, page_id, score)):
                    hits.append(hit)
                    if len(hits) == limit:
                        break
        return hits


def _hit(db: sqlite3.Connection, ranking: Ranking, page_id: int, score: float) -> Hit | None:
    query = "SELECT url, title, sections FROM contents WHERE id = ?"
    row = db.execute(query, (page_id,)).fetchone()
    if row is None:  # a later Unicode version can make a removed page leave a term behind
        return None
    page_url, title, sections = row
    url, heading, text = json.loads(sections)[ranking.score(page_id).section]
    pieces = snippet_pieces(text, ranking.weights)
    if heading and not _has_match(pieces):
        with_heading = snippet_pieces(
            f"{heading.rpartition(' > ')[2]} {text}".strip(), ranking.weights
        )
        pieces = with_heading if _has_match(with_heading) or not text else pieces
    snippet = "".join(f"**{piece}**" if is_match else piece for piece, is_match in pieces)
    return Hit(url, title, heading, snippet, score, page_url, pieces)


def _has_match(pieces: Pieces) -> bool:
    return any(is_match for _, is_match in pieces)

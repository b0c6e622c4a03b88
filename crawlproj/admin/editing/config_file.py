"""A configuration file, which stays the one source of truth: nothing is kept between calls."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from crawlproj.admin.editing.composing import compose
from crawlproj.admin.editing.document import ConfigVersion, version_of
from crawlproj.admin.editing.model import ConfigEntry, Saved, Snapshot
from crawlproj.admin.editing.opml_format import EMPTY_OPML
from crawlproj.admin.editing.problems import ConflictError
from crawlproj.admin.editing.saving import locked, replace_file
from crawlproj.admin.editing.subscriptions import exported, items_to_import
from crawlproj.antenna.config.sources import identify, read_config_bytes
from crawlproj.utils.files import unwritable


class ConfigFile:
    """A file that cannot be read is an InputError, and one that cannot be written a RunError."""

    def __init__(self, path: Path) -> None:
        self.path = path

    def create_if_missing(self) -> None:
        """Its suffix decides its kind."""
        if self.path.exists():
            return
        target = self.path.resolve()
        try:
            target.parent.mkdir(parents=True, exist_ok=True)
            with suppress(FileExistsError), target.open("xb") as file:
                file.write(EMPTY_OPML.encode() if identify(b"", self.path).kind == "opml" else b"")
        except OSError as error:
            raise unwritable(self.path, error) from error

    def load(self) -> Snapshot:
        return ConfigVersion(self.path, read_config_bytes(self.path)).snapshot

    def add(self, version: str, kind: str, name: str, fields: Mapping[str, str]) -> Saved:
        with self._editing(version) as old:
            new = old.adding([compose(old.snapshot, kind, name, fields, None)])
            return self._save(old, new, index=len(old.items), added=1)

    def update(self, version: str, index: int, name: str, fields: Mapping[str, str]) -> Saved:
        """A key that `fields` lacks is left alone; an empty value removes it."""
        with self._editing(version) as old:
            entry = _entry(old, index)
            new = old.updating(index, compose(old.snapshot, entry.kind, name, fields, entry))
            return self._save(old, new, index=index)

    def delete(self, version: str, index: int) -> Saved:
        with self._editing(version) as old:
            return self._save(old, old.deleting(_entry(old, index).index))

    def import_opml(self, version: str, data: bytes) -> Saved:
        with self._editing(version) as old:
            items, skipped = items_to_import(old.snapshot, data)
            return self._save(old, old.adding(items), added=len(items), skipped=skipped)

    def export_opml(self) -> bytes:
        return exported(self.load(), self.path.stem)

    @contextmanager
    def _editing(self, version: str) -> Iterator[ConfigVersion]:
        with locked(self.path):
            if (
                not self.path.exists()
                or version_of(data := read_config_bytes(self.path)) != version
            ):
                raise ConflictError(f"{self.path.name} was changed meanwhile")
            yield ConfigVersion(self.path, data)

    def _save(
        self,
        old: ConfigVersion,
        new: ConfigVersion,
        index: int | None = None,
        added: int = 0,
        skipped: int = 0,
    ) -> Saved:
        saved = Saved(new.snapshot, new.data, index, added, skipped)
        if new.data != old.data:
            replace_file(self.path, old.data, new.data)
        return saved


def _entry(document: ConfigVersion, index: int) -> ConfigEntry:
    if not 0 <= index < len(document.items):
        raise ConflictError(f"{document.path.name} has no entry {index}")
    return document.snapshot.entries[index]

"""What the views share."""

from collections.abc import Sequence
from pathlib import Path

from flask import Flask, abort, current_app, g

from crawlproj.admin.guard import Guard
from crawlproj.admin.pages.antenna import Antenna
from crawlproj.admin.settings import AdminSettings

_EXTENSION = "crawlproj.pages"


class Context:
    """The settings, the guard and the antennas of one application."""

    def __init__(self, settings: AdminSettings, guard: Guard) -> None:
        self.settings, self.guard = settings, guard
        self.antennas: dict[str, Antenna] = {}
        for path in settings.configs:
            antenna = Antenna(path, _name_of(path, settings.configs), settings.crawl_settings(path))
            self.antennas.setdefault(antenna.id, antenna)
        for antenna in self.antennas.values():
            antenna.others = [other for other in self.antennas.values() if other is not antenna]

    def install(self, app: Flask) -> None:
        app.extensions[_EXTENSION] = self
        app.jinja_env.globals.update(guard=self.guard, antennas=self.antennas.values())


def _name_of(path: Path, configs: Sequence[Path]) -> str:
    """WDB calls every configuration config.wdb, so their folders must tell them apart."""
    rivals = [other.parent.parts for other in configs if other != path and other.name == path.name]
    if not rivals:
        return path.name
    parts = path.parent.parts
    tails = (parts[-count:] for count in range(1, len(parts) + 1))
    own = (tail for tail in tails if all(rival[-len(tail) :] != tail for rival in rivals))
    return str(Path(*next(own, parts)))


def context() -> Context:
    found: Context = current_app.extensions[_EXTENSION]
    return found


def chosen(antenna_id: str) -> Antenna:
    """A request picks among the antennas that were given at the start, and never names a file."""
    antenna = context().antennas.get(antenna_id) or abort(404)
    g.antenna = antenna
    return antenna

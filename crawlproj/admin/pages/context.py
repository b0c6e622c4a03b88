"""What the views share."""

from flask import Flask, abort, current_app, g

from crawlproj.admin.guard import Guard
from crawlproj.admin.pages.antenna import Antenna
from crawlproj.admin.settings import AdminSettings

_EXTENSION = "crawlproj.pages"


class Context:
    def __init__(self, settings: AdminSettings, guard: Guard) -> None:
        self.settings, self.guard = settings, guard
        self.antennas: dict[str, Antenna] = {}
        names: list[str] = []
        for path in settings.configs:
            names.append(path.name)
            # WDB calls every configuration config.wdb.
            number = f" ({count})" if (count := names.count(path.name)) > 1 else ""
            antenna = Antenna(path, path.name + number, settings.crawl_settings(path))
            self.antennas.setdefault(antenna.id, antenna)

    def install(self, app: Flask) -> None:
        app.extensions[_EXTENSION] = self
        app.jinja_env.globals.update(guard=self.guard, antennas=self.antennas.values())


def context() -> Context:
    found: Context = current_app.extensions[_EXTENSION]
    return found


def chosen(antenna_id: str) -> Antenna:
    """A request picks among the antennas that were given at the start, and never names a file."""
    antenna = context().antennas.get(antenna_id) or abort(404)
    g.antenna = antenna
    return antenna

"""An antenna's settings as its runs see them: the saved ones, under those that were given."""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from scrapy.settings import Settings

from crawlproj.admin.launching import with_project
from crawlproj.antenna.notify.destinations import Destination, destinations_of, sender_of
from crawlproj.antenna.saved_settings import NAMES, SavedSettings, SettingsFile
from crawlproj.options.antenna import AntennaOptions
from crawlproj.utils.errors import RunError

# These are never shown once they are saved.
SECRETS = ("ANTENNA_WEBHOOK", "ANTENNA_NOTIFY", "MAIL_PASS")


class Setup:
    """Owns one antenna's settings file. `fixed` holds what the command or a module gave."""

    def __init__(self, config: Path, settings: Mapping[str, str]) -> None:
        self.file = SettingsFile(config)
        self._given = given = with_project(settings)
        self.fixed = {name: given[name] for name in NAMES if given.getpriority(name)}
        options = AntennaOptions.read(given)
        self._output_dir = options.output_dir.absolute()
        self._places = {
            "ANTENNA_OUTPUT_DIR": str(self._output_dir),
            "ANTENNA_STATE": str(options.state.absolute()) if options.state else "",
        }

    def record_places(self) -> None:
        """Saves where the files are, so that a plain crawl uses the same ones.

        Defaults alone are no reason to create the settings file.
        """
        if self.file.exists() or self.fixed.keys() & self._places.keys():
            # The antenna's page reports a settings file that cannot be used.
            with suppress(RunError), self.file.editing() as values:
                values.update(self._places)

    def save(self, changes: Mapping[str, str]) -> None:
        if self.file.path.resolve().is_relative_to(self._output_dir.resolve()):
            raise RunError(f"the settings would be in {self._output_dir}, which is published")
        with self.file.editing() as values:
            values.update({**changes, **self._places})

    @property
    def title(self) -> str:
        """Empty if none was set, or if the file cannot be read."""
        try:
            return str((self.file.load().values | self.fixed).get("ANTENNA_TITLE") or "")
        except RunError:
            return ""

    def options(self) -> AntennaOptions:
        values = self.file.load().values | self._places
        names = AntennaOptions.declared()
        given = {name: self._given[name] for name in names if self._given.getpriority(name)}
        return AntennaOptions.read(values | given)

    def destinations(self, changes: Mapping[str, str]) -> list[Destination]:
        """The destinations that a run would notify if the changes were saved."""
        settings = self._with(changes)
        options = AntennaOptions.read(settings)
        sender = sender_of(options, settings)
        return destinations_of(
            sender, webhook=options.webhook, mail_to=options.mail_to, notify=options.notify
        )

    def _with(self, changes: Mapping[str, str]) -> Settings:
        values = {**self.file.load().values, **changes}
        saved = SavedSettings({name: value for name, value in values.items() if value})
        settings = self._given.copy()
        settings.setdict(saved.defaults(self.fixed.get("MAIL_HOST")), "default")
        return settings

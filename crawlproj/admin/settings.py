"""What the admin page serves, and with which settings it runs each antenna."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from crawlproj.antenna.notify.mail import MailServer
from crawlproj.options import refuse_misspelt, values
from crawlproj.options.admin import AdminOptions
from crawlproj.options.antenna import AntennaOptions
from crawlproj.utils.errors import InputError

_ONE_FOR_EACH = ("output_dir", "state")


class AdminSettings:
    """The server's options and configurations, and the settings of each configuration's runs."""

    def __init__(
        self,
        configs: Sequence[Path | str],
        settings: Mapping[Any, Any],
        overrides: Mapping[str, Any],
        mail_server: MailServer,
    ) -> None:
        """`overrides` are those of the settings that a crawl would not find by itself."""
        refuse_misspelt(settings, (AdminOptions, AntennaOptions))
        self.options = AdminOptions.read(settings)
        paths = (values.path(each).absolute() for each in configs or self.options.configs)
        self.configs = tuple({path.resolve(): path for path in paths}.values())
        if not self.configs:
            raise InputError("name a configuration: admin config.wdb (it need not exist yet)")
        self.mail_to = self.options.mail_to
        self.mail_server = mail_server
        self.zone = AntennaOptions.read(settings).timezone
        self._names = dict(zip(self.configs, _short_names(self.configs), strict=True))
        self._for_crawls = {
            name: _as_argument(value)
            for name, value in overrides.items()
            if not name.startswith("ADMIN_")
        }
        self._for_antennas = {
            name: _as_argument(settings[name])
            for name in AntennaOptions.declared()
            if settings.get(name) not in (None, "") and name != "ANTENNA_CONFIG"
        }
        if len(self.configs) > 1:
            self._for_antennas.setdefault("ANTENNA_OUTPUT_DIR", "antenna/%(name)s")
            self._refuse_sharing()

    def crawl_settings(self, config: Path) -> dict[str, str]:
        name, folder = self._names[config], str(config.parent)
        return self._for_crawls | {
            setting: value.replace("%(name)s", name).replace("%(folder)s", folder)
            for setting, value in self._for_antennas.items()
        }

    def _refuse_sharing(self) -> None:
        for option in _ONE_FOR_EACH:
            given = [self.crawl_settings(x).get(f"ANTENNA_{option.upper()}") for x in self.configs]
            if given[0] and len({Path(each or "").resolve() for each in given}) < len(given):
                raise InputError(
                    f"{AntennaOptions.label(option)}: each antenna needs its own; "
                    "put %(name)s or %(folder)s in it"
                )


def _short_names(configs: Sequence[Path]) -> list[str]:
    """WDB calls every configuration config.wdb, so a folder may have to tell them apart."""
    for parts in range(max(len(config.parts) for config in configs)):
        names = ["-".join(config.with_suffix("").parts[1:][-parts - 1 :]) for config in configs]
        if len(set(names)) == len(names):
            return names
    return [f"{config.stem}-{number}" for number, config in enumerate(configs, 1)]


def _as_argument(value: Any) -> str:
    if isinstance(value, Mapping):
        return json.dumps(dict(value))
    return ",".join(map(str, value)) if isinstance(value, list | tuple) else str(value)

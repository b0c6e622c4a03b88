from scrapy.settings import BaseSettings
from scrapy.settings.default_settings import DOWNLOAD_HANDLERS_BASE

from crawlproj.extensions.components import add_project_components


def allow_local_files(settings: BaseSettings | None) -> None:
    """For the commands that fetch only what the user types. No page can lead them to a file."""
    assert settings is not None
    add_project_components(settings)
    for scheme, handler in DOWNLOAD_HANDLERS_BASE.items():
        if settings["DOWNLOAD_HANDLERS_BASE"][scheme] is None:
            settings["DOWNLOAD_HANDLERS_BASE"][scheme] = handler

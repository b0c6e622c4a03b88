"""Takes pages out of the published files between runs, and during one."""

from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from crawlproj.antenna.config.sources import config_now
from crawlproj.antenna.publish import files
from crawlproj.antenna.publish.item_store import stored_checks
from crawlproj.antenna.publish.page import check_folder
from crawlproj.antenna.remotes.inheritance import find_own_remote
from crawlproj.antenna.store import AntennaStore, default_state_path
from crawlproj.options.antenna import AntennaOptions
from crawlproj.run.owners import reserve
from crawlproj.utils import times
from crawlproj.utils.errors import RunError
from crawlproj.utils.files import publish, unwritable
from crawlproj.web.urls import without_credentials

_LOCK_TIMEOUT = 60
_OWNER_ONLY = 0o600


@contextmanager
def publishing(config: Path, state: Path | None) -> Iterator[None]:
    """Held from reading the configuration to the last rename, so the last writer knows most.

    It is not the state's lock, which a run holds from start to end.
    """
    path = Path(f"{(state or default_state_path(config)).resolve()}.publish.lock")
    with ExitStack() as stack:
        try:
            stack.enter_context(FileLock(path, timeout=_LOCK_TIMEOUT, mode=_OWNER_ONLY))
        except Timeout:
            raise RunError("another process is still writing the published files") from None
        except OSError as error:
            raise unwritable(path, error) from error
        yield


def republish(path: Path, options: AntennaOptions, agent: str) -> bool:
    """Rewrites the files that exist, from a state that it only reads. False if there are none."""
    folder, state = options.output_dir, options.state or default_state_path(path)
    if not state.exists() or not state.stat().st_size:
        return False
    with publishing(path, state), ExitStack() as stack:
        names = [x for x in (*files.PAGE_NAMES, *files.EXCHANGE_NAMES) if (folder / x).exists()]
        if not names:
            return False
        store = stack.enter_context(closing(AntennaStore(state, read_only=True)))
        if store.is_new:
            return False
        check_folder(folder)
        with suppress(RunError):  # with a state of its own, an antenna needs no home folder
            stack.enter_context(reserve([folder], f"antenna {path.resolve()}", path))
        config = config_now(path)
        own = find_own_remote(config, path, folder / "hina.di", options.url)
        url = without_credentials(options.url or (own.url if own else ""))
        every = stored_checks(store, config, own)
        # The page says when it was checked, and that is not now.
        checked = max((each.at for each in every if not each.is_pending), default=times.now())
        checks = [check for check in every if not check.target.private]
        contents = files.page_files(checks, options, url, files.classic_frame(options), checked)
        contents |= files.exchange_files(checks, options, url, agent, times.now())
        publish({folder / name: contents[name] for name in names})
    return True

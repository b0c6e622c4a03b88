"""Walks from the root to a file, gathering access files on the way."""

import errno
import os
import stat
from collections.abc import Callable
from pathlib import Path

from crawlproj.docroot.config import FolderConfig
from crawlproj.docroot.judgement import StatusError, UnknowableError
from crawlproj.docroot.octets import readable, to_file_name
from crawlproj.docroot.request import FileType, Request

_MAX_ACCESS_FILE_BYTES = 4 * 2**20


class Folders:
    """Paths are relative to the root, and a folder's ends in a slash unless it is the root."""

    def __init__(
        self,
        root: str,
        server_config: FolderConfig,
        access_file_name: str | None,
        read: Callable[[bytes, str, str], FolderConfig],
    ) -> None:
        self._root = to_file_name(root)
        self._server_config = server_config
        self._access_file_name = access_file_name
        self._read = read
        self._configs: dict[str, FolderConfig | tuple[int | None, str]] = {}
        self._names: dict[str, frozenset[str] | None] = {}

    def locate(self, request: Request, path: str) -> FolderConfig:
        """Set the request's path, path_info and kind; return its folder's configuration."""
        request.path, request.path_info = path, ""
        folder = path[: path.rfind("/") + 1]
        if folder not in self._configs:
            folder = ""
        config = self._config(folder, self._server_config)
        while name := path[len(folder) :].partition("/")[0]:
            kind = self._kind(folder, name, config)
            if kind is not FileType.FOLDER:
                request.path, request.path_info = folder + name, path[len(folder + name) :]
                request.kind = kind
                return config
            folder += name + "/"
            config = self._config(folder, config)
        request.kind = FileType.FOLDER
        return config

    def names(self, folder: str) -> frozenset[str] | None:
        """None for a folder that can be entered but not listed."""
        if folder not in self._names:
            try:
                self._names[folder] = frozenset(os.listdir(self._root + to_file_name(folder)))  # noqa: PTH208
            except OSError:
                self._names[folder] = None
        return self._names[folder]

    def _kind(self, folder: str, name: str, config: FolderConfig) -> FileType:
        filename = self._root + to_file_name(folder + name)
        try:
            info = os.lstat(filename)
        except (FileNotFoundError, NotADirectoryError, ValueError):
            return FileType.MISSING
        except OSError as error:
            if error.errno == errno.EILSEQ:
                return FileType.MISSING
            raise StatusError(403, f"{readable(folder + name)}: {error.strerror}") from None
        if not self._is_spelled_so(folder, to_file_name(name)):
            return FileType.MISSING
        if stat.S_ISLNK(info.st_mode):
            info = _follow(Path(filename), info, config, readable(folder + name))
        if stat.S_ISREG(info.st_mode):
            return FileType.FILE
        if stat.S_ISDIR(info.st_mode):
            return FileType.FOLDER
        raise StatusError(403, f"{readable(folder + name)} is neither a file nor a folder")

    def _is_spelled_so(self, folder: str, name: str) -> bool:
        # macOS and Windows also find a file under another case or Unicode form.
        names = self.names(folder)
        if names is None or name in names:
            return True
        del self._names[folder]
        return name in (self.names(folder) or ())

    def _config(self, folder: str, parent: FolderConfig) -> FolderConfig:
        if folder not in self._configs:
            try:
                own = self._own_config(folder)
                self._configs[folder] = parent.extended_by(own) if own else parent
            except StatusError as failure:
                self._configs[folder] = (failure.status, failure.reason)
        config = self._configs[folder]
        if isinstance(config, tuple):
            raise StatusError(*config)
        return config

    def _own_config(self, folder: str) -> FolderConfig | None:
        name = self._access_file_name
        if name is None or (content := self.content(folder + name)) is None:
            return None
        return self._read(content, folder, name)

    def content(self, path: str) -> bytes | None:
        """The bytes of an access file; None if there is no such file."""
        shown = readable(path)
        file = Path(self._root + to_file_name(path))
        try:
            if not stat.S_ISREG(file.stat().st_mode):
                if file.resolve() == Path(os.devnull):
                    return None
                raise StatusError(403, f"{shown} is not a regular file")
            with file.open("rb") as stream:
                content = stream.read(_MAX_ACCESS_FILE_BYTES + 1)
        except (FileNotFoundError, NotADirectoryError):
            return None
        except OSError as error:
            raise StatusError(403, f"{shown} cannot be read: {error.strerror}") from None
        if len(content) > _MAX_ACCESS_FILE_BYTES:
            raise UnknowableError(f"{shown} is larger than {_MAX_ACCESS_FILE_BYTES >> 20} MiB")
        return content


def _follow(link: Path, info: os.stat_result, config: FolderConfig, shown: str) -> os.stat_result:
    try:
        target = link.stat()
    except OSError as error:
        dangling = not isinstance(error, PermissionError)
        problem = "leads nowhere" if dangling else "cannot be followed"
        raise StatusError(403, f"the symbolic link {shown} {problem}", dangling=dangling) from None
    options = config.options
    if "symlinksifownermatch" in options:
        if target.st_uid != info.st_uid:
            raise StatusError(403, f"{options.line} (the link {shown} has another owner)")
    elif "followsymlinks" not in options:
        raise StatusError(403, f"{options.line} ({shown} is a symbolic link)")
    return target

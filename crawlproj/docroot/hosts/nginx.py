"""nginx with a `root` and nothing else."""

from crawlproj.docroot.hosts.host import Host, served
from crawlproj.docroot.judgement import Judgement


class Nginx(Host):
    def _look_up(self, path: str, query: str) -> Judgement:
        if file := self._files.file(path):
            return served(file)
        if (folder := self._files.folder(path)) is None:
            return self._missing(path)
        if folder != path:
            return self._respell(path, folder, query)
        for name in self._directory_index:
            if file := self._files.file(name[1:] if name.startswith("/") else folder + name):
                return served(file)
        if self._listings:
            return Judgement(200, "a folder listing", path, listing=True)
        return Judgement(403, "the folder has no index file", path, no_index=True)

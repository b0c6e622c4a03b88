"""Small sites for the sitemap's tests, on disk and served."""

import gzip
import mimetypes
from urllib.parse import unquote
from xml.etree import ElementTree

from tests.support.server import Answer, redirect

NAMESPACE = "{http://www.sitemaps.org/schemas/sitemap/0.9}"
SITE = "https://www.site.test"


def parsed(path):
    content = path.read_bytes()
    return ElementTree.fromstring(gzip.decompress(content) if path.suffix == ".gz" else content)


def listed(path):
    return [loc.text for loc in parsed(path).iter(f"{NAMESPACE}loc")]


def listed_paths(crawl, origin=SITE):
    return [url.removeprefix(origin) for url in listed(crawl.folder / "sitemap.xml")]


def static(root):
    """Routes that serve a folder."""

    def answer(seen):
        path = seen.path.partition("?")[0]
        file = root / unquote(path).lstrip("/")
        if file.is_dir() and not path.endswith("/"):
            return redirect(f"{path}/")
        file = file / "index.html" if file.is_dir() else file
        if not file.is_file():
            return Answer(status=404)
        return Answer(file.read_bytes(), type=mimetypes.guess_type(file)[0])

    return {"*": answer, "/robots.txt": answer}

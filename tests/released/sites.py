"""The site that the files in states/ were made from, and the runs that made them.

`python -m tests.released.sites FOLDER` makes them with the crawlproj that is on Python's path.
The site is reached through a proxy, so that the stored URLs hold no port.
"""

import subprocess
import sys
import tempfile
from pathlib import Path

from tests.support.command import COMMAND, Crawler
from tests.support.server import Answer, Server, page
from tests.support.webhook import Webhook

SITE = "http://site.test"
PASSWORD = "released password"
CONFIG = f"""PAGE: news
URI: {SITE}/news.html
METHOD: GET

PAGE: diary
URI: {SITE}/diary.html
TITLE: 日記
METHOD: GET

PAGE: feed
URI: {SITE}/feed.xml
METHOD: GET
"""
_FEED = """<rss version="2.0"><channel><title>Kites</title><link>http://site.test/</link>
<item><title>Spring &amp; wind</title><link>http://site.test/spring</link><guid>k1</guid></item>
<item><title>凧あげ</title><link>http://site.test/tako</link></item></channel></rss>"""


def pages(news):
    diary = page(
        "日記", "/", text="今日は晴れ。<ul><li>散歩<li>読書</ul><table><td>朝<td>七時</table>"
    )
    return {
        "/": page("Home", "news.html", "diary.html", "about.html"),
        "/news.html": page("News", "/", text=news),
        "/diary.html": Answer(diary.encode("shift_jis")),
        "/about.html": Answer(page("About", "deep.html"), headers={"ETag": '"about"'}),
        "/deep.html": Answer(page("Deep"), headers={"ETag": '"deep"'}),
        "/feed.xml": Answer(_FEED, type="application/rss+xml"),
    }


def publish(proxy, news):
    dated = {"Last-Modified": "Tue, 02 Jan 2024 03:04:05 GMT"}
    proxy.routes = {f"{SITE}/robots.txt": Answer(status=404)}
    for path, route in pages(news).items():
        answer = proxy.routes[SITE + path] = Answer(route) if isinstance(route, str) else route
        answer.headers |= dated if path == "/deep.html" else {}


def connect(crawl, proxy):
    crawl.environment |= {"http_proxy": proxy.origin, "no_proxy": "127.0.0.1"}
    (crawl.folder / "config.wdb").write_text(CONFIG, "utf-8")


def make_states(folder):
    crawl, proxy = Crawler(Path(tempfile.mkdtemp())), Server({})
    connect(crawl, proxy)
    with Webhook() as webhook:
        webhook.status = 503  # so that a notice waits in the state
        for news in ("The shop opens in April.", "The shop opens in May."):
            publish(proxy, news)
            crawl("antenna", config="config.wdb", state=folder / "antenna.db", webhook=webhook.url)
    crawl("site", url=f"{SITE}/", state=folder / "site.db")
    crawl("sitemap", url=f"{SITE}/", state=folder / "sitemap.db", lastmod="content")
    command = [COMMAND, "admin", "--set-password"]
    subprocess.run(command, input=PASSWORD.encode(), env=crawl.environment, check=True)
    (folder / "admin.json").write_bytes((crawl.folder / "state/crawlproj/admin.json").read_bytes())
    for lock in folder.glob("*.lock"):
        lock.unlink()


if __name__ == "__main__":
    make_states(Path(sys.argv[1]).resolve())

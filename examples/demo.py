"""Serves examples/site on loopback and runs the three spiders on it."""

import os
import shlex
import subprocess
import sys
import threading
from functools import partial
from http import HTTPStatus
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from crawlproj.docroot import DocumentRoot

EXAMPLES = Path(__file__).parent
SITE = EXAMPLES / "site"
RESULTS = {
    "pages.jsonl": "each page's main text",
    "antenna/index.html": "when the watched pages changed (open it in a browser)",
    "antenna/hina.di": "the same, for other antennas",
    "sitemap.xml": "the public pages, without the draft and the staff folder",
    "report.html": "what is broken or exposed",
    "resources.csv": "every URL with its verdict",
}


class Handler(SimpleHTTPRequestHandler):
    """Refuses what the site's .htaccess files refuse."""

    def send_head(self):
        if DocumentRoot(SITE).judge(self.path).status == HTTPStatus.FORBIDDEN:
            self.send_error(HTTPStatus.FORBIDDEN)
            return None
        return super().send_head()

    def log_message(self, *args: object) -> None:
        pass


def crawl(output: Path, spider: str, *arguments: str) -> None:
    print(f"\n$ crawlproj crawl {spider} {shlex.join(arguments)}", flush=True)
    command = [sys.executable, "-m", "crawlproj", "crawl", spider, *arguments]
    # The server is ours: it needs no pauses and no proxy. The state stays with the results.
    own = {"no_proxy": "127.0.0.1", "XDG_STATE_HOME": str(output.resolve() / "state")}
    subprocess.run(
        [*command, "-s", "DOWNLOAD_DELAY=0"], cwd=output, env=os.environ | own, check=True
    )


def main(output: Path) -> None:
    output.mkdir(parents=True, exist_ok=True)
    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=SITE))
    threading.Thread(target=server.serve_forever, daemon=True).start()
    url = f"http://127.0.0.1:{server.server_port}/"
    root = os.path.relpath(SITE, output)
    config = (EXAMPLES / "config.wdb").read_text("utf-8").replace("http://127.0.0.1:8000/", url)
    (output / "config.wdb").write_text(config.partition("\n\n")[2], "utf-8")
    print(f"Serving {os.path.relpath(SITE)} at {url}, and working in {output}/.")

    crawl(output, "site", "-a", f"url={url}", "-O", "pages.jsonl")
    crawl(output, "antenna", "-a", "config=config.wdb")
    options = ["-a", f"root={root}", "-a", f"url={url}", "-a", "report=report.html"]
    crawl(output, "sitemap", *options, "-O", "resources.csv")

    print("\nThe results:")
    for name, contents in RESULTS.items():
        print(f"  {output / name!s:32}{contents}")


if __name__ == "__main__":
    main(Path(sys.argv[1] if len(sys.argv) > 1 else "demo-output"))

import json
import subprocess
import sys
from pathlib import Path
from urllib.parse import urlencode
from urllib.request import ProxyHandler, build_opener

import pytest

from tests.support.command import free_port, wait_until
from tests.support.server import Answer, page

BIN = Path(sys.executable).parent


class Scrapyd:
    def __init__(self, crawl):
        self.folder, self.url = crawl.folder, f"http://127.0.0.1:{(port := free_port())}/"
        (crawl.folder / "scrapyd.conf").write_text(
            f"[scrapyd]\nbind_address=127.0.0.1\nhttp_port={port}\npoll_interval=0.1\nmax_proc=4\n"
            "[services]\nschedule.json = crawlproj.deploy.scrapyd.Schedule\n"
        )
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        self.process = crawl.popen([BIN / "scrapyd", "--pidfile="], **quiet)
        wait_until(self._answers)

    def call(self, name, **fields):
        body = urlencode({"project": "crawlproj", **fields}, doseq=True).encode()
        with build_opener(ProxyHandler({})).open(f"{self.url}{name}.json", body) as response:
            answer = json.load(response)
        assert answer["status"] == "ok", answer
        return answer

    def schedule(self, spider, *settings, **arguments):
        settings = ["DOWNLOAD_DELAY=0", "CRAWLPROJ_OUTCOME_FILE=outcomes/%(job)s.json", *settings]
        return self.call("schedule", spider=spider, setting=settings, **arguments)["jobid"]

    def outcome(self, job):
        file = self.folder / f"outcomes/{job}.json"
        wait_until(lambda: file.exists() and json.loads(file.read_bytes())["status"] != "running")
        return json.loads(file.read_bytes())

    def _answers(self):
        try:
            build_opener(ProxyHandler({})).open(f"{self.url}daemonstatus.json").close()
        except OSError:
            return False
        return True


@pytest.fixture
def scrapyd(crawl, checkout):
    crawl.environment.pop("SCRAPY_SETTINGS_MODULE", None)
    daemon = Scrapyd(crawl)
    try:
        config = checkout / "scrapy.cfg"
        config.write_text(config.read_text().replace("http://localhost:6800/", daemon.url))
        subprocess.run([BIN / "scrapyd-deploy"], cwd=checkout, env=crawl.environment, check=True)
        yield daemon
    finally:
        daemon.process.terminate()
        daemon.process.wait()


def test_the_three_spiders_run_from_the_egg(scrapyd, site, serve):
    folder = scrapyd.folder
    (folder / "urls.txt").write_text(site.url("/a.html"))
    feeds = json.dumps({"pages.jsonl": {"format": "jsonl"}})
    jobs = [
        scrapyd.schedule("site", f"FEEDS={feeds}", url=site.url(), depth=0, use_sitemaps="False"),
        scrapyd.schedule("antenna", config="urls.txt"),
        scrapyd.schedule("sitemap", url=site.url(), report="report.html", fail_on="missing"),
    ]
    outcomes = [scrapyd.outcome(job) for job in jobs]
    assert [(each["exit_status"], each["items"]) for each in outcomes] == [(0, 1), (0, 1), (3, 3)]
    assert "page called ホーム" in json.loads((folder / "pages.jsonl").read_bytes())["text"]
    assert site.url("/a.html") in (folder / "antenna/index.html").read_text("utf-8")
    assert "gone.html" in (folder / "report.html").read_text("utf-8")
    assert all(seen.headers["user-agent"].startswith("crawlproj/99.0") for seen in site.seen)
    assert "sitemap finished" in (folder / f"logs/crawlproj/sitemap/{jobs[2]}.log").read_text()

    other = serve({"/": page("other")})
    job = scrapyd.schedule("site", url=[site.url(), other.url()], depth=0, use_sitemaps="False")
    assert scrapyd.outcome(job)["items"] == 2
    with pytest.raises(AssertionError, match="'url' is given more than once"):
        scrapyd.schedule("sitemap", url=[site.url(), other.url()])

    slow = serve({"*": lambda seen: Answer(page(seen.path, f"{len(slow.seen)}"), delay=0.2)})
    (folder / "other.txt").write_text(slow.url())
    refused = [
        scrapyd.schedule("sitemap", url=slow.url()),
        scrapyd.schedule("antenna", config="other.txt"),
    ]
    assert all("belongs to the job for" in scrapyd.outcome(job)["message"] for job in refused)
    cancelled = scrapyd.schedule("sitemap", url=slow.url(), output="slow.xml")
    wait_until(lambda: slow.paths)
    scrapyd.call("cancel", job=cancelled)
    assert "cut short by a signal" in scrapyd.outcome(cancelled)["message"]
    assert not (folder / "slow.xml").exists()
    assert site.url() in (folder / "sitemap.xml").read_text()

"""Feeds on FTP, S3 and GCS, and feeds that Scrapy would disable."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from pyftpdlib.authorizers import DummyAuthorizer
from pyftpdlib.handlers import FTPHandler
from pyftpdlib.ioloop import IOLoop
from pyftpdlib.servers import FTPServer

from tests.support.command import write_files
from tests.support.server import Answer, page

GOOD = '{"old": 1}\n'
EXPORTER = "scrapy.extensions.feedexport.FeedExporter"
# Stands in for Google's library, and stores in the folder that has the bucket's name.
GCS = """
from pathlib import Path

class Client:
    def __init__(self, project, path=Path()):
        self.path = path

    def bucket(self, name):
        return Client(None, self.path / name)

    blob = bucket

    def upload_from_file(self, file, predefined_acl):
        self.path.write_bytes(file.read())
"""
MINE = """
from scrapy.exporters import JsonLinesItemExporter
from scrapy.extensions.feedexport import StdoutFeedStorage

class Refusing(StdoutFeedStorage):
    def store(self, file):
        raise OSError("no room")

class Endless(JsonLinesItemExporter):
    def finish_exporting(self):
        raise OSError("no ending")
"""


@pytest.fixture
def site(serve):
    return serve({"/": page("home", "a"), "/a": page("a"), "/down/": Answer(status=500)})


@pytest.fixture
def remote(crawl):
    crawl.environment = {
        **{name: each for name, each in crawl.environment.items() if not name.startswith("AWS_")},
        "AWS_EC2_METADATA_DISABLED": "true",
        "PYTHONPATH": f"{crawl.folder}:{crawl.environment.get('PYTHONPATH', '')}",
    }
    return write_files(crawl.folder / "remote", {"pages.jsonl": GOOD})


@pytest.fixture
def ftp(remote):
    class Handler(FTPHandler):
        authorizer = DummyAuthorizer()

        def ftp_STOR(self, file, mode="w"):  # noqa: N802
            if self.username != "full":
                return super().ftp_STOR(file, mode)
            with open(file, "w") as half:  # noqa: PTH123
                half.write("{")
            return self.respond("552 Quota exceeded.")

    for user, rights in {
        "all": "elradfmw",
        "full": "elradfmw",
        "store": "elw",
        "read": "el",
    }.items():
        Handler.authorizer.add_user(user, "secret", str(remote), perm=rights)
    server, done = FTPServer(("127.0.0.1", 0), Handler, ioloop=IOLoop()), threading.Event()

    def serve():
        while not done.is_set():
            server.ioloop.loop(0.01, blocking=False)
        server.close_all()

    (thread := threading.Thread(target=serve)).start()
    yield lambda user="all": f"ftp://{user}:secret@127.0.0.1:{server.address[1]}"
    done.set()
    thread.join()


@pytest.fixture
def s3(remote):
    """The settings for a store whose only bucket is `remote`."""

    class Handler(BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"

        def do_PUT(self):
            body = self.rfile.read(int(self.headers["Content-Length"]))
            if allowed := self.path.startswith("/remote/"):
                (remote / self.path.removeprefix("/remote/")).write_bytes(body)
            self.send_response(200 if allowed else 403)
            self.send_header("Content-Length", "0")
            self.end_headers()

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield {
            "AWS_ENDPOINT_URL": f"http://127.0.0.1:{server.server_port}",
            "AWS_ACCESS_KEY_ID": "dummy",
            "AWS_SECRET_ACCESS_KEY": "dummy",
            "AWS_REGION_NAME": "us-east-1",
        }
        server.shutdown()


def lines_in(folder):
    return {path.name: len(path.read_text().splitlines()) for path in folder.iterdir()}


def test_only_a_sound_run_replaces_a_remote_feed(crawl, site, remote, ftp, s3):
    write_files(crawl.folder, {"google/cloud/storage.py": GCS, "google/__init__.py": ""})
    feeds = {
        "ftp": f"{ftp()}/ftp.jsonl",
        "s3": "s3://remote/s3.jsonl",
        "gs": "gs://remote/gs.jsonl",
    }
    (remote / "pages.jsonl").unlink()
    write_files(remote, {f"{name}.jsonl": GOOD for name in feeds})
    flags = [word for uri in feeds.values() for word in ("-O", uri)]
    options = {"RETRY_TIMES": 0, "engine": "none", **s3}
    before = lines_in(remote)

    run = crawl("site", *flags, url=site.url("/down/"), expect=1, **options)
    assert "Wrote" not in run.stderr
    assert lines_in(remote) == before

    run = crawl("site", *flags, url=f"{site.url()} {site.url('/down/')}", expect=1, **options)
    assert "Wrote s3://remote/s3.jsonl.partial (2 items)." in run.stderr
    assert "secret" not in run.stderr
    assert lines_in(remote) == before | {f"{name}.partial": 2 for name in before}

    crawl("site", *flags, url=site.url(), **options)
    assert [lines_in(remote)[name] for name in before] == [2, 2, 2]
    assert not (remote / "ftp.jsonl.partial").exists()


def test_a_batch_waits_for_the_end_only_if_it_may_replace_one(crawl, site, remote, ftp):
    write_files(remote, {"1.jsonl": GOOD})
    flags = "-O", f"{ftp()}/%(batch_id)d.jsonl", "-O", f"{ftp()}/new/%(batch_time)s.jsonl"
    options = {"FEED_EXPORT_BATCH_ITEM_COUNT": 1, "RETRY_TIMES": 0, "engine": "none"}
    (remote / "new").mkdir()
    crawl("site", *flags, url=f"{site.url()} {site.url('/down/')}", expect=1, **options)
    assert (remote / "1.jsonl").read_text() == GOOD
    assert len(list(remote.glob("new/*.jsonl"))) == 2
    crawl("site", *flags, url=site.url(), **options)
    assert json.loads((remote / "1.jsonl").read_text())["url"] == site.url()


def test_an_ftp_account_that_cannot_rename_still_gets_its_feed(crawl, site, remote, ftp):
    crawl("site", "-O", f"{ftp('store')}/pages.jsonl", url=site.url(), engine="none")
    assert lines_in(remote)["pages.jsonl"] == 2


def test_a_small_o_appends_on_ftp(crawl, site, remote, ftp):
    crawl("site", "-o", f"{ftp()}/pages.jsonl", url=site.url(), engine="none")
    assert lines_in(remote)["pages.jsonl"] == 3


def test_a_refused_upload_fails_the_run_and_keeps_the_changes(crawl, site, remote, ftp, s3):
    uris = f"{ftp('read')}/pages.jsonl", f"{ftp('full')}/pages.jsonl", "s3://closed/pages.jsonl"
    options = {"url": site.url(), "state": "site.db", "emit": "changed", "engine": "none"}
    run = crawl("site", *(word for uri in uris for word in ("-O", uri)), expect=1, **options, **s3)
    assert run.stderr.startswith("site failed: cannot upload")
    assert "Wrote" not in run.stderr
    assert (remote / "pages.jsonl").read_text() == GOOD
    assert len(crawl("site", **options).items) == 2


@pytest.mark.parametrize(
    "settings",
    [
        {"FEED_STORAGES": '{"stdout": "mine.Refusing"}'},
        {"FEED_EXPORTERS": '{"jsonl": "mine.Endless"}'},
    ],
)
def test_a_failure_of_the_users_own_feed_class_fails_the_run(crawl, site, remote, settings):
    write_files(crawl.folder, {"mine.py": MINE})
    process = crawl.start("site", "-o", "-:jsonl", url=site.url(), engine="none", **settings)
    _, stderr = process.communicate(timeout=120)
    assert process.returncode == 1
    assert "site failed" in stderr
    assert "Wrote" not in stderr


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"FEEDS": '{"s3://remote/a.jsonl": {"format": "jsonl"}}'}, "missing boto3"),
        ({"FEED_URI": "s3://remote/a.jsonl"}, "missing boto3"),
        ({"FEED_URI": "gs://remote/a.jsonl"}, "missing google-cloud-storage"),
        ({"FEED_URI": "a.jsonl", "FEED_FORMAT": "jsonn"}, "unknown format"),
        ({"FEED_URI": "ftp:///a.jsonl"}, "without a hostname"),
        ({"EXTENSIONS": json.dumps({EXPORTER: None})}, "switches off FeedExporter"),
        ({"FEED_STORAGES": '{"file": null}'}, "unknown scheme"),
        ({"FEEDS": '{"a.gz": {"format": "jsonl", "postprocessing": ["no.Such"]}}'}, "no.Such"),
    ],
)
def test_a_feed_that_would_be_disabled_refuses_the_run(crawl, site, remote, settings, words):
    write_files(crawl.folder, dict.fromkeys(("boto3.py", "google.py"), "raise ImportError"))
    run = crawl("site", url=site.url(), state="site.db", expect=2, **settings)
    (line,) = run.stderr.splitlines()
    assert words in line
    assert site.seen == []
    assert not list(crawl.folder.glob("site.db*"))

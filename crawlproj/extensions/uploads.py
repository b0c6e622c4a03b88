"""Feeds on FTP, S3 and GCS: only the whole feed of a sound run replaces the one that is there."""

import ftplib
import posixpath
import ssl
from contextlib import closing, suppress
from importlib import import_module
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import IO, Any, Self

from scrapy import Spider, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.extensions.feedexport import FTPFeedStorage, GCSFeedStorage, S3FeedStorage
from scrapy.utils.asyncio import run_in_thread
from scrapy.utils.defer import deferred_from_coro
from scrapy.utils.ftp import ftp_makedirs_cwd
from twisted.internet.defer import Deferred

from crawlproj.extensions.outcome import outcome_of
from crawlproj.feeds.checks import name_recurs
from crawlproj.utils.errors import RunError

_PARTIAL = ".partial"
_FTP_TIMEOUT = 60


class _Upload:
    """Goes before one of Scrapy's storages. A failed run's items get a name of their own."""

    crawler: Crawler
    uri: str
    overwrite = True
    incomplete = False
    # What is added to the feed's name.
    suffix = ""

    @classmethod
    def from_crawler(
        cls, crawler: Crawler, uri: str, *, feed_options: dict[str, Any] | None = None
    ) -> Self:
        storage: Self = super().from_crawler(crawler, uri, feed_options=feed_options)  # type: ignore[misc]
        storage.crawler, storage.uri = crawler, uri
        if (folder := crawler.settings["FEED_TEMPDIR"]) and not Path(folder).is_dir():
            raise NotConfigured(f"FEED_TEMPDIR {folder} is not a folder")
        return storage

    def open(self, spider: Spider) -> IO[bytes]:
        self._has_items = outcome_of(self.crawler).close_reason is None
        folder = self.crawler.settings["FEED_TEMPDIR"]
        return NamedTemporaryFile(prefix="feed-", dir=folder, delete=False)

    def store(self, file: IO[bytes]) -> Deferred[None]:
        return deferred_from_coro(self._store(file))

    def _send(self, file: IO[bytes]) -> None:
        raise NotImplementedError

    async def _store(self, file: IO[bytes]) -> None:
        outcome = outcome_of(self.crawler)
        try:
            file.close()  # thousands of batches may wait
            replaces = self.overwrite and name_recurs(self.uri, self.crawler.settings)
            if replaces and outcome.close_reason is None:
                await self.crawler.signals.wait_for(signals.spider_closed)
            if outcome.close_reason and not outcome.sound:
                self.incomplete = not self._has_items
                self.suffix = _PARTIAL if replaces else ""
                if self.incomplete or replaces:
                    outcome.advice.append(f"Left {self.uri} as it was.")
            if not self.incomplete:
                with Path(file.name).open("rb") as whole:
                    await run_in_thread(self._send, whole)
        except Exception as error:  # each service's library has its own
            raise RunError(f"cannot upload {self.uri}: {str(error) or repr(error)}") from error
        finally:
            Path(file.name).unlink(missing_ok=True)


class CheckedS3Storage(_Upload, S3FeedStorage):
    def _send(self, file: IO[bytes]) -> None:
        extra = {"ExtraArgs": {"ACL": self.acl}} if self.acl else {}
        self.s3_client.upload_fileobj(file, self.bucketname, self.keyname + self.suffix, **extra)


class CheckedGcsStorage(_Upload, GCSFeedStorage):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        try:  # Scrapy would find out only after the crawl
            self._library = import_module("google.cloud.storage")
        except ImportError:
            raise NotConfigured("missing google-cloud-storage library") from None

    def _send(self, file: IO[bytes]) -> None:
        bucket = self._library.Client(project=self.project_id).bucket(self.bucket_name)
        bucket.blob(self.blob_name + self.suffix).upload_from_file(file, predefined_acl=self.acl)


class CheckedFtpStorage(_Upload, FTPFeedStorage):
    def _send(self, file: IO[bytes]) -> None:
        ftp = ftplib.FTP_TLS(context=ssl.create_default_context()) if self.tls else ftplib.FTP()
        with closing(ftp):
            ftp.connect(self.host, self.port, _FTP_TIMEOUT)
            ftp.login(self.username, self.password)
            if isinstance(ftp, ftplib.FTP_TLS):
                ftp.prot_p()
            ftp.set_pasv(not self.use_active_mode)
            folder, name = posixpath.split(self.path)
            ftp_makedirs_cwd(ftp, folder)
            if not self.overwrite:
                ftp.storbinary(f"APPE {name}", file)
                return
            # Unlike an object store, an FTP server keeps the half of a transfer that breaks off.
            ftp.storbinary(f"STOR {name}{_PARTIAL}", file)
            if not self.suffix:
                _put_in_place(ftp, name, file)


def _put_in_place(ftp: ftplib.FTP, name: str, file: IO[bytes]) -> None:
    try:
        ftp.rename(name + _PARTIAL, name)
    except ftplib.error_perm:  # the account may not rename, or not onto a file
        file.seek(0)
        ftp.storbinary(f"STOR {name}", file)
        with suppress(ftplib.error_perm):
            ftp.delete(name + _PARTIAL)

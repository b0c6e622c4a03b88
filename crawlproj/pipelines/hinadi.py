import gzip

from scrapy.crawler import Crawler

from crawlproj.antenna.formats.entries import entry_of
from crawlproj.antenna.formats.hinadi import write_hinadi
from crawlproj.antenna.formats.hinatxt import write_hinatxt
from crawlproj.antenna.formats.lirs import write_lirs
from crawlproj.pipelines.antenna_base import AntennaPipeline
from crawlproj.utils import times
from crawlproj.utils.files import publish

_NAMES = ("hina.di", "hina.di.gz", "hina.txt", "antenna.lirs.gz")


class HinaDiPipeline(AntennaPipeline):
    """Writes the files that other antennas read."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self.paths = [self.claim(self.options.output_dir / name) for name in _NAMES]

    def publish(self) -> None:
        agent, zone = self.crawler.settings["USER_AGENT"], self.options.timezone
        checks = [check for check in self.checks if not check.target.problem]
        entries = [entry_of(check, agent, self.own_url) for check in checks]
        hinadi = write_hinadi(
            entries, agent=agent, now=times.now(), encoding=self.options.hina_encoding.upper()
        )
        contents = (
            hinadi,
            gzip.compress(hinadi, 6, mtime=0),
            write_hinatxt(checks, zone),
            write_lirs(checks, self.own_url, zone),
        )
        publish(dict(zip(self.paths, contents, strict=True)))
        self.outcome.wrote(self.paths[0], f"and {', '.join(_NAMES[1:])}")

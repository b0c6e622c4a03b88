from collections.abc import Sequence
from datetime import datetime

from scrapy.crawler import Crawler

from crawlproj.antenna.checking.check import Check
from crawlproj.antenna.formats.atom import write_atom
from crawlproj.antenna.formats.opml import write_opml
from crawlproj.antenna.publish.classic import SHIPPED_LINE_FORMAT, render_classic
from crawlproj.antenna.publish.page import check_folder, render_page
from crawlproj.pipelines.antenna_base import AntennaPipeline
from crawlproj.utils import times
from crawlproj.utils.files import publish
from crawlproj.utils.text import counted
from crawlproj.web.input_files import read_input

_NAMES = ("index.html", "feed.atom", "antenna.opml")


class AntennaPagePipeline(AntennaPipeline):
    """Writes the page, the Atom feed and the OPML list, for people and their feed readers."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        options = self.options
        self.paths = [self.claim(options.output_dir / name) for name in _NAMES]
        check_folder(options.output_dir)
        self.head = read_input(options.head).text if options.head else "<ul>\n"
        self.tail = read_input(options.tail).text if options.tail else "</ul>\n"

    def publish(self) -> None:
        checks, title, now = self.checks, self.options.title, times.now()
        atom = write_atom(
            checks, title=title, antenna_url=self.own_url, now=now, language=self.options.language
        )
        contents = (self._page(checks, now), atom, write_opml(checks, title, now))
        publish(dict(zip(self.paths, contents, strict=True)))
        self.outcome.wrote(
            self.paths[0], f"{counted(len(checks), 'page')}; and {', '.join(_NAMES[1:])}"
        )

    def _page(self, checks: Sequence[Check], now: datetime) -> bytes:
        options = self.options
        if not options.wants_classic_page:
            return render_page(
                checks,
                title=options.title,
                zone=options.timezone,
                now=now,
                language=options.language,
            )
        return render_classic(
            checks,
            line_format=options.line_format or SHIPPED_LINE_FORMAT,
            head=self.head,
            tail=self.tail,
            sort=options.sort,
            asahina_query=options.asahina_query,
            ok_mark=options.ok_mark,
            zone=options.timezone,
        ).encode(errors="replace")

from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured

from crawlproj.pipelines.base import PublishingPipeline
from crawlproj.sitemap.survey import Survey
from crawlproj.utils import times
from crawlproj.utils.errors import InputError
from crawlproj.utils.files import publish
from crawlproj.utils.text import counted


class ReportPipeline(PublishingPipeline):
    """Writes SITEMAP_REPORT from the spider's survey, as items name only the first referrers."""

    def __init__(self, crawler: Crawler) -> None:
        survey: Survey | None = getattr(crawler.spider, "survey", None)
        if survey is None or (report := survey.options.report) is None:
            raise NotConfigured
        super().__init__(crawler)
        self.survey, options = survey, survey.options
        for name, other in (("output", options.output), ("state", options.state)):
            if other and other.resolve() == report.resolve():
                raise InputError(
                    f"{options.label('report')} and {options.label(name)} both name {report}"
                )
        self.path = self.claim(report)

    def publish(self) -> None:
        from crawlproj.sitemap.report import render, report_of

        report = report_of(self.survey)
        publish({self.path: render(report, times.now())})
        self.outcome.wrote(self.path, counted(report.finding_count, "finding"))

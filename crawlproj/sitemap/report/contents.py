"""What the report says, and in which order."""

from dataclasses import dataclass

from crawlproj.sitemap.report.access import exposed_files, pitfalls
from crawlproj.sitemap.report.broken import broken_links
from crawlproj.sitemap.report.depths import Bar, depth_bars
from crawlproj.sitemap.report.faults import errors, missing_fragments
from crawlproj.sitemap.report.findings import Section
from crawlproj.sitemap.report.strays import unlinked_files
from crawlproj.sitemap.report.unlisted import unlisted_urls
from crawlproj.sitemap.survey import Survey
from crawlproj.sitemap.walk.resource import UNASKED
from crawlproj.utils.text import counted


@dataclass(slots=True)
class Report:
    base: str
    facts: list[str]
    # One for each check that was made, even if it found nothing.
    sections: list[Section]
    bars: list[Bar]
    # The checks that were not made, lest silence be taken for health.
    caveats: list[str]

    @property
    def finding_count(self) -> int:
        problems = (section for section in self.sections if section.tone != "quiet")
        return sum(len(findings) for section in problems for findings in section.kinds.values())


def report_of(survey: Survey) -> Report:
    disk, options = survey.disk, survey.options
    sections = [broken_links(survey), missing_fragments(survey), errors(survey)]
    if disk and options.access_check and options.server == "plain":
        sections.insert(0, exposed_files(survey))
    if disk:
        sections.append(unlinked_files(survey, disk))
    if disk and options.access_check:
        sections.append(pitfalls(survey.pitfalls))
    sections.append(unlisted_urls(survey))
    facts = [
        f"{counted(survey.checked, 'URL')} checked {'on disk' if disk else 'live'}",
        f"{sum(each.listed for each in survey.resources):,} for the sitemap",
    ]
    return Report(survey.address.base, facts, sections, depth_bars(survey), _caveats(survey))


def _caveats(survey: Survey) -> list[str]:
    caveats = []
    if unasked := sum(each.answer is UNASKED for each in survey.walk.external.values()):
        caveats.append(f"{counted(unasked, 'outside link')} (-a check_external=true)")
    if not survey.disk:
        caveats.append("unlinked files and .htaccess lines (-a root=FOLDER)")
    elif not survey.options.access_check:
        caveats.append(".htaccess files (-a access_check=true)")
    return caveats

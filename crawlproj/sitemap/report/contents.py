"""What the report says, and in which order."""

from collections.abc import Sequence
from dataclasses import dataclass

from crawlproj.options.sitemap import SitemapOptions
from crawlproj.sitemap.output.item_fields import ItemFields
from crawlproj.sitemap.report.access import exposed_section, ignored_rules, pitfalls
from crawlproj.sitemap.report.broken import broken_section
from crawlproj.sitemap.report.depths import Bar, bars_of
from crawlproj.sitemap.report.faults import error_section, fragment_section
from crawlproj.sitemap.report.findings import Section
from crawlproj.sitemap.report.records import ReportRow, record_of
from crawlproj.sitemap.report.unlinked import unlinked_section
from crawlproj.sitemap.report.unlisted import unlisted_section
from crawlproj.sitemap.store import RunFacts
from crawlproj.sitemap.survey import Survey
from crawlproj.utils.text import counted


@dataclass(slots=True)
class Report:
    base: str
    facts: list[str]
    # One for each check that was made, even if it found nothing.
    sections: list[Section]
    bars: list[Bar]
    # The checks that were not made, so that nobody takes them to have passed.
    caveats: list[str]
    # Why the run failed, if it did.
    failures: Sequence[str] = ()
    language: str = "en"

    @property
    def finding_count(self) -> int:
        """The sum of the tiles that show problems."""
        return sum(section.count for section in self.sections if section.tone != "quiet")

    @property
    def headline(self) -> str:
        found = counted(self.finding_count, "finding") if self.finding_count else ""
        if self.failures:
            return f"the run failed, with {found}" if found else "the run failed"
        return found or "no problems found"


def build_report(
    records: list[ReportRow], run: RunFacts, options: SitemapOptions, failures: Sequence[str] = ()
) -> Report:
    on_disk = options.root is not None
    sections = [
        broken_section(records, on_disk=on_disk),
        fragment_section(records),
        error_section(records),
    ]
    if (exposed := exposed_section(records)).count or on_disk:
        sections.insert(0, exposed)
    if (unlinked := unlinked_section(records, options)).count or on_disk:
        sections.append(unlinked)
    if on_disk and options.access_check:
        sections.append(pitfalls(run.pitfalls))
    if run.ignored_rules:
        sections.append(ignored_rules(run.ignored_rules))
    sections.append(unlisted_section(records))
    sections.sort(key=lambda section: not any(kind.is_urgent for kind in section.kinds))
    facts = [
        f"{counted(run.checked, 'URL')} checked {'on disk' if on_disk else 'live'}",
        f"{len({each.url for each in records if each.listed}):,} for the sitemap",
    ]
    caveats = _caveats(run, options)
    return Report(run.base, facts, sections, bars_of(records), caveats, failures, options.language)


def report_of(survey: Survey) -> Report:
    """For a survey that was made without a crawler, and so without pipelines."""
    return build_report(records_of(survey), survey.note_facts(RunFacts("")), survey.options)


def records_of(survey: Survey) -> list[ReportRow]:
    return [record_of(item) for item in map(ItemFields(survey).of, survey.resources)]


def _caveats(run: RunFacts, options: SitemapOptions) -> list[str]:
    caveats = []
    if unchecked := run.unchecked_outside_links:
        caveats.append(f"{counted(unchecked, 'outside link')} (-a check_external=true)")
    if not options.root:
        caveats.append("unlinked files and .htaccess lines (-a root=FOLDER)")
    elif not options.access_check:
        caveats.append(".htaccess files (-a access_check=true)")
    return caveats

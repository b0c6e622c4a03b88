"""What anyone can fetch but should not, and where a server's files mislead their author."""

from crawlproj.docroot import Pitfall
from crawlproj.sitemap.findings.model import Kind
from crawlproj.sitemap.report.findings import Finding, FindingKind, Section, grouped, in_order
from crawlproj.sitemap.report.records import ReportRow
from crawlproj.sitemap.report.unlinked import by_file_kind
from crawlproj.utils.text import counted

_EXPOSED = FindingKind(
    "Closed only by .htaccess",
    "This server ignores .htaccess, so anyone can fetch these. Move them out of the root, "
    "or close them in the server's own configuration.",
    is_urgent=True,
)
_PITFALLS = {
    "opens": FindingKind(
        "Lines that open a folder",
        "These let in more visitors than they seem to. Repeat the restriction or remove the line.",
        is_urgent=True,
    ),
    "breaks": FindingKind(
        "Lines that break a folder", "Apache answers 500 there: correct the line."
    ),
    "matches nobody": FindingKind(
        "Lines that match nobody", "They let in or keep out no one: correct them."
    ),
}
_IGNORED = FindingKind("Lines that the host skips", "They have no effect: correct or remove them.")


def exposed_section(records: list[ReportRow]) -> Section:
    exposed = [each for each in records if Kind.EXPOSED in each.problems]
    closed = [each for each in exposed if each.exposed]
    findings = [
        Finding(
            line,
            figure=counted(len(files), "file"),
            parts=[each.finding(Kind.EXPOSED, "") for each in files],
        )
        for line, files in grouped(closed, _meant_to_close).items()
    ]
    kinds = by_file_kind([each for each in exposed if not each.exposed])
    kinds |= in_order([_EXPOSED], {_EXPOSED: findings})
    return Section("exposed", "Exposed files", len(exposed), kinds)


def _meant_to_close(record: ReportRow) -> str:
    is_apaches_own = record.path.rpartition("/")[2].startswith(".ht")
    return ".ht* files, which only Apache hides" if is_apaches_own else record.exposed or ""


def ignored_rules(lines: list[str]) -> Section:
    return Section("rules", "Ignored rules", len(lines), {_IGNORED: list(map(Finding, lines))})


def pitfalls(found: list[Pitfall]) -> Section:
    kinds = {
        _PITFALLS[kind]: [Finding(each.line, note=each.explanation) for each in members]
        for kind, members in grouped(found, lambda each: each.kind).items()
    }
    return Section(
        "htaccess", ".htaccess pitfalls", len(found), in_order(_PITFALLS.values(), kinds)
    )

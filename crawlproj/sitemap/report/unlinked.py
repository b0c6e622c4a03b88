"""Unlinked files, the most dangerous first."""

import re

from crawlproj.options.sitemap import SitemapOptions
from crawlproj.sitemap.findings.categories import Category
from crawlproj.sitemap.report.findings import Finding, FindingKind, Section, grouped, in_order
from crawlproj.sitemap.report.records import ReportRow
from crawlproj.sitemap.walk.answer import extension_of
from crawlproj.utils.text import counted

_HISTORY = FindingKind(
    "Version control",
    "Anyone can rebuild your source and its history from these. Move them out of the root, "
    "and change any password that was ever committed.",
    is_urgent=True,
)
_SECRET = FindingKind(
    "Keys and passwords",
    "Going by their names, these hold secrets. Move them out of the root and change the secrets.",
    is_urgent=True,
)
_DUMP = FindingKind(
    "Databases, dumps and logs",
    "These often hold personal data. Move them out of the root.",
    is_urgent=True,
)
_ARCHIVE = FindingKind("Archives", "Unless they are meant as downloads, move them out of the root.")
_BACKUP = FindingKind(
    "Editor and backup copies",
    "Delete them. The server sends a script's copy as source, passwords included.",
    is_urgent=True,
)
_PAGE = FindingKind("Pages and drafts", "Link to those that are ready, and move or close the rest.")
_OTHER = FindingKind(
    "Other files", "Delete those that nothing needs. A script may still load some."
)
_ORDER = (_HISTORY, _SECRET, _DUMP, _ARCHIVE, _BACKUP, _PAGE, _OTHER)

_HISTORY_FOLDER = re.compile(r"(?:^|/)(?:\.git|\.svn|\.hg|\.bzr|\.jj|_darcs|CVS|RCS)/")
_COPY = r"(?:~|\.(?:bak|backup|orig|old|save|sav|rej|tmp|sw[nop])\d*)"
_PACKED = r"\.(?:gz|bz2|xz|zst|zip)"
# The first that is found in a path decides.
_BY_NAME = {
    kind: re.compile(pattern, re.IGNORECASE)
    for kind, pattern in {
        _SECRET: r"(?:^|/)\.(?:ssh|aws|gnupg)/|(?:^|/)\.env\.[^/]*$"
        r"|(?:(?:^|/)(?:\.(?:envrc|htpasswd|htdigest|netrc|npmrc|pypirc|pgpass|git-credentials"
        r"|\w+_history)|id_(?:rsa|dsa|ecdsa|ed25519)|(?:secrets?|credentials)\.(?:json|ya?ml|toml))"
        rf"|\.(?:env|pem|key|p12|pfx|jks|ppk|kdbx)){_COPY}?$",
        _DUMP: rf"\.(?:sql|sqlite3?|db|mdb|accdb|dump|dmp|log)(?:\.\d+)?(?:{_PACKED}|{_COPY})?$",
        _ARCHIVE: rf"(?:{_PACKED}|\.(?:tar|tgz|tbz2?|7z|rar|lzh|war))$",
        _BACKUP: rf"{_COPY}$|(?:^|/)(?:#[^/]*#|\.#[^/]*)$|(?:\.bak|\.old| copy|のコピー)\.\w+$",
    }.items()
}
_DOCUMENTS = frozenset({"html", "htm", "xhtml", "shtml", "php", "md", "pdf", "doc", "docx"})
# More files than this in one folder make one finding.
_MOST_APART = {_HISTORY: 0, _ARCHIVE: 10, _PAGE: 10, _OTHER: 1}


def unlinked_section(records: list[ReportRow], options: SitemapOptions) -> Section:
    unlinked = [each for each in records if each.category is Category.UNLINKED]
    documents = _DOCUMENTS | {*options.html}
    kinds: dict[FindingKind, list[Finding]] = {}
    for (kind, folder), members in grouped(
        unlinked, lambda each: _group_of(each, documents)
    ).items():
        files = [Finding("", each.url, each.note, _in_units(each.size)) for each in members]
        if folder and len(files) > _MOST_APART.get(kind, len(files)):
            total = _in_units(sum(each.size for each in members))
            files = [
                Finding(url=folder, figure=f"{counted(len(files), 'file')}, {total}", parts=files)
            ]
        kinds.setdefault(kind, []).extend(files)
    section = Section("unlinked", "Unlinked files", len(unlinked), in_order(_ORDER, kinds))
    section.tone = "bad" if any(kind.is_urgent for kind in kinds) else "warn"
    section.lead = "No link leads to these, yet anyone who guesses a name can fetch them."
    if options.depth is not None:
        section.lead += " Links below the depth limit were not seen."
    return section


def _group_of(record: ReportRow, documents: frozenset[str]) -> tuple[FindingKind, str]:
    """With the URL of the folder under which it may be shown together with other files."""
    path = record.path
    if history := _HISTORY_FOLDER.search(path):
        levels_below = path.count("/", history.end())
        return _HISTORY, record.folder and record.folder.rsplit("/", levels_below + 1)[0] + "/"
    harmless = _PAGE if extension_of(path) in documents else _OTHER
    kind = next((kind for kind, name in _BY_NAME.items() if name.search(path)), harmless)
    return kind, record.folder


def _in_units(total: int) -> str:
    for unit, size in (("GB", 10**9), ("MB", 10**6), ("kB", 10**3)):
        if total >= size:
            return f"{total / size:,.1f} {unit}"
    return counted(total, "byte")

"""Unlinked files, the most dangerous first."""

import re
from collections.abc import Iterable

from crawlproj.sitemap.report.findings import Finding, FindingKind, Section, grouped, in_order
from crawlproj.sitemap.sources.disk import DiskSite
from crawlproj.sitemap.survey import Survey
from crawlproj.sitemap.walk.answer import Verdict, extension_of
from crawlproj.sitemap.walk.resource import Resource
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


def unlinked_files(survey: Survey, disk: DiskSite) -> Section:
    strays = [each for each in survey.resources if each.answer.verdict is Verdict.UNLINKED]
    sizes = {each.url: _size_of(disk, each) for each in strays}
    documents = _DOCUMENTS | {*survey.options.html}
    kinds: dict[FindingKind, list[Finding]] = {}
    for (kind, folder), members in grouped(strays, lambda each: _place(each, documents)).items():
        files = [Finding(url=each.url, figure=_in_units([sizes[each.url]])) for each in members]
        if len(files) > _MOST_APART.get(kind, len(files)):
            total = _in_units(sizes[each.url] for each in members)
            figure = f"{counted(len(files), 'file')}, {total}"
            files = [Finding(url=survey.address.url_of(folder), figure=figure, parts=files)]
        kinds.setdefault(kind, []).extend(files)
    section = Section("unlinked", "Unlinked files", len(strays), in_order(_ORDER, kinds))
    section.tone = "bad" if any(kind.is_urgent for kind in kinds) else "warn"
    section.lead = "No link leads to these, yet anyone who guesses a name can fetch them."
    if survey.options.depth is not None:
        section.lead += " Links below the depth limit were not seen."
    return section


def _place(resource: Resource, documents: frozenset[str]) -> tuple[FindingKind, str]:
    path = resource.answer.path or ""
    if history := _HISTORY_FOLDER.search(path):
        return _HISTORY, path[: history.end()]
    harmless = _PAGE if extension_of(path) in documents else _OTHER
    kind = next((kind for kind, name in _BY_NAME.items() if name.search(path)), harmless)
    return kind, path[: path.rfind("/") + 1]


def _size_of(disk: DiskSite, resource: Resource) -> int:
    try:
        return (disk.root / (resource.answer.path or "")).stat().st_size
    except OSError:  # deleted since the walk
        return 0


def _in_units(sizes: Iterable[int]) -> str:
    total = sum(sizes)
    for unit, size in (("GB", 10**9), ("MB", 10**6), ("kB", 10**3)):
        if total >= size:
            return f"{total / size:,.1f} {unit}"
    return counted(total, "byte")

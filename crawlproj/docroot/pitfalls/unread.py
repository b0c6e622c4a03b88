"""Files and lines that Apache cannot read, or never looks at."""

import re
from collections.abc import Iterator
from functools import partial
from itertools import pairwise

from crawlproj.docroot.catalog import is_about_access
from crawlproj.docroot.modules import module_name
from crawlproj.docroot.octets import readable
from crawlproj.docroot.pitfalls.blocks import descendants
from crawlproj.docroot.pitfalls.pitfall import Effect, Pitfall
from crawlproj.docroot.pitfalls.survey import AccessFiles, Folder
from crawlproj.docroot.pitfalls.visitors import restricts, visitors_for
from crawlproj.docroot.sections import tag_text
from crawlproj.docroot.syntax import (
    BLANKS,
    Directive,
    InvalidLineError,
    parse,
    split_first_word,
    split_words,
)

_MISNAMED = re.compile(r"[._ ]?ht+ac+es+ ?(\.txt)?", re.IGNORECASE)
_FORBIDDING = re.compile(r"[\[,](f|forbidden|r=403)[],]", re.IGNORECASE)


def _protects(line: Directive) -> bool:
    return restricts(line) or (line.name == "rewriterule" and bool(_FORBIDDING.search(line.rest)))


def _broken(survey: AccessFiles, folder: Folder) -> Iterator[Pitfall]:
    errors = [folder.error, *(survey.refusal(folder.config, page) for _, page in folder.trials())]
    for error in errors:
        if isinstance(error, InvalidLineError):
            yield Pitfall(
                str(error.line),
                "breaks",
                f"Apache answers 500 here and in the folders below ({error.problem}); "
                "correct that, or remove the line.",
            )


def _joined_to_comment(survey: AccessFiles, folder: Folder) -> Iterator[Pitfall]:
    texts = [text.removesuffix("\r") for text in folder.content.decode("latin-1").split("\n")]
    for number, (comment, following) in enumerate(pairwise(texts), 2):
        text = following.strip(BLANKS)
        if (
            not (comment.lstrip(BLANKS).startswith("#") and comment.endswith("\\"))
            or text[:1] in "#"
        ):
            continue
        name, rest = split_first_word(text)
        line = Directive(folder.path + survey.access_file_name, number, text, name.lower(), rest)
        # After an ASCII character the backslash may continue a directive that was commented out.
        if not comment[-2].isascii() or is_about_access(line) or _protects(line):
            kind: Effect = "opens" if _protects(line) else "matches nobody"
            yield Pitfall(
                str(line),
                "breaks" if folder.error and folder.error.status == 500 else kind,
                "Apache reads this as part of the comment above, which ends in a backslash byte, "
                "as some Shift_JIS characters do; put an empty line between them.",
            )


def _as_if_loaded(section: Directive, line: Directive) -> str:
    return "core.c>" if line is section else line.rest


def _skipped_sections(survey: AccessFiles, lines: list[Directive]) -> Iterator[Directive]:
    for line in lines:
        if line.name.removeprefix("<") in survey.ignored:
            continue
        if line.name == "<ifmodule":
            text = tag_text(line)
            loaded = (module_name(split_words(text.removeprefix("!"))[0]) or "") in survey.modules
            if loaded == text.startswith("!"):
                # Negated sections and LiteSpeed's are written for other servers.
                if not loaded and text.lower() != "litespeed":
                    yield line
                continue
        yield from _skipped_sections(survey, line.children)


def _module_missing(survey: AccessFiles, folder: Folder) -> Iterator[Pitfall]:
    for section in _skipped_sections(survey, folder.tree) if folder.blocks else ():
        active = {line.text for line in folder.active}
        lost = [x for x in descendants(section.children) if _protects(x) and x.text not in active]
        if not lost:
            continue
        if any(line.name == "rewriterule" for line in lost):
            opened = survey.gets_in(folder, folder.any_page)
        else:
            meant = survey.reworded(folder, partial(_as_if_loaded, section))
            pages = [page for _, page in folder.trials()]
            for matches, _ in meant.file_sections:
                pages += [p for p in folder.pages() if matches(p.rpartition("/")[2])][:1]
            opened = any(
                survey.refuses(meant, page, visitor) and survey.gets_in(folder, page, visitor)
                for page in pages
                for visitor in visitors_for(lost)
            )
        if opened:
            if module_name(split_words(tag_text(section))[0]) is None:
                cause = "No module has this name (the form is mod_rewrite.c), so"
            else:
                cause = (
                    "This module is not loaded, so"
                    if survey.modules.exact
                    else "Unless this unusual module is loaded,"
                )
            yield Pitfall(
                str(section),
                "opens",
                f"{cause} the rules inside are skipped and protect nothing; "
                "remove the <IfModule> tags.",
            )


def _misnamed(survey: AccessFiles, folder: Folder) -> Iterator[Pitfall]:
    for name in folder.files:
        if name == survey.access_file_name or not _MISNAMED.fullmatch(name):
            continue
        content = (survey.content(folder.path + name) or b"").removeprefix(b"\xef\xbb\xbf")
        # A template whose rules were copied into the real file has done its job.
        copied = {line.text for line in descendants(folder.tree)}
        lines = descendants(parse(content, folder.path + name)[0])
        lost = next((x for x in lines if _protects(x) and x.text not in copied), None)
        if lost and survey.gets_in(folder, folder.any_page):
            yield Pitfall(
                str(lost),
                "opens",
                "Apache does not read a file of this name, so its rules protect nothing; "
                f"move them to {readable(survey.access_file_name)}.",
            )


CHECKS = (_broken, _joined_to_comment, _module_missing, _misnamed)

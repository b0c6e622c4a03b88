"""Access rules that are lost between a folder, its sections and its parents."""

from collections.abc import Iterator
from dataclasses import replace

from crawlproj.docroot.octets import readable
from crawlproj.docroot.pitfalls.blocks import HOST_DIRECTIVES
from crawlproj.docroot.pitfalls.pitfall import Pitfall
from crawlproj.docroot.pitfalls.survey import AccessFiles, Folder
from crawlproj.docroot.pitfalls.visitors import (
    grants_all,
    needs_user,
    restricts,
    says,
    visitors_for,
    words_of,
)
from crawlproj.docroot.requirements import Requirement
from crawlproj.docroot.syntax import Directive


def _place(line: Directive) -> str:
    return readable(f"{line.file}:{line.number}")


def _host_rules_discarded(survey: AccessFiles, folder: Folder) -> Iterator[Pitfall]:
    for block, page in folder.trials():
        lines = block.named(*HOST_DIRECTIVES)
        outer = (folder.config if block.section else folder.inherited).host_access
        if not lines or outer is None or (block.section and any(map(grants_all, block.lines))):
            continue
        for visitor in visitors_for(line for _, line in outer.denies):
            lost = outer.refusal(survey.request(page, visitor))
            before = replace(folder.config, host_access=outer, file_sections=[])
            if block.section is None:
                before.requirement = folder.inherited.requirement
            if (
                lost
                and survey.refuses(before, page, visitor)
                and survey.gets_in(folder, page, visitor)
            ):
                causes = block.named("allow") or block.named("satisfy") or lines
                yield Pitfall(
                    str(causes[0]),
                    "opens",
                    "One Order, Allow, Deny or Satisfy line discards all four from outside, so "
                    f"visitors refused by {_place(lost)} get in; repeat those rules here.",
                )
                break


def _lines_of(requirement: Requirement) -> list[Directive]:
    return [line for member in requirement.members for line in _lines_of(member)] or [
        requirement.line
    ]


def _names_clients(line: Directive) -> bool:
    return words_of(line)[:1] in (["ip"], ["host"], ["local"])


def _requirement_replaced(survey: AccessFiles, folder: Folder) -> Iterator[Pitfall]:
    outer = folder.inherited.requirement
    if not folder.blocks or outer is None:
        return
    own, page = folder.blocks[0].config, folder.any_page
    if own.requirement is None or own.auth_merging:
        return
    theirs, ours = _lines_of(outer), _lines_of(own.requirement)
    # Naming who may enter is the normal way to open part of a closed tree.
    closed = all(says(line, "require all denied") for line in theirs)
    opened = any(
        survey.refuses(folder.inherited, page, visitor) and survey.gets_in(folder, page, visitor)
        for visitor in visitors_for(theirs if closed else theirs + ours)
    )
    if not opened and all(map(_names_clients, theirs)) and all(map(needs_user, ours)):
        refusal = survey.refusal(folder.config, page)
        opened = refusal is not None and refusal.status == 401
    if opened:
        yield Pitfall(
            str(ours[0]),
            "opens",
            f"This replaces the Require rules at {_place(theirs[0])}, which no longer keep "
            "anybody out of this folder; add AuthMerging And to keep both, or AuthMerging Off "
            "if that is meant.",
        )


def _outranked_by_files(survey: AccessFiles, folder: Folder) -> Iterator[Pitfall]:
    denials = [line for block in folder.blocks[:1] for line in block.lines if restricts(line)]
    if not denials:
        return
    plain = replace(folder.config, file_sections=[])
    own_sections = folder.blocks[1:]
    for block in (block for above in folder.ancestors() for block in above.blocks[1:]):
        if not block.named("require", *HOST_DIRECTIVES):
            continue
        alone = replace(plain, file_sections=[(block.matches, block.config)])
        for page in folder.pages():
            name = page.rpartition("/")[2]
            if not block.matches(name) or any(
                own.matches(name) and any(map(grants_all, own.lines)) for own in own_sections
            ):
                continue
            if (
                survey.refuses(plain, page)
                and not survey.refuses(alone, page)
                and survey.gets_in(folder, page)
            ):
                yield Pitfall(
                    str(block.section),
                    "opens",
                    f"This section outranks {_place(denials[-1])}, so anybody can fetch "
                    f'{readable(page)}; put that folder\'s rules inside <Files "*">.',
                )
                break


CHECKS = (_host_rules_discarded, _requirement_replaced, _outranked_by_files)

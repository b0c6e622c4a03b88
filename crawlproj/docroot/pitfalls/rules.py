"""Access rules that undo each other within one file."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from crawlproj.docroot.octets import readable
from crawlproj.docroot.pitfalls.blocks import descendants
from crawlproj.docroot.pitfalls.pitfall import Pitfall
from crawlproj.docroot.pitfalls.survey import AccessFiles, Folder
from crawlproj.docroot.pitfalls.visitors import (
    grants_all,
    needs_user,
    restricts,
    visitors_for,
    words_of,
)
from crawlproj.docroot.requirements import Requirement
from crawlproj.docroot.sections import tag_text
from crawlproj.docroot.syntax import Directive, split_words


def _allow_without_effect(survey: AccessFiles, folder: Folder) -> Iterator[Pitfall]:
    for block, page in folder.trials():
        access = block.config.host_access
        if access is None or access.closing_order or not access.allows:
            continue
        everybody = next((line for _, line in access.allows if grants_all(line)), None)
        denials = {line.number: line for _, line in access.denies if words_of(line)[1] != "none"}
        if everybody:
            if denials and any(
                survey.gets_in(folder, page, visitor)
                for visitor in visitors_for(denials.values())
                if any(test(survey.request(page, visitor)) for test, _ in access.denies)
            ):
                yield Pitfall(
                    str(everybody),
                    "opens",
                    "Under Order deny,allow, the default, this cancels every Deny line; "
                    "remove it, or write Order allow,deny.",
                )
        elif not denials and survey.gets_in(folder, page):
            yield Pitfall(
                str(access.allows[0][1]),
                "opens",
                "Under Order deny,allow, the default, whoever is not denied gets in, and "
                "nobody is denied here; add Deny from all.",
            )


def _satisfy_any(survey: AccessFiles, folder: Folder) -> Iterator[Pitfall]:
    for block, page in folder.trials():
        access = block.config.host_access
        if access is None or not access.satisfy_any:
            continue
        everybody = any(grants_all(line) for _, line in access.allows)
        if everybody and block.section:
            continue  # The usual way to exempt one file from a password.
        if (everybody or not (access.denies or access.closing_order)) and survey.gets_in(
            folder, page
        ):
            config = folder.config.for_request(survey.request(page))
            if survey.refuses(replace(config, host_access=None, file_sections=[]), page):
                yield Pitfall(
                    str(block.named("satisfy")[-1]),
                    "opens",
                    "Everybody passes the Allow and Deny lines, so Require is never checked; "
                    "remove this line, or deny all and allow only the addresses you trust.",
                )


def _password_never_asked(survey: AccessFiles, folder: Folder) -> Iterator[Pitfall]:
    for block, page in folder.trials():
        lines = block.named("authtype", "authuserfile")
        if not lines or block.config.auth_type == "none" or block.named("require"):
            continue
        # The settings may be there for a section or a subfolder to use.
        used = any(needs_user(line) for below in folder.subtree() for line in below.active)
        if not used and survey.gets_in(folder, page):
            yield Pitfall(
                str(lines[0]),
                "opens",
                "Without a Require line no password is asked for; add Require valid-user.",
            )


def _needless_alternatives(group: Requirement, limited: set[int]) -> Iterator[Directive]:
    for member in group.members:
        yield from _needless_alternatives(member, limited)
        if group.needs_all or member.members or not grants_all(member.line):
            continue
        others = [other for other in group.members if other.members or restricts(other.line)]
        if any(
            member.line.number not in limited or (member.covers_get and other.covers_get)
            for other in others
        ):
            yield member.line


def _granted_beside_others(survey: AccessFiles, folder: Folder) -> Iterator[Pitfall]:
    for block, page in folder.trials():
        if block.config.requirement is None:
            continue
        limits = descendants(block.named("<limit", "<limitexcept"))
        for line in _needless_alternatives(block.config.requirement, {x.number for x in limits}):
            if survey.gets_in(folder, page):
                yield Pitfall(
                    str(line),
                    "opens",
                    "Any one of the Require lines is enough, so this one lets everybody past "
                    "the others; remove it, or put them all inside <RequireAll>.",
                )


def _as_if_get(method: str, line: Directive) -> str:
    """Only GET can be simulated, so this swaps GET and `method` in a <Limit> line."""
    if line.name not in ("<limit", "<limitexcept"):
        return line.rest
    swap = {"GET": method, "HEAD": method, method: "GET"}
    return re.sub(r"[-A-Z]+", lambda word: swap.get(word[0], word[0]), line.rest)


def _limit(survey: AccessFiles, folder: Folder) -> Iterator[Pitfall]:
    for block, page in folder.trials():
        for line in block.named("<limit"):
            if not any(map(restricts, descendants(line.children))):
                continue
            methods = set(split_words(tag_text(line)))
            closed = {
                method: survey.refuses(survey.reworded(folder, partial(_as_if_get, method)), page)
                for method in ("GET", "POST", "PUT", "PATCH")
            }
            if methods & {"GET", "HEAD"}:
                left = [name for name in closed if closed["GET"] and not closed[name]]
            else:
                # With PUT or DELETE among them, the aim is plainly to stop writing only.
                for_post = "POST" in methods and not methods & {"PUT", "DELETE"}
                left = (
                    ["GET"] if for_post and closed["POST"] and survey.gets_in(folder, page) else []
                )
            if left:
                yield Pitfall(
                    str(line),
                    "opens",
                    f"Only the methods named here are restricted, so anybody may use {left[0]}; "
                    "remove the <Limit> tags to cover every method.",
                )


def _access_file_exposed(survey: AccessFiles, folder: Folder) -> Iterator[Pitfall]:
    name = survey.access_file_name
    for block in reversed(folder.blocks[1:]):
        if name.startswith(".ht") and block.matches(name) and block.named("require", "satisfy"):
            if survey.gets_in(folder, folder.path + name):
                yield Pitfall(
                    str(block.section),
                    "opens",
                    f"This also matches {readable(name)} and outranks the server's ban on such "
                    "files, so anybody can read them; narrow the pattern or remove the tags.",
                )
            return


CHECKS = (
    _allow_without_effect,
    _satisfy_any,
    _password_never_asked,
    _granted_beside_others,
    _limit,
    _access_file_exposed,
)

"""Rewrite rules that never run."""

import re
from collections.abc import Iterator

from crawlproj.docroot.judgement import StatusError
from crawlproj.docroot.octets import readable
from crawlproj.docroot.pitfalls.pitfall import Pitfall
from crawlproj.docroot.pitfalls.survey import AccessFiles, Folder
from crawlproj.docroot.rewrite import Rewriter
from crawlproj.docroot.rewrite_rules import Rewriting, Rule

_ABOUT_THE_VISITOR = re.compile(r"%\{(HTTP_(USER_AGENT|REFERER|COOKIE)|REMOTE_|QUERY_STRING)")
_MAX_PAGES = 2000


def _engine_off(survey: AccessFiles, folder: Folder) -> Iterator[Pitfall]:
    # A RewriteEngine line that says Off is taken as meant.
    if folder.config.rewriting and folder.config.rewriting.engine:
        return
    for block in folder.blocks:
        own = block.config.rewriting
        if own and own.rules and not own.engine:
            bans = [rule for rule in own.rules if rule.status == 403]
            yield Pitfall(
                str((bans or own.rules)[0].line),
                "opens" if bans else "matches nobody",
                "No rewrite rule runs here, because the engine is off; add RewriteEngine On.",
            )


def _leading_slash(survey: AccessFiles, folder: Folder) -> Iterator[Pitfall]:
    own = folder.blocks[0].config.rewriting if folder.blocks else None
    for rule in own.rules if own else ():
        pattern = re.sub(r"\([^()]*\)", "x", rule.line.arguments[0])
        if re.match(r"\^\\?/(?![?*{])", pattern) and "|" not in pattern:
            yield Pitfall(
                str(rule.line),
                "matches nobody",
                "In an access file the path is matched without its folder and leading slash, "
                "so this never applies; drop them from the pattern.",
            )
        elif rule.substitution.startswith("/") and not (
            rule.status or rule.flags.keys() & {"l", "end", "pt"}
        ):
            return  # Later rules do see this result's slash.


def _forbids(survey: AccessFiles, rewriting: Rewriting, page: str) -> bool:
    try:
        Rewriter(rewriting, survey.request(page)).run()
    except StatusError as error:
        return error.status == 403
    return False


def _condition_texts(rule: Rule) -> list[str]:
    return [condition.line.rest for condition in rule.conditions]


def _bans_discarded(survey: AccessFiles, folder: Folder) -> Iterator[Pitfall]:
    outer, merged = folder.inherited.rewriting, folder.config.rewriting
    if not (outer and outer.enabled and merged) or merged is outer:
        return
    bans = [rule for rule in outer.rules if rule.status == 403]
    if not bans:
        return
    kept = [
        _condition_texts(rule) for rule in merged.rules if merged.enabled and rule.status == 403
    ]
    # These conditions cannot be simulated, so a ban counts if its pattern matches a page here.
    untried = [
        rule
        for rule in bans
        if rule.conditions
        and _condition_texts(rule) not in kept
        and all(_ABOUT_THE_VISITOR.match(condition.subject) for condition in rule.conditions)
    ]
    for page in [*folder.pages()][:_MAX_PAGES] or [folder.any_page]:
        relative = page.removeprefix(outer.folder or "")
        reaching = [r for r in bans if (r.pattern.search(relative) is None) == r.negated]
        if not reaching:
            continue
        lost = reaching if _forbids(survey, outer, page) else [r for r in reaching if r in untried]
        if lost and survey.gets_in(folder, page):
            line = next(x for x in folder.blocks[0].lines if x.name.startswith("rewrite"))
            yield Pitfall(
                str(line),
                "opens",
                "A rewrite directive in a subfolder displaces the parent's rules, so "
                f"{lost[0].line} no longer guards {readable(page)}; "
                "repeat that rule here, relative to this folder.",
            )
            return


CHECKS = (_engine_off, _leading_slash, _bans_discarded)

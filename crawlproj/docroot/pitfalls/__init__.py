"""Finds lines in access files that do not do what they seem to."""

from contextlib import suppress

from crawlproj.docroot.judgement import StatusError
from crawlproj.docroot.pitfalls import inheritance, names, rewriting, rules, unread
from crawlproj.docroot.pitfalls.pitfall import Pitfall
from crawlproj.docroot.pitfalls.survey import AccessFiles

__all__ = ["AccessFiles", "Pitfall", "find_pitfalls"]

# Where two checks report one line, the earlier explains it better.
_CHECKS = (*unread.CHECKS, *names.CHECKS, *rules.CHECKS, *inheritance.CHECKS, *rewriting.CHECKS)


def find_pitfalls(survey: AccessFiles) -> list[Pitfall]:
    found: dict[tuple[str, str], Pitfall] = {}
    for folder in survey.folders():
        for check in _CHECKS:
            # A check that cannot be decided from the files reports nothing.
            with suppress(StatusError):
                for pitfall in check(survey, folder):
                    found.setdefault((pitfall.line, pitfall.kind), pitfall)
    return list(found.values())

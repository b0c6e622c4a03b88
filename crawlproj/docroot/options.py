"""The Options directive."""

from dataclasses import dataclass

from crawlproj.docroot.syntax import Directive

_ALL = frozenset({"indexes", "includes", "followsymlinks", "execcgi"})
_OTHERS = {"includesnoexec", "symlinksifownermatch", "multiviews", "runscripts"}
_MEANINGS = {"all": _ALL, "none": frozenset[str]()} | {
    name: frozenset({name}) for name in _ALL | _OTHERS
}


@dataclass(frozen=True, slots=True)
class FolderOptions:
    absolute: frozenset[str] | None = None
    added: frozenset[str] = frozenset()
    removed: frozenset[str] = frozenset()
    line: Directive | None = None

    def __contains__(self, name: str) -> bool:
        return self.absolute is not None and name in self.absolute

    def below(self, parent: "FolderOptions") -> "FolderOptions":
        if self.absolute is not None:
            return self
        added = parent.added - self.removed | self.added
        removed = parent.removed - self.added | self.removed
        absolute = (parent.absolute or frozenset()) - removed | added
        return FolderOptions(absolute, added, removed, self.line)

    def after(self, line: Directive) -> "FolderOptions":
        absolute, added, removed = self.absolute, self.added, self.removed
        words = [word.lower() for word in line.arguments]
        _check(words, line)
        if words and words[0] in _MEANINGS:
            absolute = frozenset()
        for word in words:
            names = _MEANINGS[word.lstrip("+-")]
            if word.startswith("-"):
                added, removed = added - names, removed | names
            elif word.startswith("+"):
                added, removed = added | names, removed - names
            if absolute is not None:
                absolute = absolute - names if word.startswith("-") else absolute | names
        return FolderOptions(absolute, added, removed, line)


def _check(words: list[str], line: Directive) -> None:
    signed = [word.startswith(("+", "-")) for word in words]
    for position, word in enumerate(words):
        name = word[1:] if signed[position] else word
        if name not in _MEANINGS or (name in ("all", "none") and (position or signed[0])):
            raise line.invalid("unknown or misplaced option")
        if position and signed[position] != signed[position - 1]:
            if signed[position] and words[0] in ("all", "none"):
                continue
            raise line.invalid("either every option has a + or -, or none has")

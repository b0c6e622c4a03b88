"""Reads the directives of mod_rewrite."""

import re
from dataclasses import dataclass, field, replace

from crawlproj.docroot.expressions import Test, leading_integer, parse_expression
from crawlproj.docroot.patterns import ApachePattern
from crawlproj.docroot.redirects import STATUS_WORDS, STATUSES
from crawlproj.docroot.syntax import Directive

# mod_rewrite splits its own arguments: a backslash protects a blank and nothing else.
_ARGUMENT = re.compile(r""""((?:\\\s|[^"])*)"?|'((?:\\\s|[^'])*)'?|((?:\\\s|\S)+)""", re.ASCII)
_SPECIAL_CONDITION = re.compile(r"-[fdslLhxFU]|-(?:eq|ne|lt|le|gt|ge).+|[<>=].+")
_LONG_FLAGS = {
    "backrefnoplus": "bnp",
    "chain": "c",
    "cookie": "co",
    "discardpath": "dpi",
    "env": "e",
    "forbidden": "f",
    "gone": "g",
    "handler": "h",
    "last": "l",
    "next": "n",
    "nocase": "nc",
    "noescape": "ne",
    "nosubreq": "ns",
    "novary": "nv",
    "ornext": "or",
    "passthrough": "pt",
    "proxy": "p",
    "qsappend": "qsa",
    "qsdiscard": "qsd",
    "qslast": "qsl",
    "redirect": "r",
    "skip": "s",
    "type": "t",
}
_CONDITION_FLAGS = {"nc", "or", "nv"}
_RULE_FLAGS = {*_LONG_FLAGS.values(), "b", "bctls", "bne", "end", "unc"} - {"or", "nv"} | {
    "unsafeallow3f",
    "unsafeprefixstat",
}
_OPTIONS = {
    *("inherit", "inheritbefore", "inheritdown", "inheritdownbefore", "ignoreinherit"),
    *("allownoslash", "allowanyuri", "mergebase", "ignorecontextinfo", "legacyprefixdocroot"),
    *("longurloptimization", "maxredirects", "unsafeprefixstat"),
}


def _arguments(line: Directive, known_flags: set[str]) -> tuple[str, str, list[tuple[str, str]]]:
    words = [match[match.lastindex or 0] for match in _ARGUMENT.finditer(line.rest)]
    if len(words) < 2:
        raise line.invalid("wrong number of arguments")
    flags = []
    if len(words) > 2:
        if not (words[2].startswith("[") and words[2].endswith("]")):
            raise line.invalid("flags belong in brackets, with no blanks")
        for flag in words[2][1:-1].split(","):
            name, _, value = flag.strip().partition("=")
            name = _LONG_FLAGS.get(name.lower(), name.lower())
            if name not in known_flags:
                raise line.invalid("unknown flag")
            flags.append((name, value))
    return words[0], words[1], flags


class Condition:
    def __init__(self, line: Directive) -> None:
        self.line = line
        self.subject, source, flags = _arguments(line, _CONDITION_FLAGS)
        self.flags = dict(flags)
        self.negated = source.startswith("!")
        self.source = source.removeprefix("!")
        self.expression: Test | None = None
        self.pattern: ApachePattern | None = None
        if self.subject.lower() == "expr":
            self.expression = parse_expression(self.source, line)
        elif not _SPECIAL_CONDITION.fullmatch(self.source):
            self.pattern = ApachePattern(self.source, line, ignore_case="nc" in self.flags)


class Rule:
    def __init__(self, line: Directive, conditions: list[Condition]) -> None:
        self.line = line
        self.conditions = conditions
        source, self.substitution, flags = _arguments(line, _RULE_FLAGS)
        self.flags = dict(flags)
        self.assignments = [value for name, value in flags if name == "e"]
        self.negated = source.startswith("!")
        self.pattern = ApachePattern(source.removeprefix("!"), line, ignore_case="nc" in self.flags)
        self.status = 403 if "f" in self.flags else 410 if "g" in self.flags else None
        if self.status is None and "r" in self.flags:
            word = self.flags["r"].lower()
            named = STATUS_WORDS[word] if word in STATUS_WORDS and word != "gone" else 302
            self.status = leading_integer(word) if word[:1].isdecimal() else named
            if self.status not in STATUSES:
                raise line.invalid("unknown status")


@dataclass(slots=True)
class Rewriting:
    """The mod_rewrite settings and rules of one folder or section."""

    folder: str | None
    """What the patterns are relative to; None inside <Files> or <If>."""
    engine: Directive | None = None
    options: frozenset[str] | None = None
    base: str | None = None
    rules: list[Rule] = field(default_factory=list)
    _conditions: list[Condition] = field(default_factory=list)
    enabled: bool = False

    def read(self, line: Directive) -> None:
        if line.name == "rewriteengine":
            self.engine, self.enabled = line, line.flag()
        elif line.name == "rewritebase":
            self.base = line.take(1, 1)[0]
            if not self.base.startswith("/"):
                raise line.invalid("not an absolute path")
        elif line.name == "rewriteoptions":
            options = frozenset(word.lower().partition("=")[0] for word in line.take(1))
            if not options <= _OPTIONS:
                raise line.invalid("unknown option")
            self.options = options | (self.options or frozenset())
        elif line.name == "rewritecond":
            self._conditions.append(Condition(line))
        else:
            self.rules.append(Rule(line, self._conditions))
            self._conditions = []

    def below(self, parent: "Rewriting") -> "Rewriting":
        """The parent's rules are dropped unless an option keeps them; its switch is inherited."""
        options = (parent.options if self.options is None else self.options) or frozenset()
        handed_down = frozenset() if "ignoreinherit" in options else parent.options or frozenset()
        rules = self.rules
        if "inherit" in options or "inheritdown" in handed_down:
            rules = self.rules + parent.rules
        elif "inheritbefore" in options or "inheritdownbefore" in handed_down:
            rules = parent.rules + self.rules
        switch = self if self.engine else parent
        base = self.base or (parent.base if "mergebase" in options else None)
        return replace(
            self,
            engine=switch.engine,
            enabled=switch.enabled,
            options=options,
            base=base,
            rules=rules,
        )

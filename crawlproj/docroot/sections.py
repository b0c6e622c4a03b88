"""Turns the tree of an access file into a FolderConfig."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

from crawlproj.docroot.catalog import (
    is_about_access,
    is_harmless,
    module_of_harmless,
    require_module,
)
from crawlproj.docroot.config import FolderConfig
from crawlproj.docroot.directives import DIRECTIVES, DirectiveScope
from crawlproj.docroot.expressions import ORDERINGS, parse_expression
from crawlproj.docroot.modules import Modules, module_name
from crawlproj.docroot.patterns import ApachePattern, matches_wildcard
from crawlproj.docroot.requirements import METHODS, Requirement, parse_require
from crawlproj.docroot.syntax import Directive, parse, split_words

_CONDITIONAL = ("<ifmodule", "<ifdefine", "<ifversion", "<ifdirective", "<ifsection", "<iffile")
_SECTIONS = {"<files", "<filesmatch", "<limit", "<limitexcept", "<if", "<elseif", "<else"}
_ALLOWED_IN_CONTAINERS = ("auth", "require", "satisfy", "ssl", "<")
# The newest release that the rules here were compared with.
_VERSION = (2, 4, 72)
_VERSION_TEST = re.compile(r"(!?)(==?|[<>]=?)?\s*([0-9]+(?:\.[0-9]+){0,2})")


class AccessFileReader:
    """Reads an .htaccess file into a FolderConfig, given the modules that are loaded."""

    def __init__(self, modules: Modules, ignored: frozenset[str], *, strict: bool = False) -> None:
        self._modules = modules
        self._ignored = ignored
        self._strict = strict
        self._doubts: dict[str, Directive] = {}

    def read(self, content: bytes, folder: str, name: str) -> FolderConfig:
        lines, remarks = parse(content, folder + name)
        return replace(self.read_lines(lines, folder), remarks=remarks)

    def read_lines(self, lines: list[Directive], folder: str) -> FolderConfig:
        config = FolderConfig(doubts=self._doubts)
        self._read_all(lines, DirectiveScope(config, folder))
        return config

    def _read_all(self, lines: list[Directive], scope: DirectiveScope) -> None:
        for line in self.active(lines):
            if scope.container and not line.name.startswith(_ALLOWED_IN_CONTAINERS):
                raise line.invalid("not allowed inside a Require container")
            if line.name.startswith("<") and not line.closed:
                raise line.invalid("the section is never closed")
            if line.name in DIRECTIVES:
                module, reader = DIRECTIVES[line.name]
                require_module(line, module, self._modules)
                reader(line, scope)
            elif line.name == "require":
                _add(parse_require(line, self._modules, covers_get=scope.covers_get), scope)
            elif line.name in ("<requireall", "<requireany", "<requirenone"):
                self._container(line, scope)
            elif line.name in ("<files", "<filesmatch"):
                self._files(line, scope)
            elif line.name in ("<limit", "<limitexcept"):
                self._read_all(line.children, replace(scope, methods=_methods(line, scope)))
            elif line.name in ("<if", "<elseif", "<else"):
                self._branch(line, scope)
            elif not is_harmless(line, self._modules):
                self._unfamiliar(line)

    def _unfamiliar(self, line: Directive) -> None:
        raise line.unknowable("unfamiliar directive")

    def active(self, lines: list[Directive]) -> Iterator[Directive]:
        for line in lines:
            if line.name.removeprefix("<") in self._ignored:
                # Left open, it would take the rest of the file with it.
                if line.name.startswith("<") and not line.closed:
                    raise line.invalid("the section is never closed")
                continue
            if self._strict and not is_about_access(line):
                raise line.invalid(
                    "not about access; it can be listed among the ignored directives"
                )
            if line.name not in _CONDITIONAL:
                yield line
            elif self._holds(line):
                yield from self.active(line.children)
            elif not line.closed:
                raise line.invalid("the section is never closed")

    def _holds(self, line: Directive) -> bool:
        if line.name == "<ifversion":
            return _version_holds(line)
        text = tag_text(line)
        negated = text.startswith("!")
        words = split_words(text.removeprefix("!"))
        if not words:
            raise line.invalid("a name is missing")
        if line.name == "<ifdefine":
            return negated
        if line.name == "<ifmodule":
            name = module_name(words[0])
        else:
            name = _providing_module(words[0].lower(), line)
        loaded = name is not None and name in self._modules
        if name and not loaded and not self._modules.exact and _may_matter(line):
            self._doubts.setdefault(name, line)
            self._doubt_nested(line)
        return loaded != negated

    def _doubt_nested(self, section: Directive) -> None:
        """A skipped section may hide others that need two modules at once."""
        for line in section.children:
            if line.name == "<ifmodule":
                name = module_name(line.rest.partition(">")[0].strip("!\"' \t"))
                if name and name not in self._modules:
                    self._doubts.setdefault(name, line)
            self._doubt_nested(line)

    def _container(self, line: Directive, scope: DirectiveScope) -> None:
        if tag_text(line):
            raise line.invalid("takes no arguments")
        container = Requirement(
            line, needs_all=line.name == "<requireall", negated=line.name == "<requirenone"
        )
        self._read_all(line.children, replace(scope, container=container))
        if container.members:
            _add(container, scope)
        elif not any(child.name.removeprefix("<") in self._ignored for child in line.children):
            raise line.invalid("holds no Require line")

    def _section(self, line: Directive, scope: DirectiveScope) -> FolderConfig:
        if scope.methods is not None:
            raise line.invalid("not allowed inside <Limit>")
        if scope.container:
            raise line.unknowable("a section inside a Require container")
        section = FolderConfig()
        self._read_all(line.children, DirectiveScope(section, None))
        return section

    def _files(self, line: Directive, scope: DirectiveScope) -> None:
        section = (_name_test(line), self._section(line, scope))
        # Inside <Files> or <If> Apache accepts the section and never applies it.
        if scope.folder is not None:
            scope.config.file_sections.append(section)

    def _branch(self, line: Directive, scope: DirectiveScope) -> None:
        words = split_words(tag_text(line))
        if len(words) != (line.name != "<else"):
            raise line.invalid("wrong number of arguments")
        chains = scope.config.if_chains
        if line.name == "<if":
            chains.append([])
        elif not chains or chains[-1][-1][0] is None:
            raise line.invalid("follows no <If>")
        test = parse_expression(words[0], line) if words else None
        chains[-1].append((test, self._section(line, scope)))


def _add(requirement: Requirement, scope: DirectiveScope) -> None:
    if scope.container:
        scope.container.add(requirement)
    else:
        scope.config.requirement = scope.config.requirement or Requirement(requirement.line)
        scope.config.requirement.add(requirement)


def tag_text(line: Directive) -> str:
    text, bracket, _ = line.rest.rpartition(">")
    if not bracket:
        raise line.invalid('the closing ">" is missing')
    return text.strip()


def _providing_module(name: str, line: Directive) -> str:
    """For <IfDirective> and <IfSection>. <IfFile> is about the server's own disk."""
    module = None
    if line.name == "<ifsection" and f"<{name}" in _SECTIONS:
        module = "core"
    elif line.name == "<ifdirective":
        module = DIRECTIVES[name][0] if name in DIRECTIVES else module_of_harmless(name)
        module = "authz_core" if name == "require" else module
    if module is None:
        raise line.unknowable("depends on the server")
    return module


def _may_matter(section: Directive) -> bool:
    return any(not line.name.startswith("php_") for line in section.children)


def _name_test(line: Directive) -> Callable[[str], bool]:
    words = split_words(tag_text(line))
    is_regex = line.name == "<filesmatch"
    if words[:1] == ["~"] and not is_regex:
        is_regex, words = True, words[1:] or [""]
    if len(words) != 1:
        raise line.invalid("takes exactly one name or pattern")
    if not is_regex:
        return partial(matches_wildcard, words[0])
    pattern = ApachePattern(words[0], line)
    return lambda name: pattern.search(name) is not None


def _methods(line: Directive, scope: DirectiveScope) -> frozenset[str]:
    named = frozenset("GET" if word == "HEAD" else word for word in split_words(tag_text(line)))
    if not named or not named <= METHODS or (line.name == "<limit" and "TRACE" in named):
        raise line.invalid("unknown method")
    methods = named if line.name == "<limit" else METHODS - named
    if scope.methods is None:
        return methods
    if not methods & scope.methods or scope.methods <= methods:
        raise line.invalid("does not narrow the enclosing <Limit>")
    return methods & scope.methods


def _version_holds(line: Directive) -> bool:
    if not line.rest.endswith(">"):
        raise line.invalid('nothing may follow the ">"')
    test = _VERSION_TEST.fullmatch(" ".join(split_words(tag_text(line))))
    if test is None:
        raise line.unknowable("this version test is not supported")
    version = (*map(int, test[3].split(".")), 0, 0)[:3]
    return ORDERINGS[test[2] or "="](_VERSION, version) != bool(test[1])

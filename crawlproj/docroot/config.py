"""What an access file or one of its sections says, and how it combines with its parent."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

from crawlproj.docroot.environment import EnvironmentRule
from crawlproj.docroot.expressions import Test
from crawlproj.docroot.headers import RobotsHeader
from crawlproj.docroot.host_access import HostAccess
from crawlproj.docroot.options import FolderOptions
from crawlproj.docroot.redirects import Redirect
from crawlproj.docroot.request import Request
from crawlproj.docroot.requirements import Requirement
from crawlproj.docroot.rewrite_rules import Rewriting
from crawlproj.docroot.syntax import Directive

_REPLACED = (
    *("host_access", "auth_type", "auth_name", "ssl_required", "handler"),
    *("index_names", "index_redirect", "directory_slash", "fallback", "accept_path_info"),
    "folder_redirect",
)
_UNITED = (
    *("error_urls", "variables", "doubts"),
    *("typed_extensions", "variant_extensions", "type_map_extensions"),
)
_APPENDED = ("environment", "robots", "remarks", "file_sections", "if_chains")


@dataclass(slots=True, eq=False)
class FolderConfig:
    """The settings of one folder or section. A field that is None is inherited."""

    host_access: HostAccess | None = None
    requirement: Requirement | None = None
    auth_merging: str | None = None
    auth_type: str | None = None
    auth_name: str | None = None
    ssl_required: Directive | None = None
    handler: str | None = None
    options: FolderOptions = field(default_factory=FolderOptions)
    index_names: list[str] | None = None
    index_redirect: int | None = None
    directory_slash: bool | None = None
    fallback: Directive | None = None
    accept_path_info: bool | None = None
    rewriting: Rewriting | None = None
    folder_redirect: Redirect | None = None
    redirects: list[Redirect] = field(default_factory=list)
    environment: list[EnvironmentRule] = field(default_factory=list)
    variables: dict[str, str] = field(default_factory=dict)
    """From SetEnv, which acts after access is decided and the rewrite rules have run."""
    robots: list[RobotsHeader] = field(default_factory=list)
    error_urls: dict[int, tuple[str, Directive] | None] = field(default_factory=dict)
    typed_extensions: set[str] = field(default_factory=set)
    variant_extensions: set[str] = field(default_factory=set)
    type_map_extensions: set[str] = field(default_factory=set)
    file_sections: list[tuple[Callable[[str], bool], "FolderConfig"]] = field(default_factory=list)
    if_chains: list[list[tuple[Test | None, "FolderConfig"]]] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)
    doubts: dict[str, Directive] = field(default_factory=dict)
    """The <IfModule> lines that matter and name a module that may or may not be loaded."""
    _merges: dict["FolderConfig", "FolderConfig"] = field(default_factory=dict)

    def extended_by(self, child: "FolderConfig") -> "FolderConfig":
        if child not in self._merges:
            self._merges[child] = self._merge(child)
        return self._merges[child]

    def for_request(self, request: Request) -> "FolderConfig":
        """Sections outrank every plain line, even those of a deeper folder."""
        config = self
        name = request.path.rpartition("/")[2]
        for matches, section in self.file_sections:
            if matches(name):
                config = config.extended_by(section)
        return config._with_branches(config, request) if config.if_chains else config

    def _with_branches(self, holder: "FolderConfig", request: Request) -> "FolderConfig":
        config = self
        for chain in holder.if_chains:
            for test, section in chain:
                if test is None or test(request):
                    config = config.extended_by(section)._with_branches(section, request)
                    break
        return config

    def _merge(self, child: "FolderConfig") -> "FolderConfig":
        merged = replace(
            self,
            requirement=self._merged_requirement(child),
            options=child.options.below(self.options) if child.options.line else self.options,
            redirects=child.redirects + self.redirects,
            _merges={},
        )
        for name in _REPLACED:
            if getattr(child, name) is not None:
                setattr(merged, name, getattr(child, name))
        for name in _APPENDED:
            setattr(merged, name, getattr(self, name) + getattr(child, name))
        for name in _UNITED:
            setattr(merged, name, getattr(self, name) | getattr(child, name))
        if child.rewriting:
            parent = self.rewriting
            merged.rewriting = child.rewriting.below(parent) if parent else child.rewriting
        return merged

    def _merged_requirement(self, child: "FolderConfig") -> Requirement | None:
        if child.auth_merging == "off":
            return child.requirement
        if not (child.auth_merging and child.requirement and self.requirement):
            return child.requirement or self.requirement
        both = Requirement(child.requirement.line, needs_all=child.auth_merging == "and")
        both.add(self.requirement)
        both.add(child.requirement)
        return both

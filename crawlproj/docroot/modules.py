"""Which modules the server has loaded."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

USUAL = frozenset(
    """mpm_event authz_core authz_host authz_user authz_groupfile access_compat authn_core
    authn_file auth_basic alias dir autoindex mime env setenvif rewrite headers expires filter
    deflate negotiation remoteip""".split()
)
COMPILED_IN = frozenset(
    {"core", "http", "so", "watchdog", "log_config", "logio", "version", "unixd"}
)
_SOURCE_FILES = {
    "core.c": "core",
    "http_core.c": "http",
    "event.c": "mpm_event",
    "prefork.c": "mpm_prefork",
    "worker.c": "mpm_worker",
}
_LISTED = re.compile(
    r"(?:\S*/)?(?:mod_|lib(?=php))?([a-z][a-z0-9_]*?)(?:_module)?(?:(?:\.[0-9]+)?\.(?:c|cpp|so|load))?"
    r"(?:\s+\((?:shared|static)\))?"
)


def module_name(identifier: str) -> str | None:
    """The short name for "mod_x.c" or "x_module"; None for what no module is called."""
    if re.fullmatch(r"mod_(core|http|mpm_\w+)\.c", identifier):
        return None
    match = re.fullmatch(r"mod_([a-z0-9_]+)\.c(?:pp)?|([a-z0-9_]+)_module", identifier)
    return _SOURCE_FILES.get(identifier) or (match and (match[1] or match[2]))


def _listed_name(spelling: object) -> str:
    """More lenient than <IfModule>: also a file name, or a line of `apachectl -M`."""
    match = isinstance(spelling, str) and _LISTED.fullmatch(spelling.strip().lower())
    if not match:
        raise ValueError(f"{spelling!r} is not the name of an Apache module, such as mod_rewrite")
    return _SOURCE_FILES.get(f"{match[1]}.c", match[1])


@dataclass(frozen=True, slots=True)
class Modules:
    loaded: frozenset[str]
    exact: bool
    """False if the server may have other modules besides."""

    @classmethod
    def named(cls, names: Iterable[str] | None) -> "Modules":
        if names is None:
            return cls(USUAL | COMPILED_IN, exact=False)
        if isinstance(names, str):
            raise TypeError("modules must be a list of names, not one string")
        return cls(COMPILED_IN | {_listed_name(name) for name in names}, exact=True)

    def __contains__(self, name: str) -> bool:
        return name in self.loaded

    def may_have(self, name: str) -> bool:
        return not self.exact or any(loaded.startswith(name) for loaded in self.loaded)

    @property
    def all_familiar(self) -> bool:
        return self.exact and self.loaded <= USUAL | COMPILED_IN

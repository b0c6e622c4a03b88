"""An import hook that serves the old names in the table."""

import sys
from collections.abc import Sequence
from importlib import import_module
from importlib.machinery import ModuleSpec, PathFinder
from operator import attrgetter
from pkgutil import resolve_name
from types import ModuleType
from typing import Any

from crawlproj.compat.table import MOVED

_NEW_PATHS = {f"crawlproj.{old}": f"crawlproj.{new}" for old, new in MOVED.items()}
# By module: the old names that it answers to, and the old names of its classes' methods.
_NAMES: dict[str, dict[str, str]] = {}
_METHODS: dict[str, list[tuple[str, str, str]]] = {}


class _Finder:
    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if name not in _NEW_PATHS and name not in _NAMES and name not in _METHODS:
            return None
        spec: Any = PathFinder.find_spec(name, path)
        if spec is None or spec.origin is None:  # the latter is a folder with only caches left
            spec = ModuleSpec(name, None)
        spec.loader = _Loader(spec.loader)
        return spec  # type: ignore[no-any-return]


class _Loader:
    def __init__(self, real: Any) -> None:
        self._real = real

    def __getattr__(self, name: str) -> Any:
        return getattr(self._real, name)

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: Any) -> None:
        name = module.__name__
        if self._real:
            module.__loader__ = module.__spec__.loader = self._real
            self._real.exec_module(module)
        elif name in _NEW_PATHS:
            # The very same module, so that a patch made under either name is seen under both.
            module = sys.modules[name] = import_module(_NEW_PATHS[name])
        _add_old_names(module, name)
        for owner, old, new in _METHODS.get(name, ()):
            _add_old_member(getattr(module, owner), old, new)


def _add_old_member(cls: Any, old: str, new: str) -> None:
    if new not in vars(cls):  # an attribute of its instances
        setattr(cls, old, property(attrgetter(new), lambda self, value: setattr(self, new, value)))
        return
    setattr(cls, old, vars(cls)[new])
    earlier = vars(cls).get("__init_subclass__")

    def init_subclass(subclass: Any, /, **kwargs: Any) -> None:
        """Our code calls the new name, so it must lead to an override of the old one."""
        parent: Any = (
            earlier.__get__(None, subclass) if earlier else super(cls, subclass).__init_subclass__
        )
        parent(**kwargs)
        if old in vars(subclass) and new not in vars(subclass):
            setattr(subclass, new, vars(subclass)[old])

    cls.__init_subclass__ = classmethod(init_subclass)


def _add_old_names(module: ModuleType, old_path: str) -> None:
    names = _NAMES.get(old_path, {})
    # A module that became a package has its contents in one of that package's modules.
    successor = _NEW_PATHS.get(old_path) if old_path == module.__name__ else None
    earlier = vars(module).get("__getattr__")

    def find(name: str) -> Any:
        if name in names:
            found = resolve_name(names[name])
            return import_module(f"{old_path}.{name}") if isinstance(found, ModuleType) else found
        # The import system asks for submodules in this way before it loads them.
        if successor and name[0] != "_" and not PathFinder.find_spec(name, module.__path__):
            return getattr(import_module(successor), name)
        if earlier:
            return earlier(name)
        raise AttributeError(f"module {old_path!r} has no attribute {name!r}")

    if names or successor:
        vars(module)["__getattr__"] = find


def install() -> None:
    for old, new in _NEW_PATHS.items():
        parent, _, name = old.rpartition(".")
        if parent.rpartition(".")[2][0].isupper():
            module, owner, method = new.rsplit(".", 2)
            _METHODS.setdefault(module, []).append((owner, name, method))
        else:
            _NAMES.setdefault(parent, {})[name] = new
    sys.meta_path.insert(0, _Finder())

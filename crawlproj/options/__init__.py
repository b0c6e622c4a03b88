"""Every option is a Scrapy setting, declared once with its type, default and help."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import Field, dataclass, field, fields
from typing import Any, ClassVar, Self, TypeVar

from crawlproj.utils.errors import InputError
from crawlproj.utils.text import nearest

_T = TypeVar("_T")


def option(parse: Callable[[Any], _T], default: _T, help: str) -> _T:
    """Declare an option. `parse` gets the setting's value and refuses it with a ValueError."""
    return field(default=default, metadata={"parse": parse, "help": help})


@dataclass(frozen=True)
class Options:
    """A group of settings with one prefix: the field `depth` holds SITE_DEPTH."""

    prefix: ClassVar[str]

    @classmethod
    def declared(cls) -> dict[str, Field[Any]]:
        return {f"{cls.prefix}_{each.name.upper()}": each for each in fields(cls)}

    @classmethod
    def read(cls, settings: Mapping[Any, Any]) -> Self:
        values = {}
        for setting, declared in cls.declared().items():
            given = settings.get(setting)
            if given is None or given == "":
                continue
            try:
                values[declared.name] = declared.metadata["parse"](given)
            except ValueError as error:
                raise InputError(f"{cls.label(declared.name)}: {error}") from error
        return cls(**values)

    @classmethod
    def label(cls, name: str) -> str:
        """Both spellings of an option, for messages."""
        return f"{name} ({cls.prefix}_{name.upper()})"


def settings_for(arguments: Mapping[str, Any], groups: Iterable[type[Options]]) -> dict[str, Any]:
    """The settings that `-a` arguments stand for. The setting's full name works too."""
    names: defaultdict[str, list[str]] = defaultdict(list)
    short_names = []
    for group in groups:
        for setting, declared in group.declared().items():
            short_names.append(declared.name)
            names[declared.name].append(setting)
            names[setting.lower()].append(setting)
    settings = {}
    for argument, value in arguments.items():
        meant = names[argument.lower().replace("-", "_")]
        if not meant:
            raise InputError(f"unknown argument {argument!r}; {_hint(argument, short_names)}")
        if len(meant) > 1:
            raise InputError(f"{argument!r} may mean {' or '.join(meant)}; give the full name")
        settings[meant[0]] = value
    return settings


def refuse_misspelt(settings: Iterable[Any], groups: Iterable[type[Options]]) -> None:
    """A setting with a group's prefix that the group lacks would silently do nothing."""
    names = [str(name) for name in settings]
    for group in groups:
        known = group.declared()
        for name in names:
            if name.upper().startswith(f"{group.prefix}_") and name not in known:
                raise InputError(f"unknown setting {name!r}; the nearest is {nearest(name, known)}")


def _hint(argument: str, short_names: Iterable[str]) -> str:
    hint = f"the nearest is {nearest(argument, short_names)!r}"
    if argument.startswith("out") and "out" not in hint:
        return f"{hint}, and items are saved with -O FILE"
    return f"{hint}, and Scrapy's settings are given with -s" if argument.isupper() else hint

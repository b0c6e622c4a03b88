"""Regular expressions that are compiled when first used. Most pages need few of ours."""

import re
from functools import cached_property
from typing import cast


class LazyPattern:
    def __init__(self, pattern: str, flags: int) -> None:
        self.pattern, self._flags = pattern, flags

    @cached_property
    def compiled(self) -> re.Pattern[str]:
        return re.compile(self.pattern, self._flags)

    def __getattr__(self, name: str) -> object:
        """Runs once for each method, which is then an attribute of the instance."""
        setattr(self, name, found := getattr(self.compiled, name))
        return found


def lazy_pattern(pattern: str, flags: int = 0) -> re.Pattern[str]:
    """Has the methods of a pattern, but is no argument for the functions of `re`."""
    return cast("re.Pattern[str]", LazyPattern(pattern, flags))

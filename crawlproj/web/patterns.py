"""Users' regular expressions, which run on text from the network and so need a time limit."""

import regex

TIME_LIMIT = 1.0


class SlowPatternError(Exception):
    pass


class Pattern:
    def __init__(self, source: str) -> None:
        self.source = source
        try:
            self._compiled = regex.compile(source)
        except (regex.error, RecursionError) as error:
            raise ValueError(f"{source!r} is not a regular expression: {error}") from error

    def found_in(self, text: str) -> bool:
        try:
            return self._compiled.search(text, timeout=TIME_LIMIT) is not None
        except TimeoutError:
            raise SlowPatternError(
                f"the regular expression {self.source!r} took more than {TIME_LIMIT:g} s"
            ) from None

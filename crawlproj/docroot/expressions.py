"""The common part of Apache's expression language: <If>, Require expr and their like."""

import operator
import re
from collections.abc import Callable
from typing import Any

from crawlproj.docroot.client import Client, parse_subnet
from crawlproj.docroot.file_tests import FILE_TESTS, passes_file_test
from crawlproj.docroot.patterns import ApachePattern, matches_wildcard
from crawlproj.docroot.request import Request, is_variable
from crawlproj.docroot.syntax import Directive

Test = Callable[[Request], bool]
Word = Callable[[Request], str]

_MAX_TOKENS = 300
_TOKEN = re.compile(
    r"""'[^'\\]*'|"[^"\\]*"|%\{[^}]*\}|/[^/]*/i?|m([#|!,;:@%^]).*?\1i?"""
    r"|-?\w+|&&|\|\||[=!<>]=|[=!]~|\S",
    re.ASCII,
)
ORDERINGS: dict[str, Callable[[Any, Any], bool]] = {
    **dict.fromkeys(("=", "==", "eq"), operator.eq),
    **dict.fromkeys(("!=", "ne"), operator.ne),
    **dict.fromkeys(("<", "lt"), operator.lt),
    **dict.fromkeys(("<=", "le"), operator.le),
    **dict.fromkeys((">", "gt"), operator.gt),
    **dict.fromkeys((">=", "ge"), operator.ge),
}
_UNARY_TESTS: dict[str, Callable[[str], bool]] = {
    "-n": bool,
    "-z": operator.not_,
    "-T": lambda text: text.lower() not in ("", "0", "off", "false", "no"),
}
_FUNCTIONS: dict[str, Callable[[Request, str, Directive], str]] = {
    **dict.fromkeys(("req", "http", "req_novary"), Request.header),
    **dict.fromkeys(("reqenv", "env"), Request.environment),
    "tolower": lambda request, text, line: text.encode("latin-1").lower().decode("latin-1"),
    "toupper": lambda request, text, line: text.encode("latin-1").upper().decode("latin-1"),
}


def leading_integer(text: str) -> int:
    match = re.match(r"\s*[-+]?[0-9]{1,18}", text, re.ASCII)
    return int(match[0]) if match else 0


def parse_expression(source: str, line: Directive) -> Test:
    return _Parser(source, line).whole()


class _Parser:
    def __init__(self, source: str, line: Directive) -> None:
        self._line = line
        self._tokens = [match[0] for match in _TOKEN.finditer(source)][::-1]
        self._unsupported = line.unknowable("this expression is not supported")

    def whole(self) -> Test:
        if len(self._tokens) > _MAX_TOKENS:
            raise self._unsupported
        test = self._any()
        if self._tokens:
            raise self._unsupported
        return test

    def _next(self) -> str:
        if not self._tokens:
            raise self._line.invalid("incomplete expression")
        return self._tokens.pop()

    def _accept(self, *tokens: str) -> str | None:
        return self._tokens.pop() if self._tokens and self._tokens[-1] in tokens else None

    def _expect(self, token: str) -> None:
        if self._next() != token:
            raise self._unsupported

    def _any(self) -> Test:
        tests = [self._all()]
        while self._accept("||", "or"):
            tests.append(self._all())
        return lambda request: any(test(request) for test in tests)

    def _all(self) -> Test:
        tests = [self._single()]
        while self._accept("&&", "and"):
            tests.append(self._single())
        return lambda request: all(test(request) for test in tests)

    def _single(self) -> Test:
        if self._accept("!", "not"):
            negated = self._single()
            return lambda request: not negated(request)
        if self._accept("("):
            test = self._any()
            self._expect(")")
            return test
        if constant := self._accept("true", "false"):
            return lambda request: constant == "true"
        if self._accept("-R"):
            in_subnet = self._subnet()
            return lambda request: in_subnet(request.client)
        name = self._accept(*_UNARY_TESTS, *FILE_TESTS)
        word = self._word()
        if name is None:
            return self._comparison(word, self._next())
        if name in _UNARY_TESTS:
            return lambda request: _UNARY_TESTS[name](word(request))
        return lambda request: passes_file_test(name, word(request), request.site, self._line)

    def _subnet(self) -> Callable[[Client], bool]:
        subnet = parse_subnet(self._next().strip("'\""), self._line)
        if subnet is None:
            raise self._line.invalid("bad IP address")
        return lambda client: client.in_subnet(subnet)

    def _comparison(self, left: Word, sign: str) -> Test:
        if sign in ("=~", "!~"):
            pattern = self._pattern()
            return lambda request: (pattern.search(left(request)) is None) == (sign == "!~")
        if sign in ("in", "-in"):
            self._expect("{")
            words = [self._word()]
            while self._accept(","):
                words.append(self._word())
            self._expect("}")
            return lambda request: any(left(request) == word(request) for word in words)
        if sign == "-ipmatch":
            return self._address_test(left)
        right = self._word()
        if sign in ("-strmatch", "-strcmatch"):
            fold = str.lower if sign == "-strcmatch" else str
            return lambda request: matches_wildcard(fold(right(request)), fold(left(request)))
        compare = ORDERINGS.get(sign.removeprefix("-"))
        if compare is None:
            raise self._unsupported
        convert = leading_integer if sign[-1].isalpha() else str
        return lambda request: compare(convert(left(request)), convert(right(request)))

    def _address_test(self, address: Word) -> Test:
        in_subnet = self._subnet()

        def test(request: Request) -> bool:
            try:
                return in_subnet(Client.at(address(request), None))
            except ValueError:
                raise self._line.unknowable("needs a DNS look-up") from None

        return test

    def _pattern(self) -> ApachePattern:
        token = self._next()
        body = token.removeprefix("m").removesuffix("i")
        if len(body) < 2 or token[0] not in "m/" or body[0] != body[-1] or body[0].isalnum():
            raise self._unsupported
        return ApachePattern(body[1:-1], self._line, ignore_case=token.endswith("i"))

    def _word(self) -> Word:
        parts = [self._atom()]
        while self._accept("."):
            parts.append(self._atom())
        return lambda request: "".join(part(request) for part in parts)

    def _atom(self) -> Word:
        token = self._next()
        if token.lower() in _FUNCTIONS and self._accept("("):
            argument = self._word()
            self._expect(")")
            return lambda request: _FUNCTIONS[token.lower()](request, argument(request), self._line)
        if len(token) > 1 and token[0] in "'\"" and not re.search(r"\$[0-9]", token):
            token = token[1:-1]
        elif token.isalpha() and not self._accept("("):
            raise self._line.invalid("a string needs quotes")
        elif not token.startswith("%{") and not token.isdecimal():
            raise self._unsupported
        if not all(is_variable(name.upper()) for name in re.findall(r"%\{([^:}]*)\}", token)):
            raise self._line.invalid("unknown variable")
        return lambda request: re.sub(r"%\{(.*?)\}", lambda m: self._look_up(m[1], request), token)

    def _look_up(self, name: str, request: Request) -> str:
        function, colon, argument = name.partition(":")
        if colon and function.lower() in _FUNCTIONS:
            return _FUNCTIONS[function.lower()](request, argument, self._line)
        value = request.variable(name.upper(), self._line)
        if value is None:
            raise self._line.unknowable("unfamiliar variable")
        return value

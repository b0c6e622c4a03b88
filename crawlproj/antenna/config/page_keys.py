"""What the keys of a page mean. A .wdb block, a table's row and a urlwatch job all come here."""

import unicodedata
from datetime import timedelta
from typing import get_args

from crawlproj.antenna.config.headers import looks_secret, parse_header
from crawlproj.antenna.config.model import Method, Target, holds_login
from crawlproj.antenna.config.wdb_syntax import BLOCK_KEYS, Remark, WdbBlock, suggestion
from crawlproj.utils.text import similar
from crawlproj.utils.times import parse_interval
from crawlproj.web.urls import MalformedUrlError, parse_typed

# EXTCMD, from a fork of WDB, had curl or w3m do the download.
METHODS: dict[str, Method] = {method: method for method in get_args(Method)} | {"EXTCMD": "GET2"}
ANSWERS = {
    **dict.fromkeys(("yes", "y", "true", "on", "1", "はい"), True),
    **dict.fromkeys(("no", "n", "false", "off", "0", "いいえ"), False),
}
_LONGEST_WORD = 80


def read_target(
    block: WdbBlock, remarks: list[Remark], *, method: Method = "GET", has_markup: bool = False
) -> Target:
    """`method` is the default of this kind of file. Slips are added to `remarks`."""
    _remark_on_expressions(block, remarks)
    url, url_problem = read_address(block, "URI", remarks)
    virtual, virtual_problem = read_address(block, "VIRTUAL", remarks)
    private = _answer(block, "PRIVATE", remarks)
    return Target(
        name=block.name,
        url=url,
        virtual=virtual,
        title=block.value("TITLE"),
        author=block.value("AUTHOR"),
        comment=block.value("COMMENT"),
        method=_method(block, remarks, method),
        key=block.value("KEY"),
        line=block.line,
        problem=url_problem or virtual_problem,
        select=block.value("SELECT"),
        ignore=block.value("IGNORE"),
        reverts=_answer(block, "REVERTS", remarks),
        private=_looks_private(block, url, virtual) if private is None else private,
        has_markup=has_markup,
        drop=block.value("DROP"),
        when=block.value("WHEN"),
        headers=_headers(block, remarks),
        render=bool(_answer(block, "RENDER", remarks)),
        every=_interval(block, remarks),
    )


def _interval(block: WdbBlock, remarks: list[Remark]) -> timedelta | None:
    field = block.find("EVERY")
    if field is None or not field.value:
        return None
    try:
        return parse_interval(field.value[:_LONGEST_WORD])
    except ValueError as error:
        remarks.append(Remark(field.line, f"EVERY is ignored: {error}"))
        return None


def _headers(block: WdbBlock, remarks: list[Remark]) -> tuple[tuple[str, str], ...]:
    headers = []
    for field in block.find_all("HEADER"):
        try:
            headers.append(parse_header(field.value))
        except ValueError as error:
            remarks.append(Remark(field.line, f"HEADER is ignored: {error}"))
    return tuple(headers)


def _looks_private(block: WdbBlock, url: str, virtual: str) -> bool:
    # Publishing cannot be undone, so a key that looks like a misspelt PRIVATE counts as one.
    return (
        holds_login(url)
        or holds_login(virtual)
        or any(looks_secret(field.value) for field in block.find_all("HEADER"))
        or any(
            similar(field.key, BLOCK_KEYS["PAGE"]) == "PRIVATE"
            for field in block.fields
            if field.key not in BLOCK_KEYS["PAGE"]
        )
    )


def _answer(block: WdbBlock, key: str, remarks: list[Remark]) -> bool | None:
    """An unreadable value is yes, which neither publishes a page nor misses a change."""
    field = block.find(key)
    if field is None or not field.value:
        return None
    word = _word(field.value).lower()
    if word not in ANSWERS:
        remarks.append(Remark(field.line, f"{key} takes yes or no; {field.value!r} is read as yes"))
    return ANSWERS.get(word, True)


def _word(value: str) -> str:
    # NFKC takes quadratic time over a heap of combining marks.
    return unicodedata.normalize("NFKC", value[:_LONGEST_WORD])


def read_address(block: WdbBlock, key: str, remarks: list[Remark]) -> tuple[str, str]:
    """Return the URL and no problem, or the text as typed and what is wrong with it."""
    field = block.find(key)
    if field is None or not field.value:
        return "", ""
    try:
        return parse_typed(field.value), ""
    except MalformedUrlError as error:
        problem = f"bad {key}: {error}"
        remarks.append(Remark(field.line, f"{block.name!r} cannot be checked: {problem}"))
        return field.value, problem


def _method(block: WdbBlock, remarks: list[Remark], default: Method) -> Method:
    field = block.find("METHOD")
    if field is None or not field.value:
        return default
    name = _word(field.value).upper()
    if name not in METHODS:
        hint = suggestion(name, get_args(Method))
        remarks.append(
            Remark(field.line, f"unknown METHOD {field.value!r} is read as {default}{hint}")
        )
    return METHODS.get(name, default)


def _remark_on_expressions(block: WdbBlock, remarks: list[Remark]) -> None:
    for key in ("SELECT", "DROP", "WHEN"):
        if (field := block.find(key)) and field.value:
            try:
                check_expression(key, field.value)
            except ValueError as error:
                remarks.append(Remark(field.line, f"bad {key}: {error}"))


def check_expression(key: str, value: str) -> None:
    """Raises ValueError for a bad SELECT, DROP or WHEN. Their parsers are slow to import."""
    if key == "WHEN":
        from crawlproj.antenna.checking.condition import check_condition

        check_condition(value)
    else:
        from crawlproj.antenna.content.selectors.narrowing import check_selector

        check_selector(value)

"""Reads the examples of a Markdown page: its fenced blocks, and the comments that direct them."""

import re
from dataclasses import dataclass, field

from markdown_it import MarkdownIt

_COMMENT = re.compile(r"<!--\s*([a-z]+):\s*(.*?)\s*-->", re.DOTALL)
_ACTIONS = {"edit", "run"}
_MARKS = {"file", "exit", "skip", "needs"}


@dataclass
class Block:
    """A fenced block with the marks above it, or an action, whose name stands as its `kind`."""

    line: int
    kind: str
    text: str
    marks: dict = field(default_factory=dict)


def read_blocks(markdown):
    marks = {}
    for token in MarkdownIt().parse(markdown):
        if token.type == "fence":
            yield Block(token.map[0] + 1, token.info.strip(), token.content, marks)
            marks = {}
        elif token.type == "html_block":
            for name, value in _COMMENT.findall(token.content):
                if name in _ACTIONS:
                    yield Block(token.map[0] + 1, name, value)
                else:
                    assert name in _MARKS, f"line {token.map[0] + 1}: unknown comment {name!r}"
                    marks[name] = value


def commands_with_output(console):
    """Each `$ command` of a console block, continued lines joined, with the output below it."""
    before, *entries = re.split(r"^\$ ", console, flags=re.MULTILINE)
    assert not before, "a console block must start with `$ `"
    for entry in entries:
        command, output = re.fullmatch(r"((?:.*\\\n)*.*)\n((?s:.*))", entry).groups()
        yield command.replace("\\\n", " "), output

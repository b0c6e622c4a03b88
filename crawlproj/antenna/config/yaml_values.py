"""Reads YAML as plain text, lists and mappings that know their lines. It builds no object."""

import re
from dataclasses import dataclass, field

import yaml

from crawlproj.utils.errors import InputError

MAX_YAML_CHARACTERS = 4_000_000
# A few lines of aliases can stand for billions of values.
_MOST_VALUES = 500_000
_MOST_EXPANDED_CHARACTERS = 32_000_000
_FENCE = re.compile(r"^```\w*", re.MULTILINE)  # around text that was copied from Markdown
_CONTROL = re.compile(r"[\0-\x08\v\f\x0e-\x1f\x7f-\x84\x86-\x9f\ud800-\udfff\ufffe\uffff]")
_BLANKS = {"\t": "a tab", "\xa0": "a no-break space", "\u3000": "a full-width space"}
# In the indentation, or after a key. YAML allows a tab only in the second place.
_WRONG_BLANK = re.compile(r"[- ]*+(?:[\w-]++:(?!\t))?([\t\xa0\u3000])")
_DEEPEST = 40
_TAG = "tag:yaml.org,2002:"
_PLAIN_TAGS = ("map", "seq", "str", "int", "float", "bool", "null", "timestamp", "value")


class _Composer(yaml.composer.Composer, yaml.resolver.Resolver):
    """Takes only the events from libyaml, whose own composer overflows the C stack when nested."""

    def __init__(self, text: str) -> None:
        yaml.composer.Composer.__init__(self)
        yaml.resolver.Resolver.__init__(self)
        parser = getattr(yaml, "CSafeLoader", yaml.SafeLoader)(text)
        self.check_event, self.peek_event = parser.check_event, parser.peek_event
        self.get_event = parser.get_event


@dataclass
class Value:
    """A scalar is its text as typed, so that `name: 007` and `no` stay as they are."""

    line: int
    text: str = ""
    items: "list[Value]" = field(default_factory=list)
    keys: "dict[str, Value]" = field(default_factory=dict)

    def __bool__(self) -> bool:
        return bool(self.text or self.items or self.keys)

    def text_of(self, key: str) -> str:
        return self.keys[key].text if key in self.keys else ""


def read_documents(text: str, file_name: str) -> list[Value]:
    if len(text) > MAX_YAML_CHARACTERS:
        raise InputError(f"{file_name}: YAML may hold at most {MAX_YAML_CHARACTERS:,} characters")
    text = _FENCE.sub("", text)
    if control := _CONTROL.search(text):
        line = text.count("\n", 0, control.start()) + 1
        raise InputError(f"{file_name}:{line}: not valid YAML: a control character")
    expander = _Expander(file_name)
    try:
        composer = _Composer(text)
        documents = []
        while composer.check_node() and (node := composer.get_node()):
            documents.append(expander.value(node))
    except yaml.MarkedYAMLError as error:
        # The error's own text quotes the line, which may hold a secret.
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        cause = _wrong_blank(text, line) or error.problem
        raise InputError(f"{file_name}:{line}: not valid YAML: {cause}") from None
    except RecursionError:
        raise InputError(f"{file_name}: the YAML is nested too deeply") from None
    return documents


def _wrong_blank(text: str, line: int) -> str:
    """Such a blank cannot be seen, and the parser may stumble only on the line after it."""
    lines = text.split("\n")
    for number in (line, line - 1):
        if 0 < number <= len(lines) and (found := _WRONG_BLANK.match(lines[number - 1])):
            return f"line {number} has {_BLANKS[found[1]]} where a plain blank belongs"
    return ""


class _Expander:
    def __init__(self, file_name: str) -> None:
        self._file_name = file_name
        self._values = self._characters = 0

    def value(self, node: yaml.Node, depth: int = 0) -> Value:
        value = Value(node.start_mark.line + 1)
        self._values += 1
        self._characters += len(node.value)
        place = f"{self._file_name}:{value.line}"
        if self._values > _MOST_VALUES or self._characters > _MOST_EXPANDED_CHARACTERS:
            raise InputError(f"{place}: the YAML is too large once its aliases are expanded")
        if depth > _DEEPEST:
            raise InputError(f"{place}: the YAML is nested too deeply")
        if (tag := node.tag.removeprefix(_TAG)) not in _PLAIN_TAGS:
            raise InputError(f"{place}: the YAML tag {tag!r} is not read")
        if isinstance(node, yaml.SequenceNode):
            value.items = [self.value(item, depth + 1) for item in node.value]
        elif isinstance(node, yaml.MappingNode):
            value.keys = self._keys(node, depth + 1)
        elif tag != "null":
            value.text = node.value
        return value

    def _keys(self, node: yaml.MappingNode, depth: int) -> dict[str, Value]:
        keys: dict[str, Value] = {}
        for key, child in node.value:
            value = self.value(child, depth)
            if key.tag == f"{_TAG}merge":
                for merged in value.items or [value]:
                    keys = merged.keys | keys
            else:
                name = self.value(key, depth)
                value.line = name.line
                keys[name.text] = value
        return keys

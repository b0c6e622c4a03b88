"""Evaluates XPath 1.0, in bounded time and without extension functions."""

import json
import math
import re
from typing import Any

from lxml import etree
from selectolax.lexbor import LexborNode

from crawlproj.antenna.content.selectors.syntax import Selector
from crawlproj.antenna.content.selectors.trial import SURELY_QUICK_STEPS, passes_trial
from crawlproj.utils.text import xml_safe

_LITERAL = re.compile(r""""[^"]*+"|'[^']*+'""")
# Each of these may visit every node once for each node that is already in hand.
_WIDE_STEP = re.compile(r"//|::|\.\.|\||\bid\s*\(|(?<![\w*\])./])/")
_PREFIX = re.compile(r"(?<![\w.-])([^\W\d][\w.-]*+):(?!:)")
_CALL = re.compile(r"(?<![\w.:-])([^\W\d][\w.-]*+(?::[\w.-]++)?)\s*+\(")
_CALLABLE = frozenset(
    """and boolean ceiling comment concat contains count div false floor id lang last local-name
    mod name namespace-uri node normalize-space not number or position processing-instruction
    round starts-with string string-length substring substring-after substring-before sum text
    translate true""".split()
)
_NOT_IN_NAME = re.compile(r"^[^A-Za-z_]|[^A-Za-z0-9_.-]")
_TRIAL = """
import json
from lxml import etree
parser = etree.XMLParser(huge_tree=True, resolve_entities=False)
root = etree.fromstring(sys.stdin.buffer.read(), parser)
try:
    etree.XPath(sys.argv[1], namespaces=json.loads(sys.argv[2]), regexp=False)(root)
except etree.XPathError:
    pass
"""


def check_xpath(selector: Selector) -> None:
    prefixes = _PREFIX.findall(_LITERAL.sub("''", selector.text))
    _evaluate(etree.Element("html"), selector, selector.text, dict.fromkeys(prefixes, "urn:any"))


def xpath_results(root: Any, selector: Selector, path: str = "") -> list[Any]:
    """Elements, lxml's strings that know their element, or one plain computed string."""
    path = path or selector.text
    bare = _LITERAL.sub("''", path)
    namespaces = _namespaces(root, set(_PREFIX.findall(bare)) - {"xml"})
    nodes = int(root.xpath("count(//node())"))
    if nodes ** len(_WIDE_STEP.findall(bare)) > SURELY_QUICK_STEPS and not passes_trial(
        selector, _TRIAL, etree.tostring(root), path, json.dumps(namespaces)
    ):
        raise selector.error("cannot be applied: the body is malformed or nested too deeply")
    found = _evaluate(root, selector, path, namespaces)
    if isinstance(found, list):
        return [each[1] if isinstance(each, tuple) else each for each in found]
    if isinstance(found, bool):
        return [str(found).lower()]
    if isinstance(found, float):
        return [] if math.isnan(found) else [f"{found:.15g}"]
    return [str(found)] if found else []


def _evaluate(root: Any, selector: Selector, path: str, namespaces: dict[str, str]) -> Any:
    for name in _CALL.findall(_LITERAL.sub("''", path)):
        if name not in _CALLABLE:
            raise selector.invalid(f"XPath 1.0 has no function {name}()")
    try:
        return etree.XPath(path, namespaces=namespaces, regexp=False)(root)
    except (etree.XPathError, ValueError) as error:
        raise selector.invalid(error) from error


def _namespaces(root: Any, prefixes: set[str]) -> dict[str, str]:
    """A prefix means what the document says. One that it does not declare matches nothing."""
    declared: dict[str, str] = {}
    for element in root.iter("*") if prefixes else ():
        declared = element.nsmap | declared
        if prefixes <= declared.keys():
            break
    return {prefix: declared.get(prefix) or "urn:undeclared" for prefix in prefixes}


class PageCopy:
    """A page's tree in lxml. lxml's own parser builds another tree than a browser: no tbody."""

    def __init__(self, top: LexborNode) -> None:
        self.root: Any = etree.Element("html", _attributes(top))
        self.nodes: dict[Any, LexborNode] = {self.root: top}
        # By lxml's element, and whether the text is its tail.
        self.texts: dict[tuple[Any, bool], list[LexborNode]] = {}
        waiting = [self.root]
        while waiting:
            waiting += self._copy_children(waiting.pop())

    def _copy_children(self, parent: Any) -> list[Any]:
        children: list[Any] = []
        node = self.nodes[parent].first_child
        while node is not None:
            if node.is_text_node:
                holder, side = (children[-1], "tail") if children else (parent, "text")
                text = xml_safe(node.text_content or "")
                setattr(holder, side, (getattr(holder, side) or "") + text)
                self.texts.setdefault((holder, bool(children)), []).append(node)
            elif node.is_element_node or node.is_comment_node:
                parent.append(child := _copy(node))
                self.nodes[child] = node
                children.append(child)
            node = node.next
        return children


def _copy(node: LexborNode) -> Any:
    if node.is_comment_node:
        comment = etree.Comment("")
        comment.text = re.sub(r"-(?=-|\Z)", "- ", xml_safe(node.comment_content or ""))
        return comment
    return etree.Element(_NOT_IN_NAME.sub("_", node.tag or "_"), _attributes(node))


def _attributes(node: LexborNode) -> dict[str, str]:
    return {
        _NOT_IN_NAME.sub("_", name): xml_safe(value or "")
        for name, value in node.attributes.items()
        if name and name != "xmlns"
    }

"""Describes the interface of the crawlproj that is on Python's path.

`python -m tests.released.interface` prints it. interface.json is that output for commit ecfc0f4.
"""

import ast
import importlib
import inspect
import json
import pkgutil
from dataclasses import fields
from pathlib import Path

import crawlproj


def names():
    """Every public name with its parameters, or with None if it is not a function or class."""
    found = {}
    for each in pkgutil.walk_packages(crawlproj.__path__, "crawlproj."):
        if "._" not in each.name:
            module = importlib.import_module(each.name)
            found[each.name] = None
            for name in _defined_in(module):
                found |= _described(f"{each.name}.{name}", getattr(module, name))
    return found


def parameters(function):
    """As in `url *, depth=`, where `=` marks one with a default."""
    try:
        signature = inspect.signature(function)
    except ValueError:
        return None
    marks = {"VAR_POSITIONAL": "*", "VAR_KEYWORD": "**", "KEYWORD_ONLY": "*,"}
    return " ".join(
        f"{marks.get(each.kind.name, '')}{name}{'' if each.default is each.empty else '='}"
        for name, each in signature.parameters.items()
    )


def settings():
    from crawlproj import settings as module
    from crawlproj.options.admin import AdminOptions

    groups = [AdminOptions, *(group for spider in _spiders() for group in spider.option_groups)]
    declared = {
        name: str(field.default) for group in groups for name, field in group.declared().items()
    }
    return declared | {name: None for name in vars(module) if name.isupper()}


def components():
    """The dotted paths that a user's settings may name, to move them or switch them off."""
    from crawlproj import settings as module

    tables = [each for name, each in vars(module).items() if name.isupper() and type(each) is dict]
    tables += [spider.pipelines for spider in _spiders()]
    words = {str(word) for table in tables for pair in table.items() for word in pair}
    return sorted(word for word in words if word.startswith("crawlproj."))


def item_fields():
    from crawlproj.items import feed_fields

    return {spider.name: feed_fields(spider.item_class) for spider in _spiders()}


def item_attributes():
    return {each.name: [field.name for field in fields(each.item_class)] for each in _spiders()}


def commands():
    from crawlproj import commands as package

    return [each.name for each in pkgutil.iter_modules(package.__path__) if each.name[0] != "_"]


def routes(folder):
    from crawlproj.admin.wsgi import create_app

    rules = create_app([folder / "config.wdb"]).url_map.iter_rules()
    return sorted(f"{method} {rule}" for rule in rules for method in rule.methods & {"GET", "POST"})


def _spiders():
    from crawlproj.spiders import antenna, site, sitemap

    return site.SiteSpider, antenna.AntennaSpider, sitemap.SitemapSpider


def _defined_in(module):
    found = list(getattr(module, "__all__", ()))
    for node in ast.parse(Path(module.__file__).read_bytes()).body:
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
            found.append(node.name)
        elif isinstance(node, ast.Assign | ast.AnnAssign):
            names = (each for each in ast.walk(node) if isinstance(each, ast.Name))
            found += [each.id for each in names if isinstance(each.ctx, ast.Store)]
    return [name for name in found if name[0] != "_" and name != "logger" and name in vars(module)]


def _described(path, value):
    is_ours = str(getattr(value, "__module__", "")).startswith("crawlproj")
    is_code = inspect.isclass(value) or inspect.isfunction(inspect.unwrap(value))
    found = {path: parameters(value) if is_ours and is_code else None}
    if is_ours and inspect.isclass(value):
        for name, member in vars(value).items():
            is_method = inspect.isroutine(member) and callable(getattr(value, name, None))
            if name[0] != "_" and (is_method or isinstance(member, property)):
                found[f"{path}.{name}"] = parameters(getattr(value, name)) if is_method else None
    return found


if __name__ == "__main__":
    import os
    import tempfile

    with tempfile.TemporaryDirectory() as scratch:
        os.environ["XDG_STATE_HOME"] = scratch
        parts = (settings, components, item_fields, item_attributes, commands, names)
        described = {"routes": routes(Path(scratch))} | {each.__name__: each() for each in parts}
    print(json.dumps(described, indent=1))

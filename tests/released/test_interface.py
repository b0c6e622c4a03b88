"""A program that was written against release 0.1 keeps working."""

import json
import pkgutil
import subprocess
import sys
from enum import EnumType
from pathlib import Path

import pytest

from tests.released import interface

HERE = Path(__file__).parent
RELEASED = json.loads((HERE / "interface.json").read_bytes())
# Plumbing between our own modules, which no outside program could call to any purpose.
REMOVED = {line.partition("#")[0].strip() for line in (HERE / "removed.txt").open()} - {""}


def is_removed(path):
    parts = path.split(".")
    return any(".".join(parts[:end]) in REMOVED for end in range(1, len(parts) + 1))


def accepts(now, released):
    """Whether every call that fitted the released parameters still fits."""
    now, released = now.split(), released.split()
    kept = [each if each in released else each.removesuffix("=") for each in now]
    by_place = [each for each in released if not each.startswith("*")]
    added = [each for each in now if each not in released and each[:-1] not in released]
    return (
        kept[: len(by_place)] == by_place
        and all(each in kept or each.removeprefix("*,") in kept for each in released)
        and all(each.endswith("=") or (each[0] == "*" and "," not in each) for each in added)
    )


def fault_of(path, released):
    try:
        value = pkgutil.resolve_name(path)
    except (ImportError, AttributeError) as error:
        return f"{path}: {error}"
    if isinstance(value, EnumType):  # Its parameters are Python's, and differ between versions.
        return None
    if released is not None and not accepts(now := interface.parameters(value) or "", released):
        return f"{path}({released}) is now ({now})"
    return None


def test_every_name_is_reachable_with_its_arguments():
    names = {path: each for path, each in RELEASED["names"].items() if not is_removed(path)}
    assert list(filter(None, map(fault_of, names, names.values()))) == []


def test_the_list_of_removed_names_holds_nothing_that_is_still_there():
    assert [path for path in REMOVED if not fault_of(path, RELEASED["names"][path])] == []


@pytest.mark.parametrize(
    ("now", "fits"),
    [("a b= *,c=", True), ("a= b= d= *,c=", True), ("b= a *,c=", False), ("a b *,c=", False),
     ("a b=", False), ("a b= *,c= *,d", False)],
)  # fmt: skip
def test_the_comparison_of_parameters(now, fits):
    assert accepts(now, "a b= *,c=") is fits


def test_settings_keep_their_names_and_defaults():
    assert RELEASED["settings"].items() <= interface.settings().items()


@pytest.mark.parametrize("path", [*RELEASED["components"], "crawlproj.admin.wsgi.create_app"])
def test_documented_paths_do_not_move(path):
    module = path.rpartition(".")[0]
    assert f"{pkgutil.resolve_name(path).__module__}.".startswith(f"{module}.")


@pytest.mark.parametrize("spider", RELEASED["item_fields"])
def test_new_item_fields_come_after_the_released_ones(spider):
    released = RELEASED["item_fields"][spider]
    assert interface.item_fields()[spider][: len(released)] == released
    assert set(RELEASED["item_attributes"][spider]) <= set(interface.item_attributes()[spider])


def test_the_commands_are_there():
    assert set(RELEASED["commands"]) <= set(interface.commands())
    for script in ("crawlproj", "wcheet", "sitemapgen"):
        command = [Path(sys.executable).with_name(script), "--version"]
        assert b"crawlproj" in subprocess.run(command, capture_output=True, check=True).stdout


def test_the_admin_routes_are_there(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path))
    monkeypatch.setenv("SCRAPY_SETTINGS_MODULE", "crawlproj.settings")
    assert set(RELEASED["routes"]) <= set(interface.routes(tmp_path))


def test_a_moved_module_is_the_same_module_under_both_names():
    from crawlproj import times
    from crawlproj.antenna.remotes import Hearsay, index
    from crawlproj.utils import times as moved

    assert times is moved
    assert Hearsay is index.RemoteReport


def test_the_project_itself_uses_no_old_name():
    code = (
        "import pkgutil, sys, crawlproj; sys.meta_path.pop(0)\n"
        "for each in pkgutil.walk_packages(crawlproj.__path__, 'crawlproj.'):\n"
        "    each.name.endswith('__main__') or __import__(each.name)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)

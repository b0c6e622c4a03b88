"""Checks a `crawlproj` command that cannot be run: its flags, arguments and settings must exist."""

import re
import shlex
from functools import cache
from importlib import import_module
from pathlib import Path

from scrapy.cmdline import ScrapyArgumentParser
from scrapy.settings import Settings

import crawlproj
from crawlproj.commands._search import _SearchConsole
from crawlproj.options import refuse_misspelt, settings_for

_COMMAND = re.compile(r"(?:^|[\s/])crawlproj +([a-z]+ .*)")
_SPIDER_OF = {"admin": "antenna", "explain": "sitemap", "linkcheck": "sitemap"}


def check_commands(script):
    for line in script.replace("\\\n", " ").splitlines():
        if not line.lstrip().startswith("#") and (found := _COMMAND.search(line)):
            try:
                _check(*_words(found[1]))
            except (Exception, SystemExit) as error:
                raise AssertionError(f"{line.strip()}\n{error!r}") from error


def _words(command):
    """Up to the first pipe, redirection or comment."""
    lexer = shlex.shlex(command, posix=True, punctuation_chars=True)
    lexer.whitespace_split = True
    for word in lexer:
        if word in ("|", "||", "&", "&&", ";", ">", ">>", ")"):
            return
        yield word


def _check(name, *words):
    if {"-h", "--help"} & set(words):
        return
    if name == "search":
        _SearchConsole(words).parse_intermixed_args()
        return
    command = import_module(f"crawlproj.commands.{name}").Command()
    command.settings = Settings()
    parser = ScrapyArgumentParser(conflict_handler="resolve")
    command.add_options(parser)
    options, rest = parser.parse_known_args(words)
    assert not [word for word in rest if word.startswith("-")], "unknown flag"
    if name == "crawl" or name in _SPIDER_OF:
        spider = _SPIDER_OF.get(name) or rest.pop()
        assert name != "crawl" or not rest, "stray words"
        _check_options(
            spider, options.arguments if name == "admin" else options.spargs, options.set
        )


def _check_options(spider, arguments, settings):
    module = import_module(f"crawlproj.spiders.{spider}")
    groups = getattr(module, f"{spider.title()}Spider").option_groups
    settings_for(dict(each.split("=", 1) for each in arguments), groups)
    names = [each.partition("=")[0] for each in settings]
    refuse_misspelt(names, groups)
    known = {*Settings(), *(name for group in groups for name in group.declared())}
    for name in set(names) - known:
        assert f'"{name}"' in _source(), f"nothing reads the setting {name}"


@cache
def _source():
    return "".join(x.read_text("utf-8") for x in Path(crawlproj.__file__).parent.rglob("*.py"))

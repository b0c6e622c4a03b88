from dataclasses import dataclass

import pytest

from crawlproj.options import Options, option, refuse_misspelt, settings_for, values
from crawlproj.options.maintext import MaintextOptions
from crawlproj.options.site import SiteOptions
from crawlproj.spiders.site import SiteSpider
from crawlproj.utils.errors import InputError
from tests.support.command import COMMAND
from tests.support.server import page

GROUPS = (SiteOptions, MaintextOptions)


@dataclass(frozen=True)
class Sample(Options):
    prefix = "SAMPLE"

    on: bool = option(values.flag, True, "")
    names: tuple[str, ...] = option(values.list_of(values.text), (), "")
    urls: tuple[str, ...] = option(values.urls, (), "")
    most: int | None = option(values.limit(1), 5, "")


@pytest.mark.parametrize(
    ("name", "given", "value"),
    [
        ("on", "False", False),
        ("on", False, False),
        ("on", "", True),
        ("names", "a, b,", ("a", "b")),
        ("names", ["a", "b"], ("a", "b")),
        ("urls", "a.test/x,y\nhttp://b.test", ("https://a.test/x,y", "http://b.test/")),
        ("most", "１２", 12),
        ("most", "none", None),
    ],
)
def test_values_read_alike_from_a_command_line_and_a_module(name, given, value):
    assert getattr(Sample.read({f"SAMPLE_{name.upper()}": given}), name) == value


@pytest.mark.parametrize(
    ("name", "given"), [("on", "maybe"), ("most", "0"), ("most", "1.5"), ("urls", "file:///x")]
)
def test_a_bad_value_is_named_in_both_spellings(name, given):
    with pytest.raises(InputError, match=rf"^{name} \(SAMPLE_{name.upper()}\): "):
        Sample.read({f"SAMPLE_{name.upper()}": given})


def test_arguments_take_the_short_and_the_full_name():
    arguments = {"max-pages": 1, "SITE_DEPTH": 2, "engine": "none"}
    assert settings_for(arguments, GROUPS) == {
        "SITE_MAX_PAGES": 1,
        "SITE_DEPTH": 2,
        "MAINTEXT_ENGINE": "none",
    }


def test_a_setting_in_lower_case_is_refused():
    with pytest.raises(InputError, match="SITE_DEPTH"):
        refuse_misspelt(["site_depth"], GROUPS)


def test_the_argument_wins_over_the_setting(serve, crawl):
    server = serve({"/": page("home", "a"), "/a": page("a", "b"), "/b": page("b")})
    assert set(crawl("site", SITE_URL=server.url(), SITE_DEPTH=0, depth=1, _job="x").by_path) == {
        "/",
        "/a",
    }


@pytest.mark.parametrize(
    ("spider", "options", "words"),
    [
        ("site", {"dpeth": 2}, ["dpeth", "'depth'"]),
        ("site", {"SITE_DEPHT": 2}, ["SITE_DEPHT", "SITE_DEPTH"]),
        ("site", {"scope": "hots"}, ["SITE_SCOPE", "'hots'", "nearest is 'host'"]),
        ("site", {"deny": "("}, ["SITE_DENY", "regular expression"]),
        ("site", {"url_file": "none.txt"}, ["none.txt", "No such file"]),
        ("site", {"DOWNLOAD_DELAY": "fast"}, ["DOWNLOAD_DELAY", "'fast'"]),
        ("site", {"LOG_LEVEL": "verbose"}, ["log level", "'verbose'"]),
        ("site", {"FEEDS": "{bad"}, ["FEEDS", "JSON"]),
        ("site", {"FEEDS": '{"x": {"format": "jsn"}}'}, ["'jsn'", "'json'"]),
        ("site", {"FEEDS": '{"%(nmae)s.json": {}}'}, ["'nmae'", "'name'"]),
        ("site", {"FEED_EXPORT_FIELDS": "url,titel"}, ["'titel'", "'title'"]),
        ("site", {"emit": "changed"}, ["SITE_EMIT", "SITE_STATE"]),
        ("sitemap", {"output": "items.jsonl"}, ["items.jsonl", "-O"]),
        ("sitemap", {"root": "nowhere"}, ["SITEMAP_ROOT", "nowhere"]),
        ("antenna", {}, ["ANTENNA_CONFIG"]),
        ("sitemaps", {}, ["'sitemaps'", "'sitemap'"]),
        ("https://a.test/", {}, ["crawl site -a url=URL"]),
    ],
)
def test_a_refused_run_says_one_line_and_touches_nothing(serve, crawl, spider, options, words):
    server = serve({"/": page("home")})
    crawl.feed.write_text('{"old": 1}\n')
    run = crawl(spider, url=server.url(), expect=2, **options)
    (line,) = run.stderr.splitlines()
    assert [word for word in words if word not in line] == []
    assert (server.seen, run.items) == ([], [{"old": 1}])


def test_a_spider_given_as_the_command_gets_a_hint(crawl):
    assert "crawlproj crawl site" in crawl.wait(crawl.popen([COMMAND, "site"]), expect=2).stderr


def test_help_lists_a_spiders_options(crawl):
    shown = crawl.wait(crawl.popen([COMMAND, "crawl", "site", "-h"])).stdout
    assert "scope, SITE_SCOPE  [prefix]" in shown


def test_a_short_name_of_two_settings_is_refused():
    with pytest.raises(InputError, match="'timeout' may mean DOCUMENT_TIMEOUT or RENDER_TIMEOUT"):
        settings_for({"timeout": "5"}, SiteSpider.option_groups)
    assert settings_for({"render_timeout": "5"}, SiteSpider.option_groups) == {
        "RENDER_TIMEOUT": "5"
    }

"""Whatever is typed as a selector, a WHEN, an EVERY or YAML, it works or gives its own error."""

from contextlib import contextmanager, suppress
from datetime import timedelta

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from crawlproj.antenna.checking.condition import UndecidedError, check_condition, is_met
from crawlproj.antenna.config.page_keys import check_expression
from crawlproj.antenna.config.urlwatch import parse_jobs
from crawlproj.antenna.content import ContentError
from crawlproj.antenna.content.reading import read_content
from crawlproj.utils.errors import InputError
from crawlproj.utils.times import format_interval, parse_interval
from tests.antenna.made_checks import NOW, TOKYO
from tests.properties.strategies import damaged, seeded, titles

URL = "http://a.test/"
BODIES = {
    "text/html": "<main><p class=a>One <a href=x>link</a><ul><li>5<li>6</ul></main>",
    "application/json": '{"a": [{"b": 1}, {"b": "two"}], "c": null}',
    "application/xml": "<r><p class='a'>One</p><li>5</li></r>",
    "application/rss+xml": "<rss><channel><item><title>One</title></item></channel></rss>",
}
SELECTORS = (
    *("main p.a:not(li), ul > li:nth-child(2)", "a::attr(href)", "a@href"),
    *("//p[@class='a']/a/@href | //li[2]/text()", "count(//li)", "//item[title='One']"),
    *("$.a[?(@.b > 0)].b", "$..b", "$.a[0:2]['b']"),
)
JOBS = f"""name: a\nurl: {URL}\nheaders: &h {{A: b}}\ncookies: {{<<: *h}}
filter:\n  - css: {{selector: p, exclude: .a}}\n  - re.sub: '\\d+'\n  - grepi: x\n  - html2text
---\nnavigate: {URL}b\nfilter: xpath://p,jq:.a[0],element-by-id:c\n"""


@contextmanager
def unless_refused(kind, named):
    try:
        yield
    except kind as error:
        if not str(error).startswith(named):
            raise


@seeded(60)
@given(damaged(*SELECTORS), st.sampled_from(["select", "drop"]))
def test_damaged_selector_picks_lines_or_is_named(selector, key):
    with suppress(ValueError):
        check_expression(key.upper(), selector)
    for kind, body in BODIES.items():
        with unless_refused(ContentError, key.upper()):
            content = read_content(body.encode(), kind, now=NOW, zone=TOKYO, **{key: selector})
            assert len(content.lines) == len(content.keys)


@seeded(60)
@given(st.integers(-(10**9), 10**9), st.sampled_from(["< {}", "<{:,}", "＜　{}"]))
def test_bound_reads_back(limit, form):
    check_condition(when := form.format(limit))
    assert [is_met(when, [], [limit + step]) for step in (-1, 0)] == [True, False]


@seeded(60)
@given(damaged(">= 1,000.5", r"(?i)sale|在庫[あな]り\d{1,3}"))
def test_when_that_was_accepted_can_be_decided(when):
    try:
        check_condition(when)
    except ValueError:
        with suppress(UndecidedError):
            is_met(when, ["sale"], [1.0])
    else:
        assert is_met(when, ["sale"], [1.0]) in (True, False)


@seeded(60)
@given(damaged("30m", "6h", "365d", "9" * 30 + "d"))
def test_damaged_interval_reads_back_or_is_refused(text):
    try:
        interval = parse_interval(text)
    except ValueError:
        return
    assert parse_interval(format_interval(interval)) == interval > timedelta()


@seeded(60)
@given(titles, st.booleans(), st.booleans())
def test_job_reads_back(title, flow, unicode):
    job = {"name": title, "url": URL, "filter": [{"css": "#main p"}]}
    text = yaml.safe_dump(job, default_flow_style=flow, allow_unicode=unicode)
    (target,) = parse_jobs(text, "urls.yaml").targets
    assert (target.title, target.url, target.select) == (" ".join(title.split()), URL, "#main p")


@seeded(60)
@given(damaged(JOBS))
def test_damaged_jobs_give_targets_or_a_place(text):
    with unless_refused(InputError, "urls.yaml"):
        assert parse_jobs(text, "urls.yaml").targets


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (f"url: {URL}\nfilter:\n\t- strip\n", "line 3 has a tab"),
        (f"name:\xa0a\nurl: {URL}\n", "line 1 has a no-break space"),
        ("url: " + "[" * 100_000, "nest"),
    ],
    ids=["tab", "no-break space", "nesting"],
)
def test_bad_yaml_names_its_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        parse_jobs(text, "urls.yaml")

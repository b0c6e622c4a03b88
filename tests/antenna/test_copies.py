"""What the stored body shows: outages, edited settings, wrong clocks, files and frames."""

from datetime import timedelta
from email.utils import format_datetime

import pytest

from crawlproj.antenna.checking.condition import check_condition
from crawlproj.antenna.config.model import Target
from crawlproj.antenna.store import keys_of
from tests.antenna.watched import START, URL, Runs, answer, framed

GATE = "<title>One moment</title><h1>Hold the button</h1><p>We will let you in soon."


@pytest.fixture
def page(tmp_path):
    return Runs(tmp_path)


def modified(hours):
    return format_datetime(START + timedelta(hours=hours))


def test_a_replacement_fails_and_the_same_page_back_is_no_news(page):
    checks = [page.check(each) for each in (framed(""), GATE, answer(status=404), framed(""))]
    assert [(each.error, each.record.failures, each.earlier_failures) for each in checks] == [
        (None, 0, 0),
        ("E", 1, 0),
        ("N", 2, 1),
        (None, 0, 2),
    ]
    assert not any(each.changed for each in checks)


def test_a_replacement_that_stays_is_believed(page):
    assert page.changes(framed(""), *[GATE] * 6) == [False] * 5 + [True, False]


@pytest.mark.parametrize(
    "pages",
    [
        (framed("<p>All is well.", text=""), framed("<p>Service unavailable.", text="")),
        ("<title>Status</title><p>All is well.", "<title>Status</title><p>Service unavailable."),
        ("<title>Soon</title><p>Opening in May.", "<title>Open</title><p>Come in!"),
        (f"<h3>Route 9</h3><p>{'Closed for works. ' * 30}", "<h3>Route 9</h3><p>Open."),
        (answer(status=404), framed("")),
    ],
)
def test_short_news_and_a_page_that_appears(page, pages):
    assert page.changes(*pages, pages[-1]) == [False, True, False]


@pytest.mark.parametrize(
    "edit", [{"select": "main"}, {"drop": "#x"}, {"ignore": "desks"}, {"method": "HEAD"}]
)
@pytest.mark.parametrize("is_pending", [False, True])
def test_an_edit_keeps_the_history_and_tells_only_what_is_pending(page, edit, is_pending):
    def version(number):
        body = framed(f"<p id=x>Aside<p>Issue {number}")
        return answer(body, etag=f'"{number}"', last_modified=modified(number - 9))

    page.changes(version(1), version(2))
    page.edit(**edit)
    check = page.check(version(2 + is_pending))
    assert (check.changed, len(check.record.changes)) == (is_pending, 1 + is_pending)
    assert not is_pending or check.record.changes[-1].diff == "- Issue 2\n+ Issue 3"
    page.edit(select="", drop="", ignore="", method="GET")
    assert not page.check(version(2 + is_pending)).changed


@pytest.mark.parametrize(("day", "changed"), [(1, False), (2, True)])
def test_a_new_key_is_applied_to_both_sides(page, day, changed):
    page.edit(key="Printed.*")
    page.check("<p>Printed 2024-03-05\n<p>Revised 2024-03-01")
    page.edit(key="Revised.*")
    assert page.check(f"<p>Printed 2024-03-05\n<p>Revised 2024-03-0{day}").changed is changed


@pytest.mark.parametrize("method", ["GET", "HEAD"])
@pytest.mark.parametrize("skew", [timedelta(minutes=-10), timedelta(days=365)])
def test_our_wrong_clock_neither_repeats_nor_hides_a_change(tmp_path, method, skew):
    page = Runs(tmp_path, method=method)
    versions = [answer(f"<p>Issue {hour}", last_modified=modified(hour)) for hour in (0, 1.95, 3.5)]
    found = [page.check(versions[0]), page.check(versions[1], skew=skew)]
    found += [page.check(each) for each in (versions[1], versions[2], versions[2])]
    assert [each.changed for each in found] == [False, True, False, True, False]
    assert found[-1].record.changes[-1].noticed < page.now


@pytest.mark.parametrize("hours", [(-1, 8760, 8760, 3.5), (-1, -1.1, -1.1, 3.5)])
def test_the_servers_wrong_clock_neither_repeats_nor_hides_a_change(tmp_path, hours):
    versions = [answer(f"<p>Issue {hour}", last_modified=modified(hour)) for hour in hours]
    assert Runs(tmp_path, method="HEAD").changes(*versions) == [False, True, False, True]


def test_routes_are_targets_of_their_own_in_any_order():
    targets = [Target("", f"{URL}#/a"), Target("", f"{URL}#/b")]
    assert list(keys_of(targets)) == list(keys_of(targets[::-1]))[::-1]


def test_an_unreadable_file_is_compared_by_its_bytes(page):
    files = [answer(b"%PDF-1.4 " + end, content_type="application/pdf") for end in (b"a", b"b")]
    assert page.changes(files[0], files[0]) == [False, False]
    check = page.check(files[1])
    assert check.changed
    assert check.record.warning.startswith("compared by its bytes")


def test_frames_are_read_nested_and_conditionally(page):
    outer = answer('<frameset><frame src=inner><frame src="http://b.test/"></frameset>', etag='"o"')
    frames = {
        "inner": answer("<frameset><frame src=diary><frame src=inner></frameset>", etag='"i"'),
        "diary": answer("<p>Monday.", etag='"1"'),
    }
    assert page.check(outer, frames=frames).record.frames == ["http://b.test/"]
    assert not page.check(outer, frames=frames).changed
    assert [bool(asked) for _, asked in page.requests] == [True] * 3
    assert not page.check(outer, frames=frames | {"diary": answer(status=503)}).changed
    check = page.check(outer, frames=frames | {"diary": answer("<p>Tuesday.", etag='"2"')})
    assert check.record.changes[-1].diff == "- Monday.\n+ Tuesday."


@pytest.mark.parametrize("text", ["(", "< 5000 yen", ">="])
def test_a_bad_when_is_refused(text):
    with pytest.raises(ValueError, match="is not a"):
        check_condition(text)


@pytest.mark.parametrize(
    ("before", "after", "changed"),
    [
        ("10<sup>3</sup>", "103", True),
        ("10³", "103", True),
        ("101<sub>2</sub>", "1012", True),
        ("10<sup>3</sup>", "10³", False),
        ("10<sup>-3</sup>", "10⁻³", False),
        ("5 m<sup>2</sup>", "5 m2", False),
    ],
)
def test_a_raised_or_lowered_digit_does_not_join_its_number(tmp_path, before, after, changed):
    pages = [framed(f"<p>The dose is {each} at most.</p>") for each in (before, after)]
    assert Runs(tmp_path).changes(*pages) == [False, changed]


@pytest.mark.parametrize("key", ["", "Updated"])
def test_an_identical_body_is_neither_read_nor_loaded_from_the_state(tmp_path, monkeypatch, key):
    runs, page = Runs(tmp_path, key=key), framed("<p>Updated 2024-03-01</p><iframe src=v></iframe>")
    first = runs.check(page)
    for name in ("checking.judging.read_copy", "checking.fetching.look_elsewhere"):
        monkeypatch.delattr(f"crawlproj.antenna.{name}")
    monkeypatch.delattr("crawlproj.antenna.store.AntennaStore.copy")
    again = runs.check(page)
    assert (again.error, again.changed, again.matched_line) == (None, False, first.matched_line)
    assert again.record.last_modified == first.record.last_modified

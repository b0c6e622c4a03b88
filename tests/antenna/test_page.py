import base64
import hashlib

import pytest
from lxml import html

from crawlproj.antenna.page import check_folder, render_page
from crawlproj.antenna.wording import Wording
from crawlproj.errors import InputError
from tests.antenna.made_checks import NOW, TOKYO, made


def render(*checks, language="en", title="Antenna"):
    return render_page(checks, title=title, zone=TOKYO, now=NOW, language=language)


def texts(page, path):
    return [node.text_content().strip() for node in html.fromstring(page).xpath(path)]


def test_pages_are_grouped_by_local_day_newest_first():
    checks = [made("bad", 1, error="T"), made("none", error="D"), made("old", 24 * 366)]
    checks += [made("late", 9), made("early", 7), made("newest", 1)]
    assert texts(render(*checks), "//h3") == ["newest", "early", "late", "old", "none", "bad"]
    assert texts(render(*checks), "//h2") == [
        "Today Friday, 17 May",
        "Yesterday Thursday, 16 May",
        "Wednesday, 17 May 2023",
        "No known time",
        "Could not be checked",
    ]
    assert texts(render(*checks, language="ja"), "//h2")[0] == "今日 5月17日（金）"


def test_a_date_gets_a_clock_time_only_when_it_was_seen_to_change():
    seen = {"date_only": True, "shows_first_seen": True, "first_seen": NOW}
    page = render(made("a", 8, record={"date_only": True}), made("b", 8, record=seen))
    assert texts(page, "//time") == ["08:00"]


def test_long_changes_and_removed_lines_are_folded():
    page = render(made("a", 1, added="12345", removed=["gone"]))
    assert texts(page, "//div/ins") == ["1", "2", "3"]
    assert texts(page, "//details/*") == ["2 more", "4", "5", "1 removed", "gone"]


def test_a_failure_shows_its_cause_and_last_known_time():
    check = made("a", 9, error="C", message="connection refused", record={"failing_since": NOW})
    assert texts(render(check), "//li/p") == [
        "Cannot connect: connection refused",
        "example.com · Failing since 2024-05-17 08:00 · Last known update 2024-05-16 23:00",
    ]


def test_causes_are_translated_inside_each_other_or_left_alone():
    cause = Wording("ja").cause
    assert cause("robots.txt cannot be read (timed out)") == (
        "robots.txt を読めません（時間内に応答がありません）"
    )
    assert cause("something {new}") == "something {new}"


def test_outside_text_stays_text():
    bad = '"><img src=x>\ud800'
    page = render(
        made("a", 1, added=[bad], removed=[bad], record={"title": bad, "source": bad}),
        made(bad, error="E", message=bad, target={"url": "javascript:alert(1)"}),
        made("b", target={"url": "https://me:secret@example.com/"}),
        title=bad,
    )
    links = html.fromstring(page).xpath("//main//@href")
    assert links == ["https://example.com/a", "https://example.com/"]
    assert b"<img" not in page
    assert b"secret" not in page


@pytest.mark.parametrize("tag", ["style", "script"])
def test_the_policy_admits_the_pages_own_code(tag):
    tree = html.fromstring(render())
    digest = base64.b64encode(hashlib.sha256(tree.findtext(f".//{tag}").encode()).digest())
    assert f"{tag}-src 'sha256-{digest.decode()}'" in tree.xpath("//meta[@http-equiv]/@content")[0]


@pytest.mark.parametrize(
    ("name", "content"), [("hina.di", b""), ("hina.txt", b""), ("index.html", render())]
)
def test_only_an_antennas_folder_is_taken_over(tmp_path, name, content):
    (tmp_path / "index.html").write_text("A home page")
    with pytest.raises(InputError):
        check_folder(tmp_path)
    (tmp_path / name).write_bytes(content)
    check_folder(tmp_path)

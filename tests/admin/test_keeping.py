"""Withdrawn pages, drafts, several entries at once, and the limits on wrong passwords."""

import gzip
import io
import json
from datetime import timedelta

import pytest

from crawlproj.admin.keeper import Keeper, RefusedError, Visitor
from crawlproj.antenna.config.sources import read_config
from crawlproj.utils.errors import RunError
from tests.admin.test_pages import PASSWORD, Page, config, enter, keeper, visit  # noqa: F401
from tests.support.command import wait_until
from tests.support.server import Answer, page

# ruff: noqa: F811


def test_a_withdrawn_page_leaves_every_file_during_a_run_and_after_it(config, serve, tmp_path):
    def published():
        files = {each: each.read_bytes() for each in (tmp_path / "antenna").iterdir()}
        return [gzip.decompress(x) if name.suffix == ".gz" else x for name, x in files.items()]

    def withdraw(_):
        config.write_text(text + "PRIVATE: yes\n")
        return Answer(page("Early"))

    site = serve({"/last-one": Answer(page("Last")), "/early-one": withdraw})
    text = "\n".join(
        f"PAGE: {name}\nURI: {site.url()}{name}\nMETHOD: GET\n"
        for name in ("last-one", "early-one")
    )
    config.write_text(text)
    home = enter(config)
    run = home.press("Check now").response.request.path
    wait_until(lambda: not home.go(f"{run}/progress").response.json["running"])
    assert any(b"last-one" in each for each in published())
    assert not any(b"early-one" in each for each in published())
    home = home.go("/")
    ids = [box.attrs["value"] for box in home.tree.css("[form=chosen]")]
    exported = home.follow("Import and export").follow("Download").response.text
    assert 'text="Last"' in exported
    assert "up to date" in home.press("Delete…", row=ids).press("Delete", row=ids).text()
    assert len(published()) == 7
    assert not any(b"last-one" in each for each in published())


def test_a_draft_survives_a_sign_in_and_the_switch_but_a_forged_one_does_not(config, keeper):
    form, before = enter(config).follow("Edit"), config.read_text()
    sent = {"csrf": form.tree.css_first("[name=csrf]").attrs["value"], "TITLE": "Half"}
    sent["shown_at"] = form.response.request.path
    switched = Page(form.client, form.client.post("/language/ja", data=sent, follow_redirects=True))
    assert switched.value("TITLE") == "Half"
    assert "保存していません" in switched.text()
    form.go("/?lang=en")
    keeper.set_password(PASSWORD)
    assert form.press("Save", csrf="forged.token").status == 403
    door = form.press("Save", TITLE="<Mine>", HEADER="A: b", PRIVATE="yes")
    back = door.press("Sign in", password=PASSWORD)
    assert (back.value("TITLE"), back.text("#HEADER")) == ("<Mine>", "A: b")
    assert back.text("#PRIVATE [selected]") == "Yes"
    assert config.read_text() == before


def test_titles_are_text_pasted_addresses_are_split_and_rows_deleted_together(config, tmp_path):
    home = enter(config).follow("Edit").press("Save", TITLE="Kites & <Strings>")
    assert "Kites & <Strings>" in home.text(".saved h2")
    assert home.follow("Edit").value("TITLE") == "Kites & <Strings>"
    assert home.follow("Edit").press("Save", URI="http://127.0.0.1/b").text("#URI-problem")
    home = home.press("Add", URI="http://127.0.0.1/xhttp://127.0.0.1/bhttp://127.0.0.1/y")
    assert "Pages added: 2. Skipped http://127.0.0.1/b" in home.text()
    ids = [box.attrs["value"] for box in home.tree.css("[form=chosen]")]
    asked = home.press("Delete…", row=ids[:2])
    assert len(read_config(config).targets) == 5
    asked.press("Delete", row=ids[:2])
    assert len(read_config(config).targets) == 3
    assert not (tmp_path / "antenna").exists()


def test_a_table_gains_the_column_every(tmp_path):
    (table := tmp_path / "list.csv").write_text("url,title\nhttp://127.0.0.1/a,A\n")
    form = enter(table).follow("Edit")
    assert form.press("Save", EVERY="often").text("#EVERY-problem")
    form.press("Save", EVERY="6h")
    assert table.read_text() == "url,title,every\nhttp://127.0.0.1/a,A,6h\n"
    assert read_config(table).targets[0].every == timedelta(hours=6)


def test_a_stranger_locks_out_neither_another_address_nor_a_known_browser(keeper):
    keeper.set_password(PASSWORD)
    first = json.loads(keeper.path.read_text()) | {"version": 1, "failures": 0, "failed_at": 0}
    del first["browsers"]
    keeper.path.write_text(json.dumps(first))
    browser = keeper.know_browser("")
    for code in ["wrong_password"] * 5 + ["too_many"]:
        with pytest.raises(RefusedError, match=code):
            keeper.sign_in("a guess", Visitor("127.0.0.2"))
    assert keeper.sign_in(PASSWORD, Visitor("127.0.0.3"))
    assert keeper.sign_in(PASSWORD, Visitor("127.0.0.2", browser))


def test_fifty_wrong_guesses_hold_back_every_stranger_but_no_known_browser(keeper):
    browser = keeper.know_browser("")
    for number in range(50):
        with pytest.raises(RefusedError, match="wrong_token"):
            keeper.set_first_password("a guess", PASSWORD, Visitor(f"127.0.1.{number}"))
    with pytest.raises(RefusedError, match="too_many"):
        keeper.set_first_password(keeper.token, PASSWORD, Visitor("127.0.0.3"))
    assert keeper.set_first_password(keeper.token, PASSWORD, Visitor("127.0.0.3", browser))


@pytest.mark.parametrize(
    "damage",
    [{"version": 0}, {"cookie_key": ""}, {"password_hash": "x$y$z"}, {"sign_ins": None}],
)
def test_a_password_file_with_wrong_values_is_named_and_left_alone(keeper, damage):
    keeper.path.write_text(text := json.dumps(json.loads(keeper.path.read_text()) | damage))
    with pytest.raises(RunError, match=r"admin\.json is damaged"):
        Keeper()
    assert keeper.path.read_text() == text


def test_only_the_servers_log_says_why_the_password_file_is_of_no_use(config, keeper):
    door, log = visit(config), io.StringIO()
    keeper.path.write_text("{")
    answer = door.go("/", errors_stream=log)
    assert (answer.status, "admin.json" in answer.response.text) == (409, False)
    assert f"{keeper.path} is damaged" in log.getvalue()


def test_a_failed_rewrite_of_the_classic_page_is_told_and_can_be_repeated(config, serve, tmp_path):
    site = serve({"/shy": page("Shy"), "/bold": page("Bold")})
    config.write_text("".join(f"PAGE: {x}\nURI: {site.url('/' + x)}\n\n" for x in ("shy", "bold")))
    (head := tmp_path / "head.html").write_text("<h1>Classic</h1>")
    home = enter(config, ANTENNA_HEAD=str(head))
    run = home.press("Check now").response.request.path
    wait_until(lambda: not home.go(f"{run}/progress").response.json["running"])
    home, published = home.go(run.replace("check", "?q=shy")), tmp_path / "antenna/index.html"
    row = home.tree.css_first("[form=chosen]").attrs["value"]
    head.rename(tmp_path / "away")
    failed = home.press("Make private", row=row)
    assert "visitors still see the old ones" in failed.text(".note.bad")
    assert "/shy" in published.read_text()
    (tmp_path / "away").rename(head)
    home = failed.press("Try again")
    assert [x in published.read_text() for x in ("Classic", "/bold", "/shy")] == [True, True, False]
    assert "Pages now public: 1" in home.press("Make public", row=row).text()
    assert not any(target.private for target in read_config(config).targets)


def test_a_sites_second_feed_is_imported_and_deleting_keeps_the_search(config):
    outline = (
        '<outline text="Tom &amp; Jerry\'s" htmlUrl="http://127.0.0.1/a" '
        'xmlUrl="http://127.0.0.1/{}.rss"/>'
    )
    opml = f"<opml><body>{outline.format(1)}{outline.format(2)}</body></opml>".encode()
    form = enter(config).follow("Import and export")
    home = form.press("Import", file=(io.BytesIO(opml), "feeds.opml"))
    assert form.follow("Download").response.text.count("xmlUrl") == 2
    found = home.go(f"{home.response.request.path}?q=Jerry")
    assert found.follow("Edit").value("TITLE") == "Tom & Jerry's"
    assert len(found.follow("Delete").press("Delete").texts(".rows > li")) == 1
    listed = home.go("/")
    listed.press("Make private", row=listed.tree.css_first("[form=chosen]").attrs["value"])
    assert sum(target.private for target in read_config(config).targets) == 1


def test_the_settings_survive_a_sign_in(config, keeper):
    form = enter(config).follow("Settings")
    keeper.set_password(PASSWORD)
    back = form.press("Save", ANTENNA_TITLE="Mine").press("Sign in", password=PASSWORD)
    assert back.value("ANTENNA_TITLE") == "Mine"

from pathlib import Path

import pytest

from crawlproj.antenna.config.model import Remote, Target, match_key
from crawlproj.antenna.config.sources import read_config
from crawlproj.antenna.config.wdb import parse_config
from crawlproj.utils.errors import InputError

PAGE = "PAGE: a\nURI: http://a.example/\n"
SAMPLE = (
    "PAGE: a\nURI: http://a.example/\nTITLE: きょうの表: #1\nMETHOD: GET\n\n"
    "PAGE: b\nURI: https://b.example/\n"
)


def parse(text):
    return parse_config(text, "config.wdb")


def test_wdb_own_file():
    config = read_config(Path(__file__).with_name("wdb-output") / "config.wdb")
    site = "http://127.0.0.1:18100"
    targets = {target.name: target for target in config.targets}
    assert (len(targets), len(config.remotes), config.warnings) == (23, 3, [])
    assert config.encoding == "EUC-JP"
    assert config.remotes[0] == Remote(
        "myself", f"{site}/me/", "hina.di", "自分", "管理人", "s", "myself.hr", 3
    )
    assert targets["head"] == Target(
        "head",
        f"{site}/head.html",
        "",
        "頭だけ",
        "著者",
        "注: 毎日",
        "HEAD",
        "",
        27,
        has_markup=True,
    )
    assert targets["key-right"].key == "最終更新.*"
    assert targets["virtual"].request_url == f"{site}/diary/stamp"
    assert targets["frag"].url == f"{site}/frag.html#latest"
    assert targets["frag"].request_url == f"{site}/frag.html"


@pytest.mark.parametrize(
    "data",
    [
        *(
            SAMPLE.encode(name)
            for name in ("euc-jp", "cp932", "iso-2022-jp", "utf-8-sig", "utf-16")
        ),
        *(
            SAMPLE.replace(old, new).encode()
            for old, new in [
                ("\n", "\r\n"),
                ("\n", "\r"),
                ("\n", "\r\r\n"),
                ("\n", " \n\u3000\t"),
                ("\n\n", "\n"),
                ("\n\n", "\n\nNotes: not in a block\n\ufeff"),
                ("\nTITLE", "\n  # KEY: x\n \nTITLE"),
                ("PAGE: ", "page:"),
                ("URI: ", "ｕｒｉ ：\u3000"),
                ("GET", "get"),
                ("https://", ""),
                ("b.example/\n", "b.example/\nCOMMENT:\n\x1a"),
            ]
        ),
    ],
    ids=range(17),
)
def test_as_people_save_and_type_it(tmp_path, data):
    path = tmp_path / "config.wdb"
    path.write_bytes(data)
    config = read_config(path)
    assert [(t.name, t.url, t.title, t.method, t.key) for t in config.targets] == [
        ("a", "http://a.example/", "きょうの表: #1", "GET", ""),
        ("b", "https://b.example/", "", "HEAD", ""),
    ]
    assert config.warnings == []


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (PAGE + PAGE, ":3: PAGE 'a' is already defined on line 1"),
        (PAGE + "PAGE: b\nURI:", ":3: PAGE 'b' has no URI$"),
        ("PAGE: a\nURL: http://a.example/", ":2: .*did you mean URI"),
        ("PAGE:\nURI: http://a.example/", ":1: PAGE needs a name"),
        ("\nPAEG: a\nURI: http://a.example/", ":2: no PAGE block.*did you mean PAGE"),
        ("REMOTE: a\nURI: http://a.example/", ": no PAGE block"),
        ("", ": no PAGE block"),
    ],
)
def test_refused_file(text, message):
    with pytest.raises(InputError, match=r"^config\.wdb" + message):
        parse(text)


@pytest.mark.parametrize(("name", "message"), [("absent", "No such file"), (".", "folder")])
def test_unreadable_path(tmp_path, name, message):
    with pytest.raises(InputError, match=message):
        read_config(tmp_path / name)


@pytest.mark.parametrize(
    ("lines", "warning"),
    [
        ("TITEL: x", "3: unknown key TITEL in a PAGE block is ignored (did you mean TITLE?)"),
        ("METHOD: HAED", "3: unknown METHOD 'HAED' is read as HEAD (did you mean HEAD?)"),
        ("TITLE x", "3: ignored"),
        ("TITLE: x\nTITLE:", "4: TITLE replaces the one on line 3"),
        ("\nTITLE: x\nAUTHOR: y", "4: TITLE and AUTHOR are ignored"),
        (" \n#PAGE: b\nURI: http://b.example/\nTITLE: x", "5: URI and TITLE are ignored"),
    ],
)
def test_slip_is_only_a_warning(lines, warning):
    config = parse(PAGE + lines)
    assert config.targets == [Target("a", "http://a.example/", line=1, has_markup=True)]
    [only] = config.warnings
    assert only.startswith(f"config.wdb:{warning}")


@pytest.mark.parametrize("url", ["ftp://me:secret@b.example/", "http://[b", "file:///etc/hosts"])
@pytest.mark.parametrize("key", ["URI", "VIRTUAL"])
def test_bad_address_costs_only_its_target(key, url):
    config = parse(f"{PAGE}PAGE: b\nURI: http://b.example/\n{key}: {url}")
    problems = [target.problem.partition(":")[0] for target in config.targets]
    assert problems == ["", f"bad {key}"]
    assert config.warnings[-1].startswith("config.wdb:5: ")
    assert "secret" not in str(config.warnings)


def test_extcmd_is_get2():
    assert parse(PAGE + "METHOD: EXTCMD").targets[0].method == "GET2"


@pytest.mark.parametrize("path", ["hina.di", "../hina.di", "C:\\www\\hina.di"])
def test_local_remote_is_not_taken_for_a_host(path):
    [remote] = parse(f"{PAGE}REMOTE: a\nURI: {path}").remotes
    assert (remote.url, remote.virtual, remote.problem) == ("", path, "")


@pytest.mark.parametrize(("typed", "name"), [("../a.hr", "a.hr"), ("C:\\a.hr", "a.hr"), ("..", "")])
def test_saveas_cannot_name_another_folder(typed, name):
    config = parse(f"{PAGE}REMOTE: r\nURI: http://r.example/\nSAVEAS: {typed}")
    assert config.remotes[0].save_as == name
    assert "bare file name" in config.warnings[0]


@pytest.mark.parametrize(
    ("lines", "private"),
    [
        ("", False),
        ("PRIVATE: Yes", True),
        ("PRIVATE: nope", True),
        ("PRIVAT: yes", True),
        ("VIRTUAL: http://me:pw@a.example/", True),
        ("VIRTUAL: http://me:p/w@a.example/", True),
        ("VIRTUAL: http://a.example/@me", False),
        ("VIRTUAL: http://me:pw@a.example/\nPRIVATE: no", False),
    ],
)
def test_doubt_makes_a_page_private(lines, private):
    assert parse(PAGE + lines).targets[0].private is private


@pytest.mark.parametrize(("typed", "zone"), [("Europe/Paris",) * 2, ("Europe", ""), ("../x", "")])
def test_remote_zone(typed, zone):
    config = parse(f"{PAGE}REMOTE: r\nURI: http://r.example/\nTIMEZONE: {typed}")
    assert (config.remotes[0].zone, bool(config.warnings)) == (zone, not zone)


def test_spellings_of_a_page_match():
    assert match_key("http://me:pw@A.example/%7ex/index.html#top") == "http://a.example/~x/"
    for url in ("http://a.example/?p=/index.html", "http://a.example/myindex.html", "http://[b"):
        assert match_key(url) == url


def test_every_key_after_a_stray_empty_line_is_named():
    config = parse_config("PAGE: a\nURI: http://a.test/\n\nTITLE: A\nKEY: Updated\n", "c.wdb")
    assert config.warnings == [
        "c.wdb:4: TITLE and KEY are ignored: no PAGE or REMOTE line opens their paragraph"
    ]

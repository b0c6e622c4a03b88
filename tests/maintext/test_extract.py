import random
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

import crawlproj
from crawlproj.maintext import ENGINES, blocks, extract
from tests.support.server import page

STORY = [
    "The river rose by two metres overnight, and by dawn the lower terraces were under water. "
    "Nobody was hurt, the council said, but the road stays closed.",
    "Growers expect to lose a fifth of the spring harvest, which would make this the worst "
    "season since records began. Prices are likely to rise in June.",
    "A new embankment, promised after the last flood, has not been started. Residents will "
    "meet on Friday, at the school, to decide what to do next.",
]
MENU = "".join(
    f'<li><a href="/{name}">{name}</a>' for name in ("Home", "Sport", "Weather", "Subscribe")
)
NEWS = f"""<html lang=en><title>Flood hits tea growers</title><meta name=author content="The Desk">
<base href="/news/"><nav><ul>{MENU}</ul></nav>
<article><h1>Flood hits tea growers</h1><div><p>{STORY[0]}</p>
<figure><img src=a.jpg><figcaption>The terraces on Monday. Photo: Agency</figcaption></figure>
<p>{STORY[1]} See <a href="prices">prices</a>.</p><p>{STORY[2]}</p></div></article>
<footer><div>Copyright 2024. All rights reserved.</div></footer>"""


@pytest.mark.parametrize("engine", ENGINES)
def test_every_engine_finds_the_story(engine):
    found = extract(NEWS, "https://a.test/x", engine=engine, format="markdown")
    assert [each for each in STORY if each not in found.text] == []
    assert "[prices](https://a.test/news/prices)" in found.text
    assert "Subscribe" not in found.text
    assert "Copyright" not in found.text
    assert (found.title, found.author, found.language) == (
        "Flood hits tea growers",
        "The Desk",
        "en",
    )


@pytest.mark.parametrize("engine", ENGINES)
def test_an_article_is_its_body_alone(engine):
    text = extract(NEWS, engine=engine, focus="article").text
    assert text.split("\n\n") == [STORY[0], f"{STORY[1]} See prices.", STORY[2]]


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("text", ["Closed today.", "本日休業"])
def test_a_short_page_keeps_its_text(engine, text):
    assert extract(f"<title>Shop</title><p>{text}", engine=engine).text == text


def test_blocks_falls_back_on_readability(monkeypatch):
    monkeypatch.setattr(blocks, "select", lambda *arguments: [])
    assert extract(NEWS) == extract(NEWS, engine="readability")


HOSTILE = {
    "deep": "<div>" * 100_000 + "kept",
    "deep and closed": "<div>" * 100_000 + "kept" + "</div>" * 100_000,
    "deep below the limit": "<blockquote>" * 5000 + "kept",
    "stray end tags": "<span>" * 50_000 + "</x>" * 50_000 + "kept",
    "reopened formats": "".join(f"<p><b id={n}>x</p>" for n in range(4000)) + "kept",
    "attributes": "<p " + " ".join(f"a{n}=1" for n in range(200_000)) + ">kept",
    "huge": "<p>kept</p>" * 250_000,
    "a lone surrogate": "<p>kept \ud800",
}


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("html", HOSTILE.values(), ids=HOSTILE)
def test_a_hostile_page_keeps_its_text(engine, html):
    assert "kept" in extract(html, engine=engine, format="markdown").text


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize(
    "html", ["", " ", "<!-- -->", "<frameset></frameset>", "\x00\x01\ufffdPNG" * 500]
)
def test_no_text_is_no_error(engine, html):
    assert extract(html, engine=engine).text == ""


def test_binary_data_gives_no_text():
    found = extract(random.Random(0).randbytes(5000).decode("latin-1"))
    assert (found.text, found.problem) == ("", "not text")


def test_an_unknown_choice_is_named():
    with pytest.raises(ValueError, match="focus 'body' is not one of page, article"):
        extract(NEWS, focus="body")


def test_the_model_loads_from_a_zip_file(tmp_path):
    package = Path(crawlproj.__file__).parent
    with zipfile.ZipFile(egg := tmp_path / "project.egg", "w") as archive:
        for path in package.rglob("*"):
            if path.is_file() and path.suffix != ".pyc":
                archive.write(path, path.relative_to(package.parent))
    program = f"""import sys; sys.path.insert(0, {str(egg)!r})
from crawlproj import maintext
assert "project.egg" in maintext.__file__
print(maintext.extract(sys.stdin.read()).text)
assert "readability" not in sys.modules"""
    run = subprocess.run(
        [sys.executable, "-c", program], input=NEWS, capture_output=True, text=True, cwd=tmp_path
    )
    assert (run.stderr, run.stdout) == ("", extract(NEWS).text + "\n")


def test_the_crawl_goes_on_past_a_hostile_page_with_the_chosen_settings(serve, crawl):
    server = serve({"/": page("home", "deep", "news"), "/deep": HOSTILE["deep"], "/news": NEWS})
    run = crawl("site", url=server.url(), MAINTEXT_FOCUS="article", format="markdown")
    assert run.by_path["/deep"]["text"] == "kept"
    assert f"all text kept (nested too deeply): {server.url('/deep')}" in run.stderr
    assert (
        run.by_path["/news"]["text"]
        == extract(NEWS, server.url(), focus="article", format="markdown").text
    )
    assert run.by_path["/news"]["author"] == "The Desk"


def test_extractcontent_takes_its_parameters_from_settings(serve, crawl):
    url = serve({"/": NEWS}).url()
    assert (
        crawl("site", url=url, engine="extractcontent", EXTRACTCONTENT_THRESHOLD=1e6).items[0][
            "text"
        ]
        == ""
    )
    assert "engine=extractcontent" in crawl("site", url=url, threshold=5, expect=2).stderr


def test_a_heading_gives_the_title_without_its_ruby():
    assert extract("<h1><ruby>漢字<rt>かんじ</rt></ruby>の話</h1>").title == "漢字の話"


def test_numbers_stay_apart():
    html = "<p>10<sup>6</sup> sold at <del>$59</del><ins>$39</ins>"
    assert extract(html).text == "10^6 sold at ~~$59~~$39"


def test_a_large_script_is_not_taken_for_tags():
    html = f"<script>if (a <b {'c ' * 600_000}) go()</script><p>Hello."
    assert extract(html).problem is None

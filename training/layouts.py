"""Generates Japanese pages in the layouts of town halls, firms, shops and blogs.

The wording is model-written, and the label is the part that was generated as content.
"""

import re
import tomllib
from collections.abc import Callable
from pathlib import Path
from random import Random

from training.data import Record

_WORDING = tomllib.loads(Path(__file__).with_name("wording.toml").read_text(encoding="utf-8"))
# For each part of a page, its HTML5 element and the names that sites give it.
_PARTS = {
    "header": ("header", "header head l-header tmp_header top"),
    "menu": ("nav", "gnav menu navi globalNav topicpath pankuzu"),
    "content": ("main", "main content contents primary honbun l-main tmp_contents alpha"),
    "entry": ("article", "entry post article kiji detail section"),
    "side": ("aside", "side sidebar sub secondary leftcolumn beta links"),
    "extra": ("div", "box block widget module area inner"),
    "consent": ("div", "cookie-notice gdpr consent-bar notice"),
    "footer": ("footer", "footer foot l-footer tmp_footer bottom"),
}
_TABLES = (
    "{}<table><tr><td>{}</td><td>{}</td></tr></table>{}",
    "<table><tr><td>{}</td></tr><tr><td>{}</td><td>{}</td></tr><tr><td>{}</td></tr></table>",
)
_SCRIPTS = range(0x3041, 0x3094), range(0x30A1, 0x30F4), range(0x4E00, 0x9FA0)
# So few sentences are soon known by heart. Scrambled, they leave only the layout to learn from.
_SCRAMBLED_SHARE = 0.7


def records(count: int) -> list[Record]:
    return [_Layout(number).record() for number in range(count)]


class _Layout:
    def __init__(self, number: int) -> None:
        self.name = f"layout-{number}"
        self.random = Random(number)
        self.markup = self.random.choice(["html5", "named", "named", "opaque", "table", "table"])

    def record(self) -> Record:
        prose = [self.notice, self.sections, self.sections, self.diary]
        make = self.random.choice([*prose, self.index, self.questions, self.product])
        title, site, level = self.say("title"), self.say("site"), self.random.choice("1112")
        content = f"<h{level}>{title}</h{level}>{self.random.choice(['{}', '<div>{}</div>'])}"
        content = content.format(make())
        html = f"<title>{title} | {site}</title>{self.frame(site, content)}"
        text = re.sub("<[^>]*>", "\n", content)
        if self.random.random() < _SCRAMBLED_SHARE:
            letters = {
                code: self.random.choice(script)
                for script in _SCRIPTS
                for code in sorted(set(map(ord, html)))
                if code in script
            }
            html, text = html.translate(letters), text.translate(letters)
        kind = "article" if make in prose else "other"
        names = {"id": self.name, "site": self.name, "url": ""}
        return names | {"type": kind, "html": html, "text": text}

    def say(self, kind: str) -> str:
        return self.random.choice(str(_WORDING[kind]).split("|"))

    def some(self, make: Callable[[], str], least: int, most: int) -> str:
        return "".join(make() for _ in range(self.random.randint(least, most)))

    def part(self, kind: str, inner: str) -> str:
        tag, names = _PARTS[kind]
        if self.markup == "table" and self.random.random() < 0.7:
            return inner if kind in ("content", "entry", "side") else f"<div>{inner}</div>"
        name = self.random.choice(names.split())
        if self.markup in ("opaque", "table"):
            name = "".join(self.random.choices("bcdfgkmpqvwz", k=3))
        tag = tag if self.markup == "html5" else "div"
        return f'<{tag} {self.random.choice(["id", "class"])}="{name}">{inner}</{tag}>'

    def link(self, kind: str) -> str:
        return f'<a href="/{self.random.randrange(999)}">{self.say(kind)}</a>'

    def links(self, kind: str, most: int) -> str:
        outer, item = self.random.choice(
            [("ul", "<li>{}</li>")] * 3
            + [("div", "<div>{}</div>"), ("p", "{} | "), ("p", "{}<br>")]
        )
        return f"<{outer}>{self.some(lambda: item.format(self.link(kind)), 2, most)}</{outer}>"

    def prose(self, most: int = 3) -> str:
        return self.some(lambda: self.say("sentence"), 1, most)

    def paragraph(self) -> str:
        return f"<p>{self.prose()}</p>"

    def date(self) -> str:
        return f"2023年{self.random.randint(1, 12)}月{self.random.randint(1, 28)}日"

    def pairs(self, left: Callable[[], str], right: Callable[[], str], most: int) -> str:
        outer, row = self.random.choice(
            [
                ("table", "<tr><th>{}</th><td>{}</td></tr>"),
                ("table", "<tr><td>{}</td><td>{}</td></tr>"),
                ("dl", "<dt>{}</dt><dd>{}</dd>"),
                ("ul", "<li><span>{}</span> {}</li>"),
                ("div", "<div><div>{}</div><div>{}</div></div>"),
            ]
        )
        return f"<{outer}>{self.some(lambda: row.format(left(), right()), 3, most)}</{outer}>"

    def facts(self) -> str:
        return self.pairs(lambda: self.say("term"), lambda: self.say("value"), 7)

    def steps(self) -> str:
        return "<ul>" + self.some(lambda: f"<li>{self.prose(1)}</li>", 2, 5) + "</ul>"

    def notice(self) -> str:
        return self.some(self.paragraph, 1, 3)

    def sections(self) -> str:
        shape = self.random.choice(["{}", "{}", "<div>{}</div>", "<section>{}</section>"])
        bodies = [self.notice] * 4 + [self.facts, self.steps, lambda: f"<p>{self.say('value')}</p>"]

        def section() -> str:
            return shape.format(f"<h2>{self.say('heading')}</h2>{self.random.choice(bodies)()}")

        return self.paragraph() + self.some(section, 1, 7)

    def diary(self) -> str:
        shape = self.random.choice(["<div>{}</div>", "<p>{}</p>", "{}<br><br>", "{}<br>"])
        kinds = self.random.choice([["line"], ["line", "sentence"], ["line", "sentence"]])
        return self.some(lambda: shape.format(self.say(self.random.choice(kinds))), 5, 25)

    def index(self) -> str:
        return self.some(self.paragraph, 0, 1) + self.pairs(
            self.date, lambda: self.link("title"), 20
        )

    def questions(self) -> str:
        shape = self.random.choice(
            [
                "<details><summary>{}</summary>{}</details>",
                "<dl><dt>{}</dt><dd>{}</dd></dl>",
                "<h3><button>{}</button></h3><div hidden>{}</div>",
            ]
        )
        return self.some(lambda: shape.format(self.say("question"), self.paragraph()), 2, 8)

    def product(self) -> str:
        price = f"<div>{self.random.randint(3, 99)}00円（税込）</div>"
        return f"{price}<div>{self.notice()}</div><div>{self.facts()}</div>"

    def titled(self, kind: str, inner: str) -> str:
        tag = self.random.choice(["h2", "h3", "h3", "h4", "div"])
        return self.part("extra", f"<{tag}>{self.say(kind)}</{tag}>{inner}")

    def profile(self) -> str:
        tag = self.random.choice(["p", "div"])
        return self.titled("side_heading", f"<{tag}>{self.say('side_text')}</{tag}>")

    def link_list(self) -> str:
        return self.titled("list_heading", self.links(self.random.choice(["menu", "title"]), 8))

    def teasers(self) -> str:
        def teaser() -> str:
            return f"<div><img>{self.link('title')}<div>{self.prose(1)}</div></div>"

        return self.titled("list_heading", self.some(teaser, 2, 5))

    def form(self) -> str:
        fields = self.some(lambda: f"<p><input><label>{self.say('form_label')}</label></p>", 2, 5)
        text = f"<p>{self.say('form_text')}</p>"
        shape = self.random.choice(["{}<form>{}</form>", "<form>{}{}</form>"])
        return self.titled("form_heading", shape.format(text, fields))

    def frame(self, site: str, content: str) -> str:
        choice = self.random.choice
        endings: list[Callable[[], str]] = [self.form, self.teasers, self.link_list]
        endings.append(lambda: self.links("action", 4))
        endings.append(lambda: self.part("extra", f"<p>{self.say('notice')}</p>"))
        ending = "".join(make() for make in self.random.sample(endings, choice([0, 0, 1, 2, 3])))
        trail = self.some(lambda: self.part("menu", self.links("menu", 3)), 0, 1)
        entry = choice([content, self.part("entry", content), self.part("entry", content)])
        main = self.part("content", trail + entry + ending)
        side = self.some(lambda: choice([self.profile, self.link_list, self.link_list])(), 0, 4)
        columns = self.random.sample([main, self.part("side", side)], 2)
        page = choice(["{}{}{}{}", "{}<div>{}{}</div>{}"])
        if self.markup == "table":
            page = choice(_TABLES)
        motto = self.some(lambda: f"<p>{self.say('motto')}</p>", 0, 2)
        menu = self.part("menu", self.links("menu", 9))
        footer = self.some(lambda: self.links("menu", 6), 0, 2)
        footer += self.some(lambda: f"<p>{self.say('footer')}</p>", 1, 3)
        consent = self.part("consent", f"<p>{self.say('consent')}</p><button>OK</button>")
        header = self.part("header", f'<div><a href="/">{site}</a></div>{motto}{menu}')
        html = page.format(header, *columns, self.part("footer", footer))
        return html + choice(["", "", "", consent])

"""A small site that changes at random, with an honest server in front of it."""

import random
import zlib
from dataclasses import dataclass, field
from email.utils import formatdate, parsedate_to_datetime

from tests.support.server import Answer, page, redirect

# These take effect only when a page is fetched regardless, or has been refused for long.
SLOW_CHANGES = ("restore_older", "toggle_closed", "empty", "toggle_hidden_header")
CHANGES = (
    *(
        "edit",
        "edit",
        "edit",
        "revert",
        "retitle",
        "add",
        "delete",
        "undelete",
        "link",
        "link",
        "unlink",
    ),
    *("move", "move_folder", "toggle_canonical", "toggle_noindex", "toggle_header"),
    *("toggle_listed", "toggle_sitemap_part", "toggle_index_link"),
)


@dataclass(eq=False)
class Page:
    name: str
    number: int
    text: int = 0
    title: int = 0
    links: list = field(default_factory=list)
    status: int = 200
    canonical: "Page | None" = None
    noindex: bool = False
    header: str | None = None
    # Many servers leave X-Robots-Tag out of a 304.
    hides_header: bool = False
    is_listed: bool = False
    is_empty: bool = False
    # Without an ETag, the server goes by this time.
    modified: int = 1_600_000_000
    served: str = ""


class World:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.folders = ["/docs/"]
        self.pages = [Page("", 0), Page("d/", 1)]
        self.pages[0].links.append(self.pages[1])
        self.moved = {}
        self.missing_parts = set()
        self.links_to_index = False
        # By path, for tonight only.
        self.outages = {}
        self.clock = 1_600_000_000
        for _ in range(12):
            self.add()

    def change(self, kinds):
        getattr(self, kind := self.random.choice(kinds))()
        return kind

    def path_of(self, each):
        return self.folders[-1] + each.name

    def some(self):
        return self.random.choice(self.pages[2:])

    def _to_toggle(self, is_on):
        """Mostly one that is switched on, so that the site does not wither."""
        return self.random.choice([*filter(is_on, self.pages), self.some()])

    def edit(self):
        self.random.choice(self.pages).text += 1

    def revert(self):
        each = self.random.choice(self.pages)
        each.text = max(0, each.text - 1)

    def restore_older(self):
        each = self.some()
        each.text, each.modified = each.text + 1, each.modified - 1000
        each.served = self.html(each)

    def retitle(self):
        self.random.choice(self.pages).title += 1

    def add(self):
        if len(self.pages) < 24:
            new = Page(f"p{len(self.pages)}", len(self.pages))
            self.random.choice(self.pages[:8]).links.append(new)
            self.pages.append(new)

    def delete(self):
        self.some().status = self.random.choice((404, 410))

    def undelete(self):
        for each in self.random.sample(self.pages, 6):
            each.status = 200 if each.status in (404, 410) else each.status

    def toggle_closed(self):
        each = self._to_toggle(lambda each: each.status in (302, 403))
        each.status = self.random.choice((403, 302)) if each.status == 200 else 200

    def empty(self):
        for each in self.pages:
            each.is_empty = False
        self.some().is_empty = self.random.random() < 0.5

    def link(self):
        self.random.choice(self.pages[:2]).links.append(self.some())
        self.some().links += [self.some(), self.some()]

    def unlink(self):
        source = self.random.choice(self.pages)
        source.links = [x for x in source.links if x.number < 2 or self.random.random() < 0.6]

    def move(self):
        each = self.some()
        self.moved[each.name], each.name = each, f"m{len(self.moved)}"

    def move_folder(self):
        if len(self.folders) < 6:
            self.folders.append(f"/manual{len(self.folders)}/")

    def toggle_canonical(self):
        # Only odd pages name another, and only even ones are named, so that no order decides.
        each, other = self.random.choice(self.pages[3::2]), self.random.choice(self.pages[2::2])
        each.canonical = None if each.canonical else other

    def toggle_noindex(self):
        each = self._to_toggle(lambda each: each.noindex)
        each.noindex = not each.noindex

    def toggle_header(self, hides=False):
        each = self._to_toggle(lambda each: each.header)
        each.header = None if each.header else self.random.choice(("noindex", "nofollow"))
        each.hides_header = hides

    def toggle_hidden_header(self):
        self.toggle_header(hides=True)

    def toggle_listed(self):
        for each in self.random.sample(self.pages[2:], 3):
            each.is_listed = not each.is_listed

    def toggle_sitemap_part(self):
        self.missing_parts ^= {self.random.randrange(2)}

    def toggle_index_link(self):
        self.links_to_index = not self.links_to_index

    def plan_outages(self):
        paths = [*map(self.path_of, self.pages), "/other/", "/other/", "/part0.xml", "/sitemap.xml"]
        for path in self.random.sample(paths, self.random.randint(1, 3)):
            kinds = [Answer(status=503), Answer(status=500), None, Answer(""), Answer(status=403)]
            self.outages[path] = self.random.choice(kinds)

    def html(self, each):
        head = "<meta name=robots content=noindex>" if each.noindex else ""
        if each.canonical:
            head += f'<link rel=canonical href="{self.path_of(each.canonical)}">'
        links = [self.path_of(target) for target in each.links]
        if each.number == 0:
            links.insert(
                0 if self.links_to_index else len(links), f"{self.folders[-1]}d/index.html"
            )
            links.append(f"{self.folders[0]}p2")  # a link that nobody updates
        text = f"Page {each.number} says {'more ' * each.text}than nothing."
        return page(f"Title {each.number}.{each.title}", *links, text=text, head=head)

    def answer(self, seen):
        path = seen.path
        if path in self.outages:
            return self.outages[path]
        if path == "/other/":
            return page("A second start page")
        if path.endswith(".xml"):
            return self._sitemap(path)
        folder, name = path[: path.find("/", 1) + 1], path[path.find("/", 1) + 1 :]
        if folder != self.folders[-1]:
            return redirect(self.folders[-1] + name)
        if name in self.moved:
            return redirect(self.path_of(self.moved[name]))
        found = [each for each in self.pages if each.name == name.removesuffix("index.html")]
        return self._page(found[0], seen.headers) if found else Answer(status=404)

    def _sitemap(self, path):
        if path == "/sitemap.xml":
            parts = "".join(f"<sitemap><loc>/part{n}.xml</loc></sitemap>" for n in range(2))
            return Answer(f"<sitemapindex>{parts}</sitemapindex>", type="text/xml")
        if not path.startswith("/part") or (number := int(path[5])) in self.missing_parts:
            return Answer(status=404)
        listed = [self.pages[0], *(x for x in self.pages[number::2] if x.is_listed)]
        urls = "".join(f"<url><loc>{self.path_of(each)}</loc></url>" for each in listed)
        return Answer(f"<urlset>{urls}</urlset>", type="text/xml")

    def _page(self, each, request):
        if each.status != 200:
            return Answer(status=each.status, headers={"Location": "/login"})
        html = "" if each.is_empty else self.html(each)
        if html != each.served:
            self.clock += 10
            each.served, each.modified = html, self.clock
        if each.number % 3:
            headers = {"ETag": f'"{zlib.crc32(html.encode())}"'}
            is_fresh = headers["ETag"] == request.get("if-none-match")
        else:
            headers = {"Last-Modified": formatdate(each.modified, usegmt=True)}
            since = request.get("if-modified-since")
            is_fresh = since and parsedate_to_datetime(since).timestamp() >= each.modified
        if is_fresh:
            return Answer(
                status=304, headers={"X-Robots-Tag": None if each.hides_header else each.header}
            )
        return Answer(html, headers=headers | {"X-Robots-Tag": each.header})

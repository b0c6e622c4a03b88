import ipaddress
import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from crawlproj.docroot.modules import Modules
from crawlproj.options import Options, option, values
from crawlproj.options.render import mode
from crawlproj.utils.errors import InputError
from crawlproj.utils.text import MERGE_MARKER, STRAY_MARKS, valid_text
from crawlproj.web.patterns import Pattern

_ELEMENT = re.compile(r"\*|[a-z][a-z0-9-]*:[a-z][a-z0-9:-]*")
_DISK_ONLY = (
    "expose",
    "client_ip",
    "client_host",
    "apache_modules",
    "listings",
    "pretty_urls",
    "follow_users",
)


def _extension(value: Any) -> str:
    return values.text(value).lower().removeprefix("*.").removeprefix(".")


def _element(value: Any) -> str:
    if not _ELEMENT.fullmatch(pair := values.text(value).lower()):
        raise ValueError(f"{value!r} is neither * nor a pair like a:href")
    return pair


def _ip_address(value: Any) -> str:
    try:
        return str(ipaddress.ip_address(values.text(value)))
    except ValueError:
        raise ValueError(f"{value!r} is not an IP address") from None


def _module(value: Any) -> str:
    Modules.named([values.text(value)])
    return values.text(value)


def _patterns(value: Any) -> tuple[Pattern, ...]:
    """Each value may be a whole file, as in --ignore "$(cat ignore.txt)"."""
    text = "\n".join(map(str, value)) if isinstance(value, list | tuple) else str(value)
    text = text.translate(STRAY_MARKS)
    # As a pattern, ||||||| would match every link.
    if marker := MERGE_MARKER.search(text):
        raise ValueError(f"{marker[0].strip()} was left by an unfinished merge")
    if valid_text(text) != text:
        raise ValueError("it is not in UTF-8")
    lines = (line if line.rstrip().endswith("\\") else line.strip() for line in text.splitlines())
    return tuple(values.pattern(line) for line in lines if line)


def _file_name(value: Any) -> str:
    if "/" in values.text(value):
        raise ValueError(f"{value!r} is a path, not a file's name")
    return values.text(value)


@dataclass(frozen=True)
class SitemapOptions(Options):
    prefix = "SITEMAP"

    url: str = option(
        values.url,
        "",
        "The site's public address. Without a root, the live site is crawled from this address "
        "down.",
    )
    root: Path | None = option(
        values.folder,
        None,
        "The folder that is published at that address. It is read on disk, and the site gets no "
        "request.",
    )
    start: tuple[str, ...] = option(
        values.list_of(values.text),
        (),
        "The start pages, relative to the root. The default is the root's index page.",
    )
    config: Path | None = option(
        values.path, None, "A `sitemap.conf` file of sitemapgen. Your other options override it."
    )
    output: Path = option(
        values.path,
        Path("sitemap.xml"),
        "Where the sitemap is written. A name that ends in `.gz` compresses it.",
    )
    format: str = option(
        values.one_of("xml", "list"), "xml", "`xml`, or `list` for one URL a line."
    )
    report: Path | None = option(
        values.path,
        None,
        "Where an HTML report is written. It names every draft, so it must be outside the root.",
    )
    state: Path | None = option(
        values.path,
        None,
        "An SQLite file, outside the root, that remembers each page's links and content hash, and "
        "the last sitemap's URLs.",
    )
    fail_on: tuple[str, ...] = option(
        values.list_of(values.one_of("missing", "fragments", "exposed", "unlinked", "none")),
        (),
        "The findings that make the run exit with 3: any of `missing`, `fragments`, `exposed` and "
        "`unlinked`.",
    )
    check_external: bool = option(values.flag, False, "Also check links to other sites.")
    depth: int | None = option(
        values.limit(0), None, "Go at most this many links away from a start page."
    )
    exclude: Pattern | None = option(
        values.pattern,
        None,
        "A regular expression. A file whose path below the root matches it is neither read nor "
        "listed.",
    )
    expose: tuple[str, ...] = option(
        values.list_of(values.text),
        (),
        "On disk: folders whose files are listed even if nothing links to them. Dot files stay "
        "out.",
    )
    accept: tuple[str, ...] = option(
        values.list_of(_extension),
        ("html", "htm", "pdf"),
        "The extensions to list, or `*` for all. Folder URLs, and live pages served as HTML, "
        "count as html.",
    )
    html: tuple[str, ...] = option(
        values.list_of(_extension),
        ("html", "htm"),
        "On disk: the extensions of the files that are read for links.",
    )
    elements: tuple[str, ...] = option(
        values.list_of(_element),
        ("*",),
        "The `element:attribute` pairs to follow. `*` means all that link or embed, and the URLs "
        "in CSS.",
    )
    max_html_size: int = option(
        values.at_least(1),
        10_240_000,
        "The most bytes of a page that is read for links. A larger page is still listed.",
    )
    follow_parents: bool = option(
        values.flag, True, "Whether to follow links that leave the start pages' folders."
    )
    lastmod: str = option(
        values.one_of("mtime", "git", "content", "none"),
        "mtime",
        "Where each page's date comes from: `mtime`, `git`, `content` (needs a state) or `none`.",
    )
    images: bool = option(values.flag, False, "Name each page's images in the sitemap.")
    hreflang: bool = option(values.flag, False, "Name each page's other languages in the sitemap.")
    allow_partial: bool = option(
        values.flag,
        False,
        "Write the sitemap even if some pages failed. Pages that only they link to are then left "
        "out.",
    )
    allow_shrink: bool = option(
        values.flag,
        False,
        "With a state: write the sitemap even if it has shrunk by more than half.",
    )
    server: str = option(
        values.one_of("apache", "plain", "nginx", "github-pages", "netlify", "cloudflare"),
        "apache",
        "On disk: the server to imitate. It is `apache`, `nginx`, `github-pages`, `netlify`, "
        "`cloudflare`, or `plain` for one that ignores .htaccess.",
    )
    access_check: bool = option(values.flag, True, "On disk: whether .htaccess files are read.")
    client_ip: str | None = option(
        _ip_address,
        None,
        "On disk: the visitor's IP address, for access rules. By default it is one that no rule "
        "names.",
    )
    client_host: str | None = option(
        values.text, None, "On disk: the visitor's host name, for access rules."
    )
    apache_modules: tuple[str, ...] | None = option(
        values.list_of(_module),
        None,
        "On disk: the complete list of the modules that your Apache has loaded.",
    )
    directory_index: tuple[str, ...] = option(
        values.list_of(values.text),
        ("index.html",),
        "The file names that are tried, in order, for a folder's URL.",
    )
    access_file_name: str = option(
        _file_name,
        ".htaccess",
        "On disk: the name of the .htaccess files (Apache's AccessFileName).",
    )
    ignored_directives: tuple[str, ...] = option(
        values.list_of(values.text), (), "On disk: the .htaccess directives to skip."
    )
    strict_directives: bool = option(
        values.flag,
        False,
        "On disk: treat a folder as closed if its .htaccess has a directive that is not about "
        "access, as wcheet does.",
    )
    listings: bool = option(
        values.flag,
        False,
        "On disk: whether the server lists the files of a folder that has no index page.",
    )
    pretty_urls: bool = option(
        values.flag, False, "On disk: whether the server answers `/about` with about.html."
    )
    follow_users: bool = option(values.flag, False, "On disk: whether to follow `/~name/` links.")
    user_dir: str = option(
        values.text,
        "public_html",
        "On disk: the folder to which `/~name/` leads (Apache's UserDir).",
    )
    render: str = mode()
    all_pages: bool = option(
        values.flag, False, "On disk: also check the HTML files that no link leads to."
    )
    language: str = option(
        values.one_of("en", "ja"), "en", "The language of the report: `en` or `ja`."
    )
    linkcheck: str | None = option(
        values.one_of("text", "json", "junit", "sarif", "github"),
        None,
        "Only check links: write no sitemap, and print the findings as `text`, `json`, `junit`, "
        "`sarif` or `github`.",
    )
    linkcheck_output: Path | None = option(
        values.path,
        None,
        "With linkcheck: write the findings to this file instead of standard output.",
    )
    ignore: tuple[Pattern, ...] = option(
        _patterns,
        (),
        "With linkcheck: regular expressions, one a line. Links that match are not reported.",
    )
    baseline: Path | None = option(
        values.path, None, "With linkcheck: a file of known findings, which do not fail the run."
    )
    update_baseline: bool = option(
        values.flag, False, "With linkcheck: write this run's findings to the baseline file."
    )

    @classmethod
    def read(cls, settings: Mapping[Any, Any]) -> Self:
        if config := settings.get("SITEMAP_CONFIG"):
            from crawlproj.options.sitemap_conf import settings_in

            given = {name: settings.get(name) for name in cls.declared()}
            given = {name: value for name, value in given.items() if value not in (None, "")}
            settings = settings_in(Path(config).expanduser(), overridden=given) | given
        return super().read(settings)

    def __post_init__(self) -> None:
        if not self.url:
            raise InputError("sitemap needs an address: -a url=https://example.com/ (SITEMAP_URL)")
        if self.lastmod == "content" and not self.state:
            raise InputError(f"lastmod=content needs {self.label('state')} to keep its hashes in")
        if self.format == "list" and (self.images or self.hreflang):
            raise InputError("images and hreflang need format=xml")
        if self.output.suffix[1:].lower() in self.html:
            raise InputError(f"{self.label('output')}: {self.output} is the name of a page")
        if self.root and self.render != "never":
            raise InputError(
                f"{self.label('render')} works only on a live site: leave out {self.label('root')}"
            )
        self._check_linkcheck()
        if self.root:
            self._refuse_secrets_in(self.root)
        elif needs_root := self._disk_only_choices():
            raise InputError(f"{needs_root[0]} works only on disk: give {self.label('root')}")

    def _check_linkcheck(self) -> None:
        if self.update_baseline and not self.baseline:
            raise InputError(f"{self.label('update_baseline')} needs {self.label('baseline')}")
        for name in ("linkcheck_output", "ignore", "baseline"):
            if getattr(self, name) and not self.linkcheck:
                raise InputError(f"{self.label(name)} needs {self.label('linkcheck')}")
        if self.linkcheck and self.fail_on:
            raise InputError(f"{self.label('fail_on')}: a link check fails on all that it reports")
        output = self.linkcheck_output
        if output and self.baseline and output.resolve() == self.baseline.resolve():
            raise InputError(f"{self.label('linkcheck_output')}: {output} is the baseline")

    def _refuse_secrets_in(self, root: Path) -> None:
        for name, file in (("report", self.report), ("state", self.state)):
            # The file itself may be a link that leads out of the root, or into it.
            places = (file.resolve(), file.parent.resolve()) if file else ()
            if any(place.is_relative_to(root.resolve()) for place in places):
                raise InputError(
                    f"{self.label(name)}: {file} is inside the root, where anyone could read it"
                )

    def _disk_only_choices(self) -> list[str]:
        chosen = {self.label(name): getattr(self, name) for name in _DISK_ONLY}
        chosen["lastmod=git"] = self.lastmod == "git"
        chosen["fail_on=unlinked"] = "unlinked" in self.fail_on
        return [name for name, value in chosen.items() if value]

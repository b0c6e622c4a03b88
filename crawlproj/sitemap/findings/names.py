"""What a file's name says of it: that it should be private, or that a site generator made it."""

import re
from collections.abc import Callable
from enum import StrEnum


class Risk(StrEnum):
    HISTORY = "version control data"
    SECRET = "keys or passwords"
    DUMP = "a database, dump or log"
    COPY = "an editor's or a backup copy"


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_HISTORY_FOLDERS = _words(".git .svn .hg .bzr .jj _darcs CVS RCS")
_SECRET_FOLDERS = _words(".ssh .aws .gnupg")
_SECRET_FILES = re.compile(
    r"\.(?:env|envrc|netrc|npmrc|pypirc|pgpass|git-credentials|\w+_history)(?![a-z])"
    r"|[._]?ht(?:passwd|digest)(?![a-z])|id_(?:rsa|dsa|ecdsa|ed25519)(?![a-z])"
)
_SECRET_WORDS = _words("password passwords passwd secret secrets credentials パスワード")
_PRIVATE_WORDS = _words("private privkey secret")
_DUMP_WORDS = _words("dump mysqldump pgdump backup bak prod production")
_COPY_WORDS = _words("bak bk backup orig old save sav rej tmp swp swo swn copy")
_EXAMPLE_WORDS = _words("example sample dist template pub")
_POLICY_WORDS = _words("policy rules guide howto reset common")

_SCRIPTS = _words("php phtml cgi asp aspx jsp")
_KEYS = _words("env p12 pfx jks ppk kdbx")
# A certificate or a signing key of these types is often published on purpose.
_MAYBE_KEYS = _words("pem key")
_DATABASES = _words("sql sqlite sqlite3 db mdb accdb dump dmp log")
_SETTINGS = _words("ini conf cfg yml yaml toml inc")
_DATA = _SETTINGS | _words("txt csv tsv json xml xls xlsx dat")
_PACKED = _words("gz bz2 xz zst zip tar tgz 7z")
# A server sends these as what they are, so "index.php.html" is a page about a script.
_PUBLISHED = _words(
    "html htm xhtml shtml css js mjs map md rst pdf png jpg jpeg gif svg webp avif ico woff woff2"
)
_PART = re.compile(r"sqlite3|bz2|p12|7z|woff2|[^\W\d_]+|\d+")
_ENDING = re.compile(r"(?<=.)\.([a-z][a-z0-9]*)")


def risk_of(path: str, *, linked: bool) -> Risk | None:
    """Why a file should not be public. A link is a sign of intent, so it takes a clearer name."""
    *folders, name = path.lower().split("/")
    if _HISTORY_FOLDERS.intersection(path.split("/")[:-1]):
        return Risk.HISTORY
    if _SECRET_FOLDERS.intersection(folders):
        return Risk.SECRET
    stem, _, last = name.rpartition(".")
    is_published = bool(stem) and (last in _PUBLISHED or last in _SCRIPTS)
    if is_published and linked:
        return None
    parts, endings = _PART.findall(name), _ENDING.findall(name)
    words = set(parts)
    if is_published:
        is_copy = {"bak", "old", "orig"} & {*endings} or re.search(r"( copy|のコピー)\.\w+$", name)
        return Risk.COPY if is_copy or name.startswith(".#") else None
    if name.endswith((".rst.txt", ".md.txt")):  # the source of a manual's page
        return None
    if words & _EXAMPLE_WORDS and not words & _COPY_WORDS:
        return None
    # The type that the file had before it was packed, dated or copied.
    types = [each for each in endings if each not in _PACKED]
    kind = next((each for each in reversed(types) if not _is_copy_mark(each)), "")
    if _SECRET_FILES.match(name) or kind in _KEYS:
        return Risk.SECRET
    if kind in _MAYBE_KEYS and (not linked or words & _PRIVATE_WORDS):
        return Risk.SECRET
    if words & _SECRET_WORDS and not words & _POLICY_WORDS and (kind in _DATA or not kind):
        # A linked /password may well be a page.
        return Risk.SECRET if kind or not linked else None
    if kind in _DATABASES and (not linked or words & _DUMP_WORDS):
        return Risk.DUMP
    return Risk.COPY if _is_copy(name, parts, endings, linked) else None


def _is_copy_mark(part: str) -> bool:
    return part.rstrip("0123456789") in _COPY_WORDS


def _is_copy(name: str, parts: list[str], endings: list[str], linked: bool) -> bool:
    words = [part for part in parts if not part.isdigit()]
    is_marked = name.endswith(("~", "#")) or (bool(endings) and words[-1] in _COPY_WORDS)
    is_script = any(each.rstrip("0123456789") in _SCRIPTS for each in endings)
    is_config = bool({"config", "settings", "configuration"} & {*words} or _SETTINGS & {*endings})
    if is_script and not re.search(r"\.php\d$", name):
        # With anything after its extension, a script is sent as source and not run.
        return not linked or is_marked or is_config
    return is_marked and (not linked or is_config)


_NOT_FOUND_PAGE = re.compile(r"(?:[a-z]{2}(?:-\w+)?/)?404(?:\.html|/index\.html)")
_FOR_ANY_GENERATOR = re.compile(
    r"(?:.*/)?sitemap[\w-]*\.xml(?:\.gz)?|\.nojekyll|CNAME|_redirects|_headers|.*\.(?:js|css)\.map"
)
# By a file that gives the generator away: what else it ships.
_GENERATORS = {
    "search/search_index.json": r"search/[^/]*\.js(?:on)?|(?:css|js)/.*\.(?:css|js)"
    r"|(?:css/)?(?:web)?fonts/.*|img/(?:favicon\.ico|grid\.png)|search\.html"
    r"|assets/(?:javascripts/|stylesheets/|images/favicon\.png).*",
    "_static/documentation_options.js": r"(?:_static|_sources|\.doctrees)/.*|objects\.inv"
    r"|\.buildinfo(?:\.bak)?|searchindex\.js|(?:search|genindex|py-modindex)(?:/index)?\.html",
}


def is_generated(path: str, exists: Callable[[str], bool]) -> bool:
    """Whether a site generator ships the file whether or not anything links to it."""
    if _NOT_FOUND_PAGE.fullmatch(path) or _FOR_ANY_GENERATOR.fullmatch(path):
        return True
    # A generated manual may lie in any folder of a larger site.
    starts = [0, *(place + 1 for place, character in enumerate(path) if character == "/")]
    return any(
        (re.fullmatch(shipped, path[start:]) or _NOT_FOUND_PAGE.fullmatch(path[start:]))
        and exists(path[:start] + sign)
        for start in starts
        for sign, shipped in _GENERATORS.items()
    )

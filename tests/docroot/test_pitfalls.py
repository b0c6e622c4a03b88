"""Lines that do not do what they seem to, and everyday files that raise no alarm."""

import os

import pytest

from crawlproj.docroot import DocumentRoot
from tests.docroot.cases import lay_out
from tests.docroot.test_document_root import EVERYDAY_FILE, TO_HTTPS

AUTH = "AuthType Basic\nAuthName x\nAuthUserFile /dev/null\n"
LOGIN = AUTH + "Require valid-user\n"
DENY = "Require all denied\n"
GRANT = "Require all granted\n"
ON = "RewriteEngine On\n"
BAN = "RewriteRule \\.html$ - [F]\n"


def within(tag, rules):
    return f"<{tag}>\n{rules}</{tag.split()[0]}>\n"


# The root's file, that of d/, and the line blamed. In each, an outsider can fetch d/a.html.
OPENS = [
    ("Deny from all", "Allow from all", "d/.htaccess:1"),
    ("Deny from all", "Deny from 10.0.0.1", "d/.htaccess:1"),
    ("Deny from 203.0.113", "Order deny,allow", "d/.htaccess:1"),
    ("Deny from all\n" + within("Files a.html", "Deny from 10\n"), "", ".htaccess:3"),
    ("Order deny,allow\nAllow from 10.0.0.1", "", ".htaccess:2"),
    ("Order deny,allow\nDeny from 203.0.113.7\nAllow from all", "", ".htaccess:3"),
    (within("Limit POST", DENY), "", ".htaccess:1"),
    (AUTH, "", ".htaccess:1"),
    (LOGIN + "Satisfy any", "", ".htaccess:5"),
    (LOGIN, "Satisfy any", "d/.htaccess:1"),
    (LOGIN + GRANT, "", ".htaccess:5"),
    (LOGIN, GRANT, "d/.htaccess:1"),
    (within("Files *.html", GRANT), DENY, ".htaccess:1"),
    (within("Files *", GRANT), "", ".htaccess:1"),
    (ON + BAN, ON, "d/.htaccess:1"),
    (ON + "RewriteRule ^d/a - [F]", "RewriteOptions Inherit", "d/.htaccess:1"),
    (BAN, "", ".htaccess:1"),
    (within("IfModule mod_access.c", "Deny from all\n"), "", ".htaccess:1"),
    (within("IfModule mod_rewrite", ON + BAN), "", ".htaccess:1"),
    ("# 閲覧可能\nDeny from all", "", ".htaccess:2"),
]
NOBODY = [
    *(f"Deny from {who}" for who in ("203.0.*", "*.example.com", "203.0.113.7, 10.0.0.1", "any")),
    *(f"Deny from {who}" for who in ("203.0.113.1-203.0.113.9", "203.0.113.x")),
    *(within(f"Files {name}", DENY) for name in ("d/a.html", r"\.html$", "*.{html,txt}", "d")),
    within("FilesMatch ^d/", DENY),
    ON + "RewriteRule ^/d/ - [F]",
]
SOUND = [
    (EVERYDAY_FILE, ""),
    (ON + "RewriteCond %{HTTPS} off\n" + TO_HTTPS, ON),
    (
        within("IfModule mod_authz_core.c", DENY)
        + within("IfModule !mod_authz_core.c", "Deny from all\n"),
        "",
    ),
    (within("IfModule mod_access.c", "Deny from all\n") + DENY, ""),
    (within("IfModule LiteSpeed", ON + BAN), ""),
    (LOGIN, ""),
    (AUTH, "Require valid-user"),
    (GRANT, GRANT),
    (DENY, "Require ip 10"),
    (LOGIN, "AuthMerging Off\n" + GRANT),
    (LOGIN + "Deny from all\nAllow from 10 .example.com localhost\nSatisfy any", ""),
    (LOGIN + within("Files a.html", "Allow from all\nSatisfy any\n"), ""),
    ("Order allow,deny\nAllow from all\nDeny from 10 cn", ""),
    (within("RequireAll", GRANT + "Require not ip 10\n"), ""),
    (within("LimitExcept GET POST", DENY), ""),
    (within("Limit PUT DELETE", DENY), ""),
    (within("Limit GET", GRANT) + within("LimitExcept GET", DENY), ""),
    (within("Files robots.txt", GRANT), DENY),
    (within("FilesMatch (^|/)[^/]+x$", DENY), ""),
    (ON + "RewriteRule ^/?secret - [F]", ON),
    (ON + BAN, "RewriteOptions Inherit"),
]


def files_of(top, below=""):
    return {".htaccess": top, "d/.htaccess": below, "d/a.html": "page"}


@pytest.fixture
def found(tmp_path):
    def find(files, symlinks=None, **settings):
        lay_out(tmp_path, files, symlinks, {".htaccess": "shift_jis"})
        pitfalls = DocumentRoot(tmp_path, **settings).pitfalls()
        return [(pitfall.line.partition(": ")[0], pitfall.kind) for pitfall in pitfalls]

    return find


@pytest.mark.parametrize(("top", "below", "line"), OPENS)
def test_lines_that_open(found, top, below, line):
    assert found(files_of(top, below)) == [(line, "opens")]


@pytest.mark.parametrize("rules", NOBODY)
def test_lines_that_match_nobody(found, rules):
    assert [kind for _, kind in found(files_of(rules))] == ["matches nobody"]


@pytest.mark.parametrize(("top", "below"), SOUND)
def test_sound_files_raise_no_alarm(found, top, below):
    assert found(files_of(top, below)) == []


def test_a_limit_on_get_leaves_other_methods_open(found):
    assert found(files_of(within("Limit GET", DENY))) == [(".htaccess:1", "opens")]


@pytest.mark.parametrize("rules", ["Order deny, allow", "Require valid-user", "<Files a>"])
def test_files_that_break(found, rules):
    assert found(files_of(rules)) == [(".htaccess:1", "breaks")]


@pytest.mark.parametrize("name", ["htaccess.txt", ".htaccess.txt", ".HTACCESS"])
def test_misnamed_files(found, name):
    files = {name: DENY, f"d/{name}": DENY, "d/.htaccess": DENY, f"e/{name}": "Options None"}
    assert found(files) == [(f"{name}:1", "opens")]


def test_unfamiliar_directives_and_strictness_hide_nothing(found):
    files = files_of("Mystery on\nAllow from 10")
    assert found(files, strict_directives=True) == [(".htaccess:2", "opens")]


def test_odd_trees(found, tmp_path):
    os.mkfifo(tmp_path / "htaccess.txt")
    (tmp_path / "shut").mkdir(mode=0)
    links = {"d/up": "..", "loop": "loop", "e/.htaccess": ".htaccess"}
    assert found({".git/.htaccess": "Order x"}, links) == []

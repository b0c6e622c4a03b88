"""What the recorded cases cannot show: other servers, other addresses, reasons and limits."""

import errno
import os
from pathlib import Path

import pytest

from crawlproj.docroot import DocumentRoot, Judgement, patterns
from crawlproj.docroot.modules import USUAL
from tests.docroot.cases import lay_out

HTTPS = "https://www.site.test/"
PAGES = {"index.html": "", "a.html": "", "d/a.html": ""}
TO_HTTPS = "RewriteRule ^ https://www.site.test%{REQUEST_URI} [R=301,L]"
EVERYDAY_FILE = r"""
php_value upload_max_filesize 64M
Options -MultiViews -Indexes
ErrorDocument 404 /404.html
<IfModule mod_php7.c>
  php_flag display_errors off
</IfModule>
<IfModule mod_brotli.c>
  AddOutputFilterByType BROTLI_COMPRESS text/html \
                                        text/css
</IfModule>
<IfModule mod_headers.c>
  Header always set X-Frame-Options "DENY" "expr=%{CONTENT_TYPE} =~ m#text/html#i"
  Header set Cache-Control "public" "expr=%{resp:Cache-Control} == 'max-age=60'"
</IfModule>
<FilesMatch "(^#.*#|\.(bak|sql|sw[op])|~)$">
  Require all denied
</FilesMatch>
SetEnvIfNoCase User-Agent "^$|wget|curl|scrapy|bot" unwanted
Deny from env=unwanted
<IfModule mod_rewrite.c>
  RewriteEngine On
  RewriteRule .* - [E=HTTP_AUTHORIZATION:%{HTTP:Authorization}]
  RewriteCond %{HTTP_REFERER} !^$
  RewriteCond %{HTTP_REFERER} !site\.test [NC]
  RewriteRule . - [F]
  RewriteCond %{REQUEST_FILENAME} !-f
  RewriteCond %{REQUEST_FILENAME} !-d
  RewriteRule . /index.php [L]
</IfModule>
"""


@pytest.fixture
def site(tmp_path):
    def build(rules="", files=None, symlinks=None, **settings):
        lay_out(tmp_path, {".htaccess": rules, **PAGES, **(files or {})}, symlinks)
        return DocumentRoot(tmp_path, **settings)

    return build


def test_an_everyday_file_leaves_pages_public(site):
    root = site(EVERYDAY_FILE, {"index.php": "", "dump.sql": ""}, site_url=HTTPS)
    assert [root.judge(url).status for url in ("/", "/d/a.html", "/dump.sql")] == [200, 200, 403]
    assert root.judge("/some/post/").path == "index.php"


@pytest.mark.parametrize(
    "condition",
    [
        "%{HTTPS} !=on",
        "%{SERVER_PORT} ^80$",
        "%{REQUEST_SCHEME} =http",
        "%{ENV:HTTPS} !on",
        "%{HTTP:X-Forwarded-Proto} !https",
        r"%{HTTP_HOST} !^www\.",
    ],
)
@pytest.mark.parametrize(
    ("site_url", "status"), [(HTTPS, 200), ("http://site.test/", 301), (None, None)]
)
def test_canonical_address_rules_follow_the_site_url(site, condition, site_url, status):
    root = site(f"RewriteEngine On\nRewriteCond {condition}\n{TO_HTTPS}", site_url=site_url)
    assert root.judge("/a.html").status == status


def test_a_root_under_a_sub_path(site):
    rules = "RewriteEngine On\nRewriteRule ^old$ d/a.html\nRedirect 301 /sub/moved /sub/a.html"
    root = site(rules, site_url=HTTPS + "sub/")
    assert root.judge("/sub/").path == "index.html"
    assert root.judge("/sub/old").path == "d/a.html"
    assert root.judge("/sub/moved").location == HTTPS + "sub/a.html"
    assert root.judge("/sub").location == HTTPS + "sub/"
    assert {root.judge(url).status for url in ("/a.html", "/sub/%2e%2e/a.html")} == {None}


@pytest.mark.parametrize(
    ("rules", "not_told", "told"),
    [
        ("php_value a b", 200, 500),
        ("Mystery on", None, 500),
        ("<Files other>\nMystery on\n</Files>", None, 500),
        ("Require ldap-group staff", None, 500),
        ("AuthType Digest\nAuthName x\nRequire valid-user", 401, 500),
        ("SSLRequireSSL", 403, 500),
        ("<IfModule mod_ldap.c>\nRequire all denied\n</IfModule>", None, 200),
        ("<IfModule mod_ldap.c>\n<Files other>\nDeny from all\n</Files>\n</IfModule>", 200, 200),
        ("<IfModule a_module>\n<IfModule b_module>\nDeny from all\n</IfModule>", 500, 500),
        (
            "<IfModule a_module>\n<IfModule b_module>\nDeny from all\n</IfModule>\n</IfModule>",
            None,
            200,
        ),
    ],
)
def test_other_modules(site, rules, not_told, told):
    url = "http://site.test/"
    assert site(rules, site_url=url).judge("/a.html").status == not_told
    assert site(rules, site_url=url, modules=USUAL).judge("/a.html").status == told


def test_the_module_list_is_exact(site):
    assert site("Allow from all", modules=USUAL - {"access_compat"}).judge("/").status == 500
    assert site("php_flag a on", modules=[*USUAL, "mod_php7.c"]).judge("/").status == 200


def test_ignored_directives_are_skipped(site):
    assert site("Mystery on", ignored_directives=["MYSTERY"]).judge("/").status == 200


def test_the_access_file_can_be_renamed_or_unread(site):
    renamed = site("Deny from all", {"d/.acl": "Deny from all"}, access_file_name=".acl")
    assert (renamed.judge("/a.html").status, renamed.judge("/d/a.html").status) == (200, 403)
    assert site("Deny from all", access_file_name=None).judge("/.htaccess").status == 200


def test_an_outsider_is_in_no_listed_range(site):
    root = site("Require ip 0.0.0.0/1 128.0.0.0/1\nRequire local")
    assert (root.judge("/").status, root.judge("/", ip="192.0.2.1").status) == (403, 200)


def test_a_folder_without_an_index(site):
    closed = site().judge("/d/")
    assert (closed.status, closed.path, closed.no_index) == (403, "d/", True)
    assert site(listings=True).judge("/d/").listing
    assert site(directory_index=["x.html", "a.html"]).judge("/d/").path == "d/a.html"
    assert not site("Deny from all").judge("/d/").no_index


def test_the_reason_is_the_deciding_line(site):
    rules = "AuthType Basic\nAuthName x\nRequire valid-user\n"
    judgement = site(files={"d/.htaccess": rules}).judge("/d/a.html")
    assert judgement == Judgement(401, "d/.htaccess:3: Require valid-user", "d/a.html")


def test_a_missing_file_is_named_in_full(site):
    assert site().judge("/x/y.html") == Judgement(404, "no such file", "x/y.html")


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("\ufeffAllow from all".encode(), "byte order mark"),
        ("Allow　from all".encode(), "full-width blank"),
        ("# 閲覧可能\nDeny from all\n".encode("shift_jis"), ":2: Deny from all is ignored"),
        (b"\x1b[2J", "\\x1b[2J"),
    ],
)
def test_the_reason_explains_an_invisible_mistake(tmp_path, content, words):
    lay_out(tmp_path, PAGES)
    (tmp_path / ".htaccess").write_bytes(content)
    assert words in DocumentRoot(tmp_path).judge("/").reason


def test_robots_header(site):
    rules = """Header set X-Robots-Tag noarchive
        <Files a.html>
        Header append X-Robots-Tag "noindex"
        </Files>
        Header add X-Robots-Tag nofollow env=unset"""
    root = site(rules, {"d/.htaccess": "Header unset X-Robots-Tag", "d/b.html": ""})
    tags = [root.judge(url).robots for url in ("/", "/a.html", "/d/b.html")]
    assert tags == ["noarchive", "noarchive, noindex", ""]


def test_a_shift_jis_file_name(site):
    name = os.fsdecode("表.html".encode("shift_jis"))
    try:
        root = site(files={name: ""})
    except OSError:
        pytest.skip("this file system takes only UTF-8 names")
    judgement = root.judge("/%95%5C.html")
    assert (judgement.status, judgement.path) == (200, name)


def test_case_matters_on_a_file_system_that_ignores_it(site, monkeypatch):
    root = site("<Files a.html>\nDeny from all\n</Files>")
    lstat = os.lstat
    monkeypatch.setattr(os, "lstat", lambda name: lstat(str(name).replace("A.html", "a.html")))
    assert root.judge("/A.html").status == 404


def test_symbolic_links(site):
    root = site(symlinks={"link.html": "d/a.html", "gone.html": "nothing", "loop": "loop"})
    assert root.judge("/link.html").path == "link.html"
    assert root.judge("/gone.html").dangling
    assert root.judge("/loop").dangling


def test_fifos_are_never_opened(site, tmp_path):
    root = site()
    os.mkfifo(tmp_path / "pipe.html")
    os.mkfifo(tmp_path / "d/.htaccess")
    assert (root.judge("/pipe.html").status, root.judge("/d/a.html").status) == (403, 403)


def test_an_unreadable_access_file_closes_its_folder(site, monkeypatch):
    def refuse(*args):
        raise PermissionError(errno.EACCES, "Permission denied")

    root = site()
    monkeypatch.setattr(Path, "open", refuse)
    assert root.judge("/a.html").status == 403


@pytest.mark.parametrize(
    ("rules", "words"),
    [
        ('<FilesMatch "^(a|aa)+$">\n</FilesMatch>', "takes too long"),
        ('<FilesMatch "((a{999}){999}){999}">\n</FilesMatch>', "repeats too much"),
        ("RewriteEngine On\nRewriteRule ^ - [N]", "still rewriting"),
        ("<IfModule mod_dir.c>\n" * 1000, "nested"),
        ("#\n" * 3_000_000, "larger than"),
    ],
    ids=["slow", "huge", "endless", "deep", "long"],
)
def test_past_a_limit_the_answer_is_unknown(site, monkeypatch, rules, words):
    monkeypatch.setattr(patterns, "_SECONDS_PER_MATCH", 0.01)
    judgement = site(rules).judge("/" + "a" * 80 + "!")
    assert judgement.status is None
    assert words in judgement.reason

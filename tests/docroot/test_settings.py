"""Strict and ignored directives, and the list of modules."""

import pytest

from crawlproj.docroot import DocumentRoot
from tests.docroot.cases import lay_out


@pytest.fixture
def judge(tmp_path):
    def ask(rules, **settings):
        lay_out(tmp_path, {".htaccess": rules, "a.html": ""})
        return DocumentRoot(tmp_path, **settings).judge("/a.html")

    return ask


@pytest.mark.parametrize(
    ("name", "rules"),
    [
        ("OPTIONS", "Options -Indexes"),
        ("mystery", "Mystery on"),
        ("<If>", "<If true>\nDeny from all\n</If>"),
        ("ifdefine", "<IfDefine X>\n</IfDefine>"),
        ("AddType", "<Files b>\nAddType text/html .x\n</Files>"),
    ],
)
def test_strictness_refuses_what_is_not_ignored(judge, name, rules):
    answer = judge(rules, strict_directives=True)
    assert answer.status == 500
    assert answer.reason.startswith(".htaccess:")
    assert "ignored directives" in answer.reason
    assert judge(rules, strict_directives=True, ignored_directives=[name]).status == 200


def test_strictness_accepts_access_rules(judge):
    rules = """BrowserMatchNoCase wget bad\nDeny from env=bad\nAuthUserFile /x
        <IfModule core.c>\n<RequireAll>\nRequire all granted\n</RequireAll>\n</IfModule>"""
    assert judge(rules, strict_directives=True).status == 200


def test_even_access_rules_can_be_ignored(judge):
    rules = "<RequireAll>\nRequire all denied\n</RequireAll>"
    assert judge(rules, ignored_directives=["require"]).status == 200
    assert judge("<Odd>\nDeny from all", ignored_directives=["odd"]).status == 500


@pytest.mark.parametrize(
    "name",
    [
        "rewrite",
        "MOD_REWRITE",
        "mod_rewrite.c",
        "modules/mod_rewrite.so",
        " rewrite_module (shared)",
    ],
)
def test_spellings_of_a_module(judge, name):
    assert judge("RewriteEngine On\nRewriteRule . - [F]", modules=[name]).status == 403


@pytest.mark.parametrize("modules", ["rewrite", [""], ["rewrite, dir"], [None]])
def test_a_bad_list_of_modules_is_refused(judge, modules):
    with pytest.raises((TypeError, ValueError), match="module"):
        judge("", modules=modules)

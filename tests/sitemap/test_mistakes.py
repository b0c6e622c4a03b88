import pytest

from tests.sitemap.sites import SITE, listed_paths
from tests.support.command import write_files
from tests.support.server import page


def canonical(target):
    return page("copy", head=f"<link rel=canonical href={target}>")


def test_exclusions_add_up_and_may_be_spelt_as_people_do(crawl):
    files = {"drafts/a.html": "a", "か\u3099/b.html": "b", "c.html": "c"}
    root = write_files(crawl.folder / "root", files | {"index.html": page("home", *files)})
    crawl("sitemap", "-a", "exclude=^/drafts/", "-a", "exclude=^が/", url=SITE, root=root)
    assert listed_paths(crawl) == ["/", "/c.html"]


def test_the_summary_names_what_was_probably_not_meant(crawl):
    files = {
        "index.html": page("home", "alias.html", "a.html", "open/x.html"),
        "a.html": canonical("b.html"),
        "b.html": canonical("a.html"),
        "open/x.html": "x",
        "open/.htaccess": "<Limit POST>\nRequire all denied\n</Limit>",
        "staff/x.html": "x",
        "staff/.htaccess": "Require all denied",
        "menu.php": "<?php",
    }
    root = write_files(crawl.folder / "root", files)
    (root / "alias.html").symlink_to("staff/x.html")
    options = {"exclude": "drafts,docs", "start": "index.html,menu.php"}
    summary = crawl("sitemap", url=f"{SITE}/sub/", root=root, **options).stderr
    for line in (
        "1 closed in its own folder, but open through a symbolic link",
        "2 left out for a canonical that is not listed either",
        "1 .htaccess leaves a folder open: open/.htaccess:",
        "No linked path matched the regular expression drafts,docs",
        "Nothing above the root was read",
        "menu.php was not read for links",
    ):
        assert line in summary


@pytest.mark.parametrize("option", ["output=index.html", "apache_modules=a b", "client_ip=10.1"])
def test_a_bad_value_is_refused(crawl, option):
    run = crawl("sitemap", "-a", option, url=SITE, root=".", expect=2)
    assert option.partition("=")[0] in run.stderr

import re
from pathlib import Path

import pytest

from crawlproj.commands import sitemapgen as command
from crawlproj.sitemap.output import sitemap_files
from tests.sitemap.sites import SITE, listed_paths
from tests.support.command import COMMAND, write_files

SITEMAPGEN = str(Path(COMMAND).with_name("sitemapgen"))
CONF = f'urlbase="{SITE}"\ndocroot="."\n'
LINKED = ["/", "/a.html", "/d/", "/d/a.html", "/p.jpg"]
FILES = {
    "index.html": "<a href=a.html></a><a href=d></a><img src=p.jpg><script src=s.js></script>",
    "d/index.html": "<iframe src=a.html></iframe>",
    "lib/shut/.htaccess": "Require all denied\n",
    **dict.fromkeys(["a.html", "d/a.html", "p.jpg", "s.js", "draft.html", "下 #1.html"], ""),
    **dict.fromkeys(["lib/x.tgz", "lib/.hidden", "lib/shut/y.tgz"], ""),
}


@pytest.fixture
def conf(tmp_path):
    return lambda text: write_files(tmp_path / "www", {**FILES, "s.conf": text}) / "s.conf"


@pytest.fixture
def sitemapgen(crawl):
    return lambda *words, expect=0: crawl.wait(crawl.popen([SITEMAPGEN, *words]), expect)


def paths(run):
    return run.stdout.replace(SITE, "").split()


def test_the_spider_writes_the_same_sitemap(conf, sitemapgen, crawl):
    file = conf(CONF)
    run = sitemapgen(file)
    assert re.findall(f"<loc>{SITE}(.*?)</loc><lastmod>", run.stdout) == LINKED
    crawl("sitemap", config=file)
    assert (crawl.folder / "sitemap.xml").read_text() == run.stdout


def test_an_explicit_setting_wins(conf, crawl):
    file = conf('docroot="/nowhere"\nexclude="jpg"\n')
    crawl("sitemap", config=file, url=SITE, root=file.parent, SITEMAP_EXCLUDE="^d/")
    assert listed_paths(crawl) == ["/", "/a.html", "/p.jpg"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "shift_jis", "euc-jp"])
def test_a_pasted_python_2_file(conf, sitemapgen, encoding):
    text = CONF + 'chkdir=False\t# これは日本語のコメントです\nexclude=(ur"^x",\n"p\\.jpg")\n'
    text = "".join(f"\t\t{line}\r\n" for line in text.splitlines())
    run = sitemapgen("sitemap", "-t", "list", conf(text.encode(encoding)))
    assert (paths(run), run.stderr) == (LINKED[:-1], "")


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("exclude=None; expose=None", LINKED),
        ("exclude=[]", LINKED),
        (r'exclude=(r"^(d/index\.html|p\.jpg)$")', ["/", "/a.html"]),
        ('exclude=["a.html", "c++(.html"]', ["/", "/d/", "/d/a.html", "/p.jpg"]),
        ('expose=("lib",)', [*LINKED[:-1], "/lib/x.tgz", "/p.jpg"]),
        ('root="下 #1.html"', ["/%E4%B8%8B%20%231.html"]),
        ('default="a.html"', ["/"]),
    ],
)
def test_each_name(conf, sitemapgen, line, expected):
    assert paths(sitemapgen("-t", "list", conf(CONF + line))) == expected


@pytest.mark.parametrize(
    "line",
    [
        "import os",
        'root=open("ran", "w")',
        'exclud="x"',
        'exclude="("',
        "root=3",
        'root="a',
        'docroot="nowhere"',
    ],
)
def test_a_mistake_names_its_line(conf, sitemapgen, crawl, line):
    run = sitemapgen(conf(CONF + line), expect=2)
    assert (run.stdout, run.stderr.count("\n")) == ("", 1)
    assert "s.conf:3: " in run.stderr
    assert not (crawl.folder / "ran").exists()


@pytest.mark.parametrize("line", ['root="gone.html"', 'exclude="."', 'root="lib/shut/y.tgz"'])
def test_a_failed_walk_prints_nothing(conf, sitemapgen, line):
    run = sitemapgen(conf(CONF + line), expect=1)
    assert (run.stdout, run.stderr.count("\n")) == ("", 1)


def test_too_many_urls_point_to_the_spider(conf, monkeypatch, capfd):
    monkeypatch.setattr(sitemap_files, "MOST_URLS", 2)
    monkeypatch.setattr("sys.argv", ["sitemapgen", str(conf(CONF))])
    with pytest.raises(SystemExit, match="0"):
        command.main()
    output, errors = capfd.readouterr()
    assert output.count("<loc>") == len(LINKED)
    assert "crawl sitemap" in errors

from crawlproj.antenna.hinadi import read_hinadi
from tests.support.server import Answer, page, redirect

MODIFIED = {"Last-Modified": "Wed, 01 May 2024 10:00:00 GMT"}


def test_pages_are_checked_and_published(serve, crawl, closed_port):
    server = serve(
        {
            "/head": Answer(page("head"), headers=MODIFIED),
            "/moved": redirect("/head"),
            "/no-head": lambda seen: Answer(
                page("&lt;b&gt;日記"), 405 if seen.method == "HEAD" else 200, MODIFIED
            ),
            "/key": page("key", text="最終更新 2024年6月1日 9時30分").encode("euc_jp"),
        }
    )
    blocks = [
        f"PAGE: {name}\nURI: {server.url('/' + name)}\n"
        for name in ("head", "moved", "no-head", "gone", "key")
    ]
    blocks[-1] += "KEY: 最終更新.*\n"
    blocks.append(f"PAGE: down\nURI: http://127.0.0.1:{closed_port}/\n")
    (crawl.folder / "config.wdb").write_bytes("\n".join(blocks).encode("euc_jp"))

    items = crawl("antenna", config="config.wdb", output_dir="public").items
    assert {
        item["name"]: (item["method"], item["error"], item["last_modified"]) for item in items
    } == {
        "head": ("HEAD", None, "2024-05-01T10:00:00Z"),
        "moved": ("HEAD", None, "2024-05-01T10:00:00Z"),
        "no-head": ("GET", None, "2024-05-01T10:00:00Z"),
        "gone": ("GET", "N", None),
        "key": ("GET", None, "2024-06-01T00:30:00Z"),
        "down": ("HEAD", "C", None),
    }
    entries = read_hinadi((crawl.folder / "public/hina.di").read_bytes())
    assert [entry.method for entry in entries] == [
        "HEAD/200",
        "HEAD/200",
        "GET/200",
        "GET/404",
        "GET/200",
        "HEAD/-300",
    ]
    html = (crawl.folder / "public/index.html").read_text()
    assert html.index("2024/06/01 09:30") < html.index("2024/05/01 19:00")
    assert "&lt;b&gt;日記" in html


def test_a_folder_with_someone_elses_index_is_refused(crawl, closed_port):
    (crawl.folder / "config.wdb").write_text(f"PAGE: a\nURI: http://127.0.0.1:{closed_port}/\n")
    (crawl.folder / "index.html").write_text("my home page")
    assert (
        "not written by an antenna"
        in crawl("antenna", config="config.wdb", output_dir=".", expect=2).stderr
    )
    assert (crawl.folder / "index.html").read_text() == "my home page"

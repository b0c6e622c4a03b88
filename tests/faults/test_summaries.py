"""What a run says when it could do only part of its work."""

import zipfile

import pytest

from tests.support.server import Answer, page


def test_a_feed_that_was_cut_short_is_called_incomplete(serve, crawl):
    server = serve({"/": page("home"), "/down/": Answer(status=500)})
    assert "incomplete" not in crawl("site", url=server.url()).stderr
    run = crawl("site", url=f"{server.url()} {server.url('/down/')}", RETRY_TIMES=0, expect=1)
    assert "items.jsonl may be incomplete." in run.stderr


def test_stored_answers_are_counted_apart(serve, crawl):
    server = serve({"/": page("home", "a"), "/a": page("a")})
    options = {"url": server.url(), "state": "site.db", "RETRY_TIMES": 0}
    assert "stood in" not in crawl("site", **options).stderr
    server.routes["/a"] = Answer(status=500)
    assert "The state stood in for 1 URL that failed." in crawl("site", **options).stderr


def test_only_times_of_watched_pages_count_as_taken_over(serve, crawl):
    server = serve({"*": page("any")})
    (crawl.folder / "urls.txt").write_text(server.url("/kept"))
    blocks = [
        f"URL: {server.url(path)}\nLast-Modified: Sat, 09 Mar 2024 12:34:00 GMT\n"
        for path in ("/kept", "/dropped", "/moved")
    ]
    (crawl.folder / "hina.di").write_text("\n".join(["HINA/2.2beta\nUser-Agent: WDB\n", *blocks]))
    run = crawl("antenna", config="urls.txt", output_dir=".")
    assert "Took over 1 time from the earlier hina.di, and left 2 " in run.stderr


@pytest.mark.parametrize(("spider", "option"), [("site", "url_file"), ("antenna", "config")])
def test_a_workbook_is_to_be_saved_as_csv(crawl, spider, option):
    with zipfile.ZipFile(crawl.folder / "list.xlsx", "w") as workbook:
        workbook.writestr("xl/sharedStrings.xml", "<sst/>")
    assert "save it as CSV" in crawl(spider, **{option: "list.xlsx"}, expect=2).stderr

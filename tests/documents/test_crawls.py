from crawlproj.documents.media import BINARY, DOCX
from tests.documents.files import edited, ole_file, word_file
from tests.support.server import Answer, page


def test_documents_night_after_night(crawl, serve, tmp_path):
    routes = {
        "/": page("home", "a.docx", "b.docx", "c.txt", "old.doc", "d.docx"),
        "/d.docx": Answer(word_file("same"), type=DOCX),
        "/a.docx": Answer(word_file("first"), type=BINARY),
        "/b.docx": Answer(word_file("second"), type=DOCX, headers={"ETag": '"1"'}),
        "/c.txt": Answer("お知らせです。".encode("cp932"), type="text/plain"),
        "/old.doc": Answer(ole_file("WordDocument"), type=BINARY),
    }
    site = serve(routes)
    options = {"url": site.url(), "documents": True, "state": tmp_path / "state.db"}
    run = crawl("site", **options)
    found = {path: (item["title"], item["text"]) for path, item in run.by_path.items()}
    assert found.pop("/")
    assert found == {
        "/a.docx": ("a.docx", "first"),
        "/b.docx": ("b.docx", "second"),
        "/c.txt": ("c.txt", "お知らせです。"),
        "/d.docx": ("d.docx", "same"),
    }
    assert f"save as .docx: {site.url('/old.doc')}" in run.stderr

    routes["/a.docx"] = Answer(word_file("edited"), type=BINARY)
    routes["/b.docx"] = Answer(word_file("second")[:-999], type=DOCX, headers={"ETag": '"2"'})
    regenerated = edited(word_file("same"), "docProps/core.xml", ">2013-", ">2024-")
    routes["/d.docx"] = Answer(regenerated, type=DOCX)
    for change in "changed", "unchanged":
        run = crawl("site", emit="all", **options)
        changes = {path: item["change"] for path, item in run.by_path.items()}
        assert changes.pop("/a.docx") == change
        assert changes == dict.fromkeys(("/", "/c.txt", "/d.docx"), "unchanged")
        assert run.by_path["/d.docx"]["published"].startswith("2024-")
        assert f"the Word file is damaged: {site.url('/b.docx')}" in run.stderr


def test_an_unreadable_start_url_fails_the_run_unless_no_text_is_wanted(crawl, serve):
    site = serve({"/a.docx": Answer(ole_file("EncryptedPackage"), type=DOCX)})
    run = crawl("site", url=site.url("/a.docx"), expect=1)
    assert f"start page {site.url('/a.docx')}: the Office file is encrypted" in run.stderr
    run = crawl("site", url=site.url("/a.docx"), engine="none")
    assert [item["text"] for item in run.items] == [None]

import random

import pytest

from crawlproj.search import ranking
from crawlproj.search.matching import Term
from crawlproj.search.stemming import beginnings, stem
from tests.search.pages import found, index_of

# The text of a page, a query, and the snippet, which is None if the page must not be found.
CASES = [
    ("ﾄﾞﾗｲｶﾞｽを使う", "ガス", "ﾄﾞﾗｲ**ｶﾞｽ**を使う"),
    ("ガスを使う", "ｶﾞｽ", "**ガス**を使う"),
    ("か\u3099っこうへ", "がっこう", "**か\u3099っこう**へ"),
    ("㈱山田の㍿と本社", "本社 株", "**㈱**山田の**㍿**と**本社**"),
    ("Große Straße hier", "STRASSE hier", "Große **Straße** **hier**"),
    ("ＳＱＬｉｔｅの設定", "sqlite", "**ＳＱＬｉｔｅ**の設定"),
    ("葛\U000e0100飾区", "葛飾", "**葛\U000e0100飾**区"),
    ("猫が来た", "猫", "**猫**が来た"),
    ("子猫用", "猫", "子**猫**用"),
    ("うちの猫", "猫", "うちの**猫**"),
    ("あのゑび", "ゑ", "あの**ゑ**び"),
    ("規則第3条の2", "第３条", "規則**第3条**の2"),
    ("規則第13条", "第3条", None),
    ("令和6年4月1日", "6年4月", "令和**6年4月**1日"),
    ("白いTシャツ", "tシャツ", "白い**Tシャツ**"),
    ("宿泊と外泊費", "宿泊費", None),
    ("宿泊、費用", "宿泊費", None),
    ("ファイルシステム", "ファイル・システム", "**ファイルシステム**"),
    ("サーバの設定", "サーバー", "**サーバ**の設定"),
    ("サーバーの設定", "サーバー", "**サーバー**の設定"),
    ("上限は12,000円", "12000円", "上限は**12,000円**"),
    ("上限は12000円", "12,000", "上限は**12000**円"),
    ("Use C++17, not C", "c++", "Use **C++**17, not C"),
    ("Use C or C#", "C++", None),
    ("Use C++ or C", "c", "Use C++ or **C**"),
    ("ASP.NET on the net", ".NET", "ASP**.NET** on the net"),
    ("a fishing net", ".NET", None),
    ("Edit .htaccess", "htaccess", "Edit .**htaccess**"),
    ("Call foo_bar() on foo", "foo_bar", "Call **foo_bar**() on foo"),
    ("Python 3.11 and 3.1", "3.1", "Python 3.11 and **3.1**"),
    ("Send an email", "e-mail", "Send an **email**"),
    ("Send an E-mail", "email", "Send an **E-mail**"),
    ("in UTF-8", "utf8", "in **UTF-8**"),
    ("He ran; she is Running a rung", "runs", "He **ran**; she is **Running** a rung"),
    ("A university", "universe", None),
    ("concatenate", "cat", None),
    ("Un café crème", "CAFE", "Un **café** crème"),
    ("Привет, МИР мирный", "мир", "Привет, **МИР** мирный"),
    ("서울에서 만나요", "서울", "**서울**에서 만나요"),
    ("我们在北京学习", "北京", "我们在**北京**学习"),
    ("ฉันชอบภาษาไทยมาก", "ภาษาไทย", "ฉันชอบ**ภาษาไทย**มาก"),
    ("हिन्दी भाषा", "भाषा", "हिन्दी **भाषा**"),
    ("this AND that", "AND", "this **AND** that"),
    (
        "権限のオプションとパーミッション",
        "パーミッションの権限",
        "**権限**のオプションと**パーミッション**",
    ),
    ("Use --force here", "--force", "Use **--force** here"),
    ("a\x00b \ud800 nul", "nul", "a b   **nul**"),
]


@pytest.fixture(scope="module")
def spellings(tmp_path_factory):
    pages = {str(number): text for number, (text, _, _) in enumerate(CASES)}
    return index_of(tmp_path_factory.mktemp("spellings"), pages)


@pytest.mark.parametrize("number", range(len(CASES)))
def test_a_match_is_marked_in_the_spelling_of_the_page(spellings, number):
    _, query, snippet = CASES[number]
    snippets = {hit.page_url: hit.snippet for hit in spellings.search(query, limit=100)}
    assert snippets.get(str(number)) == snippet


def test_inflected_forms_share_a_stem_and_other_words_do_not():
    families = [
        "run runs running ran", "index indexes indexed indices", "policy policies", "police",
        "use uses used using", "us", "note notes noted", "not", "status statuses", "new", "news",
        "cache caches caching", "try tries tried trying", "add added adding", "class classes",
        "agree agreed agrees", "embed embedded", "control controlled", "string strings",
        "menu menus", "hope hoping", "hop hopping", "need needed", "key keys", "box boxes",
    ]  # fmt: skip
    stems = [{stem(word) for word in family.split()} for family in families]
    assert [each for each in stems if len(each) > 1] == []
    assert len(set.union(*stems)) == len(families)
    for words in map(str.split, families):
        assert all(one.startswith(tuple(beginnings(other))) for one in words for other in words)


def test_pages_with_all_keywords_come_first_even_across_sections(tmp_path):
    filler = ["関係のない話が続く。" * 50] * 20
    pages = {
        "one": "宿泊費、宿泊費、宿泊費",
        "both": ["宿泊費の話", *filler, "上限の話"],
        "no": "雑費",
    }
    index = index_of(tmp_path, pages, {"one": "宿泊費"})
    assert found(index, "宿泊費\u3000上限") == ["both", "one"]
    assert found(index, "宿泊費 存在しない語") == ["one", "both"]


@pytest.mark.parametrize(
    ("query", "urls"),
    [
        ('"red apple"', {"a"}),
        ("“red apple” pear", {"a"}),
        ("apple -pear", {"a"}),
        ('apple -"red apple"', {"b"}),
        ("apple -青森", {"b"}),
        ("「青森 県産」", {"a"}),
        ("「長野の梨」はどこの県産ですか", {"a", "b"}),
        ("“長野の梨”はどこの県産ですか", {"a", "b"}),
        ("県産は", {"a", "b"}),
        ('"red apple', {"a", "b"}),
        ('"no such" apple', set()),
        ("-pear", set()),
        ("apple -apple", set()),
    ],
)
def test_phrases_are_required_and_a_minus_excludes_whole_pages(tmp_path, query, urls):
    pages = {"a": ["A red apple", "青森、県産"], "b": ["An apple, red", "A pear 県産"]}
    assert set(found(index_of(tmp_path, pages, {"b": "Apple"}), query)) == urls


def test_questions_find_their_answers(tmp_path):
    index = index_of(
        tmp_path,
        {
            "hotel": "出張の宿泊費は、一泊につき一万円を上限とする。",
            "chat": "これはいくらですか。それはどこですか。あれは何ですか。",
            "leave": "有給休暇は三日前までに申請する。",
            "reset": "Passwords are reset from the account page.",
            "talk": "How do I do it? I do not know how my password looks, or how to reset a clock. "
            + "It goes on. " * 30,
        },
    )
    assert found(index, "宿泊費の上限はいくらですか？")[0] == "hotel"
    assert found(index, "休暇はいつまでに申請しますか")[0] == "leave"
    assert found(index, "How do I reset my password?")[0] == "reset"


def test_titles_headings_and_the_exact_spelling_weigh_more(tmp_path):
    pages = {
        "text": "Make a backup of 3-11.",
        "heading": [("Other", "Nothing."), ("Care/Backup", "Make a copy of 3.11.")],
        "title": "Make a copy.",
        "longer": "Backup, backup, backup.",
    }
    index = index_of(tmp_path, pages, {"title": "Backup", "longer": "Backup tools"})
    hits = index.search("backup")
    assert [hit.page_url for hit in hits] == ["title", "longer", "heading", "text"]
    assert (hits[2].url, hits[2].heading) == ("heading#1", "Care > Backup")
    assert hits[2].snippet == "**Backup** Make a copy of 3.11."
    assert found(index, "3.11") == ["heading", "text"]


def test_a_long_page_neither_swamps_nor_drowns(tmp_path):
    book = ["Some other matter is told here. " * 30] * 300
    book[200] = ("Quota", "A quota limits a disk. Set the quota first.")
    pages = {str(n): "The quota is named once. " + "More words. " * 30 for n in range(150)}
    pages |= {"book": book, "passing": [book[0] + " quota"] * 300}
    hits = index_of(tmp_path, pages).search("quota")
    assert hits[0].url == "book#200"
    assert len({hit.page_url for hit in hits}) == 10


def test_the_snippet_is_the_passage_with_most_matches(tmp_path):
    text = "㈱の上限。" + "ﾀﾞﾐｰの文です。" * 40 + "宿泊費の上限を定める。" + "後の文です。" * 40
    (hit,) = index_of(tmp_path, {"a": text}).search("宿泊費 上限")
    assert hit.snippet.startswith("…**宿泊費**の**上限**を")
    shown = "".join(piece for piece, _ in hit.pieces)
    assert 150 <= len(shown) <= 170
    assert shown.strip("…") in text


def test_markup_is_neither_found_nor_shown(tmp_path):
    markdown = (
        '## Setup\n\n- **宿泊**費 [guide \\[1\\]](https://host/a_(b) "tip") ![logo](pic.png)\n\n'
        "| x | `a*b|c` |\n| --- | --- |\n\n> 2 \\* 3\n\n```sh\n# keep [i](j) **\n```"
    )
    index = index_of(tmp_path, {"a": [("Setup", markdown)]}, is_markdown=True)
    assert index.search("宿泊費")[0].snippet == (
        "**宿泊費** guide [1] logo x a*b|c 2 * 3 # keep [i](j) **"
    )
    assert found(index, "https host tip pic sh") == []


@pytest.mark.parametrize("most", [20, 4_000])
@pytest.mark.parametrize("query", ["word", "word rare", "word の話はどこですか"])
def test_paging_gives_every_page_once(tmp_path, monkeypatch, most, query):
    monkeypatch.setattr(ranking, "_MOST_RANKED", most)
    pages = {str(n): "word の話 " * (n % 7 + 1) + "rare" * (n % 9 == 0) for n in range(130)}
    index = index_of(tmp_path, pages, {"128": "A word on rare の話"})
    hits = index.search(query, limit=200)
    assert [hit for n in range(0, 150, 30) for hit in index.search(query, 30, n)] == hits
    assert sorted(hit.page_url for hit in hits) == sorted(pages)
    assert hits[0].page_url == "128"
    scores = [hit.score for hit in hits]
    assert scores == sorted(scores, reverse=True)


def test_a_million_matches_in_one_page_take_little_memory():
    assert 0 < len(Term("0").spans("0\t" * 1_000_000)) < 100_000


def test_no_query_is_an_error(spellings):
    rng = random.Random(16)
    bits = [*"\"“”「」-*^:(){}+.,?\\'_ \u3000\x00\ud800\u0301\u3099ﾞﷺ²½猫のー1aßİ😀"]
    bits += [
        "AND",
        "OR",
        "NOT",
        "NEAR(",
        "title:",
        "c++",
        ".net",
        "how to ",
        "ですか",
        " -",
        "ガス",
    ]
    queries = ["".join(rng.choices(bits, k=rng.randint(0, 12))) for _ in range(700)]
    queries += [each * 10_000 for each in ("-", '"', "a", "a ", "猫", "1.", "-a ", "ﷺ")]
    queries.append("".join(rng.choices(bits, k=10_000)))
    for query in queries:
        for hit in spellings.search(query):
            assert "".join(piece for piece, _ in hit.pieces)

"""All cases here and in time-strings.jsonl are model-labelled."""

import json
from datetime import UTC, datetime
from pathlib import Path
from zoneinfo import ZoneInfo

import pytest

from crawlproj.antenna import FoundTime, find_time

TOKYO = ZoneInfo("Asia/Tokyo")
NOW = datetime(2024, 3, 10, 12, tzinfo=TOKYO)
LINES = Path(__file__).with_name("time-strings.jsonl").read_text("utf-8").splitlines()
CASES = [json.loads(line) for line in LINES]

# What is read, as Tokyo time, and the ways to write it.
SPELLINGS = {
    "2022-03-05": [
        "20220305", "diary20220305.html", "2022 / 03 / 05", "2022. 3. 5.", "22-3-5", "22.03.05",
        "3/5/2022", "5.3.2022", "2022年3/5", "22年3月5日", "2022−03−05", "①2022/03/05",
        "二〇二二年三月五日", "二千二十二年三月五日", "2022ねん3がつ5にち", "2022 年 3 月 5 日",
        "R04/03/05", "R4年3月5日", "令和4.3.5", "2022(R4)年3月5日", "令和4年(2022年)3月5日",
        "5th of March, 2022", "MARCH 5 2022", "Mar. 5, '22", "5 Mar 22", "05-mar-22", "5Mar2022",
        "2022-Mar-05", "Saturday, March 5<sup>th</sup>, 2022", "Top 10 March 5, 2022",
        "<b>2022</b>年3月5日", "2022&#47;03&#x2F;05", "2022/03/0<b>5</b>", "<!-- 2022/03/05 -->",
        "2022/03/05 <img alt='2023/01/01'>", "<a title='2022/03/05'>2023/01/01</a>",
        "2022年3月5日 2時間", "2022年3月5日一時停止", "2022/03/05 2 amazing things",
        "2023/02/29 2022/03/05", "2022/03/05 GMT", "2022/03/05一覧",
    ],
    "2022-03-05 14:07": [
        "20220305T1407", "20220305T050700Z", "20220305T140700,5+0900", "2022-03-05t05:07:00z",
        "2022/03/05 2:07 p.m.", "2022/03/05 P.M. 2:07", "2022/03/05 2:07:00 PM JST",
        "2022/03/05 14:07 PM", "2022/03/05-14:07", "2022/03/05 - 14:07", "2022/03/05 (14:07)",
        "2022/03/05 Sat 14:07", "2022/03/05㈯14:07", "2022/03/05 土 14:07",
        "2022年3月5日土曜日 14時07分", "2022年3月5日(土・祝) 14:07", "2022年3月5日の14時07",
        "令和四年三月五日午後二時七分", "2022ねん3がつ5にち 14じ7ふん0びょう",
        "2022/03/05&nbsp;14:07", "2022/03/05 <b>14:07</b>", "<td>2022/03/05</td><td>14:07</td>",
        "Saturday, 05-Mar-22 05:07:00 GMT", "05/Mar/2022:14:07:00 +0900", "5 Mar 22 14:07",
        "Sat Mar 5 14:07:00 XYZT 2022", "Mar 5 2:07 PM 2022", "Mar 5 14:07 +0900 (JST) 2022",
        "2022/03/05 05:07 (UTC)", "2022/03/05 05:07 UT", "2022/03/05 05:07 [gmt]",
        "2022/03/04 21:07 PST", "2022/03/04 23:07 MDT", "2022/03/05 06:07 GMT+1",
        "2022/03/05 05:07 JST +0000", "2022/03/05 01:07 EST (-0400)", "2022/03/05 14:07 A",
        "2022/03/05 14:07 ESTATE", "2022/03/05 14:07-15:00", "2022-03-05T00:07-05:00",
        "Mar 5 14:07:00 JST 22",
    ],
    "2022-03-05 09:00": ["2022/03/05 9:00-11:00", "March 5, 2022, 9am", "2022-03-05T00Z"],
    "2022-03-05 12:00": ["2022年3月5日正午", "2022/03/05 12 PM", "2022/03/05 PM 0"],
    "2022-03-05 14:30": ["2022年3月5日午後2時半"],
    "2022-03-06 05:59": ["2022/03/05 29:59"],
    "2019-05-01": ["令和元年5月1日", "R1.5.1", "R元.5.1"],
    "1980-01-01": ["S55.1.1", "80/1/1"],
    "2024-03-05": ["3-5", "3.5(火)", "3.5 Tue", "March 5", "5 Mar", "Mar 5, 12 comments"],
    "2024-03-05 14:07": ["3.5 14:07", "Mar 5 14:07", "3/5 05:07 UTC", "Mar 5 14:07 12 comments"],
    "2024-03-10 13:00": ["2024/03/10 13:00", "3/10 13:00"],
    "2023-03-10 13:01": ["3/10 13:01"],
    "2024-03-11": ["2024/03/11", "3/11"],
    "2024-01-01 01:00": ["12/31 25:00"],
}  # fmt: skip

NOT_DATES = [
    "2024/03/10 13:00:01", "2024/03/12", "1979/12/31", "79/12/31", "昭和54年12月31日", "R0.3.5",
    "大正13年3月5日", "794年3月5日", "2031年3月5日", "<b>2031</b>/03/05", "March 5, 2031",
    "Mar 5 14:07:09 JST 2031", "31 Feb 2022", "2022/03/05 30:00", "2022/03/05 14:60", "2/30",
    "9999/12/31 29:00", "24/12/2021", "03-05-2022", "2022/03/05/7", "1-2022-03-05", "1-2-3",
    "20220305140709", "a20220305f", "2022 03 05", "22.3.5", "v22.03.05", "nginx/10.11.12",
    "10.11.12.13", "3.5", "3.5日", "9:10-11:00", "A4/5", "$3-5", "March 2022", "午後2時", "3日前",
    "yesterday", "step 3 may fail", "3ヶ月5日", "½",
]  # fmt: skip


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["text"])
def test_labelled_case(case):
    found = find_time(
        case["text"], datetime.fromisoformat(case["now"]), ZoneInfo(case["default_tz"])
    )
    expected = case["expected"]
    assert found == (expected and FoundTime(datetime.fromisoformat(expected), case["date_only"]))


@pytest.mark.parametrize(
    ("text", "expected"), [(text, time) for time, texts in SPELLINGS.items() for text in texts]
)
def test_spelling(text, expected):
    instant = datetime.fromisoformat(expected).replace(tzinfo=TOKYO)
    found = find_time(text, NOW, TOKYO)
    assert found == FoundTime(instant, date_only=" " not in expected)
    assert found.instant.tzinfo is UTC


@pytest.mark.parametrize("text", NOT_DATES)
def test_not_a_date(text):
    assert find_time(text, NOW, TOKYO) is None


@pytest.mark.parametrize("unit", ["1", "1/", "<a ", "<b>", " ", "十", "(", "\u0301\u0316", "Mar "])
def test_date_is_found_after_a_long_hostile_run(unit):
    found = find_time("&#" + unit * 10_000 + " x 2022/03/05", NOW, TOKYO)
    assert found.instant == datetime(2022, 3, 5, tzinfo=TOKYO)

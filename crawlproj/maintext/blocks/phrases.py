"""Short lines that are no page's content. No labelled Japanese pages teach the model these."""

import re

import numpy as np

from crawlproj.documents.patterns import lazy_pattern
from crawlproj.maintext.blocks.arrays import Flags
from crawlproj.maintext.blocks.measures import Measures

_LONGEST = 80
_FURNITURE = lazy_pattern(
    r"\W*(?:スポンサー(?:ド)?リンク|広告|advertisement|sponsored links?"
    r"|(?:この記事を)?(?:シェア|共有|ツイート)する|share this(?: article| post)?"
    r"|(?:この)?ページ(?:の先頭|トップ|上部)へ(?:戻る)?|(?:トップ|目次)(?:へ|に)戻る|back to top"
    r"|you (?:may|might) also like|関連記事|あわせて読みたい"
    r"|続きを(?:読む|見る|表示)|もっと(?:見る|読む)|(?:read|show) (?:more|less))\W*$"
    r"|あなたは.{1,12}(?:人|番)目|.{0,20}無断(?:転載|複製)|(?:copyright|©)\W*(?:c\W*)?\d{4}"
    r"|.*all rights reserved\W*$|please enable javascript|javascriptを有効",
    re.IGNORECASE,
)
# At the foot of a page: it changes with every build, and would make the page seem changed.
_STAMP = lazy_pattern(
    r"\W*(?:(?:page |site )?(?:built|build|generated|rendered)\b|(?:生成|ビルド)日時).*\d",
    re.IGNORECASE,
)
_BYLINE = lazy_pattern(
    r"(?:By|Posted (?:by|on)|Written by|Von) [A-Z\d]|(?:Published|Updated)\b.*\d"
    r"|(?:文|著者|執筆|投稿日|公開日|更新日)\s*[:：=＝]"
)


def stock_phrases(page: Measures, kept: Flags, focus: str) -> Flags:
    found = np.zeros(page.size, dtype=bool)
    places = (kept & ~page.tagged("pre")).nonzero()[0].tolist()
    for rank, place in enumerate(places):
        if len(text := page.texts[place]) <= _LONGEST and (
            _FURNITURE.match(text)
            or (place >= page.size - 2 and _STAMP.match(text))
            or (focus == "article" and rank < 4 and _is_byline(text))
        ):
            found[place] = True
    return found


def _is_byline(text: str) -> bool:
    return not text.endswith((".", "。")) and _BYLINE.match(text) is not None

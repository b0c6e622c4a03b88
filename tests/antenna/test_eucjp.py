import gzip

from crawlproj.antenna.formats.hinadi import HinaEntry, read_hinadi, write_hinadi
from crawlproj.antenna.formats.hinatxt import write_hinatxt
from crawlproj.antenna.formats.lirs import write_lirs
from tests.antenna.made_checks import NOW, TOKYO, made

TITLE = "①㈱髙Ⅱ～"


def test_every_file_is_strict_euc_jp():
    checks = [made("a", 1, target={"title": TITLE})]
    hinadi = write_hinadi([HinaEntry("http://a.test/", title=TITLE)], agent="test", now=NOW)
    assert "(1)(株)高II〜" in hinadi.decode("euc_jp")
    assert read_hinadi(hinadi)[0].title == "(1)(株)高II～"
    assert "(1)(株)高II〜" in gzip.decompress(write_lirs(checks, "", TOKYO)).decode("euc_jp")
    assert "&#9312;&#12849;&#39641;&#8545;〜" in write_hinatxt(checks, TOKYO).decode("euc_jp")

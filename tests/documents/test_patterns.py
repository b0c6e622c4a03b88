import gc
import re

from crawlproj.documents.patterns import LazyPattern, lazy_pattern
from crawlproj.maintext import blocks, extraction  # noqa: F401


def test_a_pattern_is_compiled_at_its_first_use():
    pattern = lazy_pattern("a+", re.I)
    assert "compiled" not in vars(pattern)
    assert pattern.sub("-", "bAab") == "b-b"
    assert pattern.fullmatch("b") is None


def test_every_lazy_pattern_compiles():
    patterns = [each for each in gc.get_objects() if type(each) is LazyPattern]
    assert len([each.compiled for each in patterns]) > 50

import pytest

from crawlproj.options.antenna import AntennaOptions
from crawlproj.utils.errors import InputError


@pytest.mark.parametrize("name", ["ANTENNA_WEBHOOK", "ANTENNA_URL"])
@pytest.mark.parametrize("word", ["hooks", "hooks/a.b"])
def test_a_bare_word_is_no_address(name, word):
    with pytest.raises(InputError, match="not a URL"):
        AntennaOptions.read({name: word})


@pytest.mark.parametrize(
    ("given", "url"), [("http://hooks", "http://hooks/"), ("a.test/x", "https://a.test/x")]
)
def test_a_scheme_or_a_dot_makes_one(given, url):
    assert AntennaOptions.read({"ANTENNA_WEBHOOK": given}).webhook == url

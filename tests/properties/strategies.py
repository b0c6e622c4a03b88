"""What the property tests share. Every run tries the same examples."""

from hypothesis import HealthCheck, settings
from hypothesis import strategies as st

_TROUBLE = [
    *"\0\t\n\r\x1a\x1b\x85\u2028\ufeff\uffff\u3000 \"'\\<>&#%:;,@/?=[]{}()*|.-09²日İ😀",
    *("]]>", "&amp;", "&#0;", "<!--", "://", "9" * 30),
]


def seeded(examples):
    return settings(
        max_examples=examples,
        derandomize=True,
        database=None,
        deadline=None,
        suppress_health_check=[HealthCheck.too_slow],
    )


def joined(pieces, most=8, separator=""):
    return st.lists(st.sampled_from(pieces), max_size=most).map(separator.join)


awkward_text = joined(_TROUBLE)
titles = joined([*"aZ9日表ｱ～ ,;:\\\"'<>&="]).map(lambda text: " ".join(f"t{text}".split()))


def damaged(*samples):
    """One of the samples with a few pieces cut out, put in or replaced."""

    def damage(text, edits):
        for place, length, noise in edits:
            place %= len(text) + 1
            text = text[:place] + noise + text[place + length :]
        return text

    edit = st.tuples(st.integers(0, 9999), st.integers(0, 6), joined(_TROUBLE, 3))
    return st.builds(damage, st.sampled_from(samples), st.lists(edit, min_size=1, max_size=3))

"""The quicker patterns for ASCII must agree with the general ones."""

import string

from hypothesis import given
from hypothesis import strategies as st

from sitesift.diffing.words import features
from sitesift.document.text import comparison_key, normalise

ASCII = st.text(f"abZ019_    {string.punctuation}").map(normalise)


@given(ASCII)
def test_the_comparison_key_of_ascii_is_that_of_any_text(text):
    assert comparison_key(f"{text}\né") == f"{comparison_key(text)}\né"


@given(ASCII)
def test_the_features_of_ascii_are_those_of_any_text(text):
    assert features(f"{text} é") == features(text) | {"é"}


@given(st.text("ab \t\n\xa0\u2003\u3000\x85"))
def test_a_long_text_is_normalised_as_a_short_one(text):
    assert normalise(text + " " * 2000) == normalise(text)

"""The quicker patterns for ASCII must agree with the general ones."""

import re

from hypothesis import given
from hypothesis import strategies as st

from sitesift.diffing.words import _FEATURE, features
from sitesift.document.text import comparison_key, normalise
from sitesift.lexicon.folding import UNSPACED

TEXTS = st.text(" abZ01_.,:'’$éß茶葉٣").map(normalise)


@given(TEXTS)
def test_a_comparison_key_keeps_just_the_spaces_between_two_letters(text):
    letter = rf"[^\W{UNSPACED}]"
    assert comparison_key(text) == re.sub(f"(?<!{letter}) | (?!{letter})", "", text)


@given(TEXTS)
def test_features_are_those_that_a_search_of_the_whole_text_finds(text):
    found = set(map("".join, _FEATURE.findall(text.casefold())))
    assert features(text) == found | {"#" for character in text if character.isdecimal()}


@given(st.text("ab \t\n\xa0\u2003\u3000\x85"))
def test_a_long_text_is_normalised_as_a_short_one(text):
    assert normalise(text + " " * 2000) == normalise(text)

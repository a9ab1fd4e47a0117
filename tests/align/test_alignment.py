import random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from rapidfuzz.distance import LCSseq

from sitesift.align import align, gaps, matches, split_words

sequences = st.lists(st.integers(0, 5), max_size=80)


def rebuilt(old, new):
    """`new`, from the kept items of `old` and the gaps."""
    runs = align(old, new)
    pairs = list(matches(runs))
    assert [i for i, _ in pairs] == sorted({i for i, _ in pairs})
    assert [j for _, j in pairs] == sorted({j for _, j in pairs})
    items = {j: old[i] for i, j in pairs} | {
        j: new[j] for gap in gaps(runs, len(old), len(new)) for j in gap.new
    }
    return [items[j] for j in range(len(items))], len(pairs)


@given(sequences, sequences)
def test_an_alignment_rebuilds_the_new_sequence_and_keeps_all_that_it_can(old, new):
    assert rebuilt(old, new) == (new, LCSseq.similarity(old, new))


@pytest.mark.parametrize("alphabet", [3, 50, 1_000_000])
def test_long_sequences_keep_nearly_all_that_scattered_edits_left(alphabet):
    source = random.Random(alphabet)
    old = source.choices(range(alphabet), k=12_000)
    new = [item if source.random() > 0.01 else -1 for item in old if source.random() > 0.01]
    items, kept = rebuilt(old, new)
    assert items == new
    assert kept > 0.97 * len(old)


@given(st.text())
def test_words_spell_their_text(text):
    assert "".join(split_words(text)) == text


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("$1,299.00 each.", ["$", "1,299.00", " ", "each", "."]),
        ("5月まで", ["5", "月", "ま", "で"]),
        ("ที่นี่", ["ที่", "นี่"]),
        ("हिन्दी पाठ", ["हिन्दी", " ", "पाठ"]),
    ],
)
def test_words_are_split_in_every_script(text, words):
    assert split_words(text) == words

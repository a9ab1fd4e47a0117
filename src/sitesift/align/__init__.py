"""Two-level edit distance: sequences of segments, and the words inside them."""

from sitesift.align.sequences import Gap, Run, align, common_ends, gaps, matches
from sitesift.align.words import split_words

__all__ = ["Gap", "Run", "align", "common_ends", "gaps", "matches", "split_words"]

"""Tell the label of a button that loads more of a list from those of other buttons that say "more"."""

import unicodedata

from sitesift import lexicon

MAX_LABEL_LENGTH = 60
# Room for "You have viewed 24 of 96 products". A button that shares its box with a longer text unfolds that.
MAX_CAPTION_LENGTH = 80
_LABEL = r"<load_more.label>(?: \S+){0,4}"


def says_load_more(label: str) -> bool:
    """Numbers and signs do not count.

    >>> [says_load_more(label) for label in ("+ Show 24 more", "Mehr laden", "Read more", "More filters")]
    [True, True, False, False]
    """
    if len(label) > MAX_LABEL_LENGTH or ":" in label:  # "More results: 1 2 3" heads a pager.
        return False
    # Not `\w`, which would split words at their vowel signs.
    letters = (sign if unicodedata.category(sign)[0] in "LM" else " " for sign in label.lower())
    words = "".join(letters).split()
    is_worded_so = lexicon.pattern(_LABEL).fullmatch(" ".join(words))
    return bool(is_worded_so) and set(words[1:]).isdisjoint(lexicon.words("load_more.other"))

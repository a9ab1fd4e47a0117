"""Name a column by what its markup calls it, if that fits its values."""

import re
from collections.abc import Iterable
from functools import lru_cache

from sitesift import lexicon
from sitesift.document.html.visibility import hyphenated

_WORD = re.compile("[a-z]+")


@lru_cache(maxsize=4096)
def meanings_of(names: str) -> tuple[str, ...]:
    """What some classes say that a value is, the likeliest first. Most classes tell only how it looks."""
    known = lexicon.meanings("field.in_item")
    parts = (
        hyphenated(name.partition("--")[0].rpartition("__")[2]) for name in names.split() if ":" not in name
    )
    return tuple(known[word] for part in parts for word in reversed(_WORD.findall(part)) if word in known)


def fitting_name(meanings: Iterable[str], kind: str) -> str:
    """The first of the meanings that values of this kind can have, or else a name for the kind."""
    return next((name for name in meanings if kind in _KINDS.get(name, _WORDY)), _OF_KINDS[kind])


_WORDY = ("words", "sentence")
_KINDS = {
    "price": ("price", "number"),
    "salary": ("price", "number", "words"),
    "discount": ("price", "number", "words"),
    "date": ("date", "number"),
    "time": ("date", "number"),
    "year": ("number",),
    "rank": ("number",),
    "rating": ("number", "words"),
    "reviews": ("number", "words"),
    "comments": ("number", "words"),
    "count": ("number", "words"),
    "size": ("number", "words"),
    "duration": ("number", "words"),
    "code": ("number", "words"),
    "phone": ("number",),
    "address": ("number", "words", "sentence"),
    "location": ("number", "words"),
    "details": ("number", "words", "sentence"),
}
_OF_KINDS = {"price": "price", "date": "date", "number": "number", "sentence": "summary", "words": "text"}

"""Name a column by its label, by what its markup calls it, or by its unit, if that fits its values."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from sitesift import lexicon
from sitesift.document.html.visibility import hyphenated
from sitesift.extract.lists.values import RATING, is_time_of_day

_WORDY = ("words", "sentence")
_FIGURES = ("number", "words")
# The kinds of value that a name fits, where that is not `_WORDY`.
_KINDS = {
    "price": ("price", "number"),
    "date": ("date", "number"),
    **dict.fromkeys(("salary", "discount"), ("price", *_FIGURES)),
    **dict.fromkeys(("time", "year", "rank", "phone", "size", "duration"), ("number",)),
    **dict.fromkeys(("rating", "reviews", "comments", "count"), _FIGURES),
    **dict.fromkeys(("code", "address", "location", "stock", "details"), ("number", *_WORDY)),
}
NAMES_OF_KINDS = {
    "price": "price",
    "date": "date",
    "number": "number",
    "sentence": "summary",
    "words": "text",
}
_WORD = re.compile("[a-z]+")
_UTILITY = re.compile(r":|^(?:text|bg|font|place)-|(?:^|-)(?:size|colou?r)-")
_LABEL = re.compile(r"([^\W\d][^:：\d]{1,28})[:：] ?(?!//)")
_UNIT = re.compile(
    r"(?!\d{4,5} [A-Z])\(?\d[\d.,'’ ]*(?:[kK]\b|\+)? ?([^\W\d][^\d()]{1,20})\)?$"
)  # No postcode's town.
_FORMS = {
    "discount": re.compile(r"[-−–] ?\d\d? ?%"),
    "position": re.compile(r"#\d{1,3}"),
    "year": re.compile(r"\(?(?:19|20)\d\d\)?"),
}


def name_of(sample: Sequence[str], kind: str, classes: Sequence[str], label: str = "") -> str:
    """`classes` are those of the values' element and of the elements around it, the innermost first."""
    if label := label or _shared(_LABEL, sample):
        return _as_key(label)
    if kind == "number" and all(map(is_time_of_day, sample)):
        return "time"
    if kind == "number" and (unit := _shared(_UNIT, sample)):
        return _as_key(unit)
    if all(map(RATING.search, sample)) and len(set(sample)) > 1:
        return "rating"
    if name := next((name for name, form in _FORMS.items() if all(map(form.fullmatch, sample))), ""):
        return name
    for number, names in enumerate(filter(None, classes)):
        if name := next((each for each in meanings_of(names) if kind in _KINDS.get(each, _WORDY)), ""):
            return name
        if (
            kind in _FIGURES
            and not (number or meanings_of(names))
            and (word := next(_field_words(names), ""))
        ):
            return word
    return NAMES_OF_KINDS[kind]


@lru_cache(maxsize=4096)
def meanings_of(names: str) -> tuple[str, ...]:
    """What some classes say that a value is, the likeliest first. Most classes tell only how it looks."""
    known = lexicon.meanings("field.in_item")
    words = (word for part in _own_parts(names) for word in reversed(_WORD.findall(part)))
    return tuple(known[word] for word in words if word in known)


def _own_parts(names: str) -> Iterator[str]:
    """Each class without its block and its modifier, as `card__title--large` has them."""
    for name in names.split():
        if not _UTILITY.search(name):
            yield hyphenated(name.partition("--")[0].rpartition("__")[2])


def _field_words(names: str) -> Iterator[str]:
    """The words of some classes that are names of fields, such as `mileage` of `car-mileage`."""
    words = (word for part in _own_parts(names) for word in reversed(_WORD.findall(part)))
    return (word for word in words if word in lexicon.words("field.in_classes"))


def _shared(pattern: re.Pattern[str], sample: Iterable[str]) -> str:
    """What the pattern finds at the start of most of the texts, if they are several."""
    found = [match[1] if (match := pattern.match(text)) else "" for text in sample]
    commonest = max(found, key=found.count)
    return commonest if found.count(commonest) > max(len(found) / 2, 1) else ""


def _as_key(words: str) -> str:
    return "_".join(re.findall(r"\w+", words.lower())) or "text"

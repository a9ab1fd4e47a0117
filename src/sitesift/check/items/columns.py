"""What each column of a list is good for: knowing an item again, raising an alert, or neither."""

import re
from collections.abc import Callable, Sequence
from enum import Enum, auto
from functools import cached_property

from sitesift import lexicon
from sitesift.check.items.values import MAX_LABEL_LENGTH, has_passing_part, is_passing, stock_in, without_rank
from sitesift.diffing.records import text_of
from sitesift.extract.lists.naming import NAMES_OF_KINDS
from sitesift.extract.lists.values import is_date, may_be_price
from sitesift.extract.shapes import has_digits
from sitesift.model.changes import Record

_SAMPLE_SIZE = 12
_CURRENCY_CODE_LENGTH = 3
_SERIAL = re.compile(r"_\d+$")  # Of `text_2`, the second column that would be called `text`.


class ColumnRole(Enum):
    LINK = auto()
    TITLE = auto()
    PRICE = auto()
    STOCK = auto()
    CODE = auto()  # An id or the like.
    DATE = auto()
    DETAIL = auto()
    TEASER = auto()  # It advertises the linked page, and is reworded at will.
    PASSING = auto()  # A rank, a counter or an age.


class ListColumns:
    """The columns of some records. `is_found` says that no wrapper chose and named them."""

    def __init__(self, records: Sequence[Record], *, is_found: bool) -> None:
        self._records, self.is_found = records, is_found
        self._names = list(dict.fromkeys(name for record in records for name in record))
        self._samples = {name: self._sample(name) for name in self._names}
        self.link = self._named("field.key.url")
        self._title = self._named("field.key.title")
        self._roles: dict[str, ColumnRole] = {}

    def role(self, name: str) -> ColumnRole:
        if name not in self._roles:
            self._roles[name] = self._role(name)
        return self._roles[name]

    def having(self, *roles: ColumnRole) -> list[str]:
        return [name for name in self._names if self.role(name) in roles]

    @cached_property
    def naming(self) -> list[str]:
        """The columns that can tell one item from another, the one that names them first."""
        stable = self.having(ColumnRole.TITLE, ColumnRole.CODE, ColumnRole.DATE, ColumnRole.DETAIL)
        ranked = sorted(stable, key=lambda name: (name != self._title, -self._naming_power(name)))
        return ranked or self.having(ColumnRole.LINK) or self._names[:1]

    def name_of(self, record: Record) -> str:
        """What a person would call the item."""
        values = (text_of(record.get(name)) for name in (*self.naming, *record))
        return next(filter(None, values), "")

    def is_steady(self, name: str) -> bool:
        """Whether the column means the same at each check. One that is named by its kind alone may not."""
        return not (self.is_found and (_SERIAL.search(name) or name in ("text", "number", "name")))

    def is_rating(self, name: str) -> bool:
        """Whether the user chose it as one. "4.5 stars" is spelled like a counter, but is a verdict."""
        return not self.is_found and lexicon.meanings("field.in_item").get(_as_words(name)) == "rating"

    def has_moving_parts(self, name: str) -> bool:
        """Whether its texts hold more than what stays, as "Kettle, $20 (3 reviews)" does."""
        sample = self._samples[name]
        return any(map(has_passing_part, sample)) or _most(_has_price_or_rank, sample)

    def _sample(self, name: str) -> list[str]:
        values = [text_of(value) for record in self._records if (value := record.get(name))]
        return values[:: len(values) // _SAMPLE_SIZE + 1]

    def _named(self, topic: str) -> str | None:
        spelled = {_as_words(name): name for name in reversed(self._names) if self._samples[name]}
        return next((spelled[word] for word in lexicon.words(topic) if word in spelled), None)

    def _role(self, name: str) -> ColumnRole:
        if name in (self.link, self._title):
            return ColumnRole.LINK if name == self.link else ColumnRole.TITLE
        words, sample = _as_words(_SERIAL.sub("", name)), self._samples.get(name, [])
        meaning = lexicon.meanings("field.in_item").get(words)
        labels = [text if len(text) <= MAX_LABEL_LENGTH else "" for text in sample]
        may_be_stock = not self.is_found or (
            self.is_steady(name) and "stock" not in self._names and meaning != "badge"
        )
        if meaning == "stock" or (may_be_stock and _most(stock_in, sample)):
            return ColumnRole.STOCK
        if meaning == "price" or _most(may_be_price, labels):
            is_beside_price = (
                name == "list_price" or meaning in ("discount", "badge") or not self.is_steady(name)
            )
            if not (self.is_found and is_beside_price):
                return ColumnRole.PRICE
        if self._is_passing(name, words, meaning):
            return ColumnRole.PASSING
        if meaning == "code" or words in lexicon.words("field.key.id"):
            return ColumnRole.CODE
        if _most(is_date, sample):
            return ColumnRole.DATE
        return ColumnRole.TEASER if self._is_teaser(name, words, meaning) else ColumnRole.DETAIL

    def _is_passing(self, name: str, words: str, meaning: str | None) -> bool:
        sample = self._samples.get(name, [])
        if self.is_rating(name):
            return False
        if any(map(is_passing, sample)) and _most(lambda text: is_passing(text) or is_date(text), sample):
            return True
        is_counted = meaning in ("rank", "rating", "reviews") or lexicon.search(
            r"\b(?:<list.counter>|<page.comments>)$|^position$", words
        )
        if is_counted and _most(lambda text: has_digits(text) and len(text) <= MAX_LABEL_LENGTH, sample):
            return True
        ranks = (text_of(record.get(name)).strip("#.") for record in self._records[:_SAMPLE_SIZE])
        return len(sample) > 2 and all(rank == str(number) for number, rank in enumerate(ranks, 1))

    def _is_teaser(self, name: str, words: str, meaning: str | None) -> bool:
        if not self.link:
            return False
        if words in lexicon.words("field.key.teaser") or meaning in ("summary", "kicker"):
            return True
        is_loose = not self.is_steady(name) or words in (*NAMES_OF_KINDS.values(), "section")
        return self.is_found and (
            is_loose or meaning in ("description", "subtitle", "badge", "tags", "author")
        )

    def _naming_power(self, name: str) -> float:
        """A name differs from row to row. Figures do too, so a value with words counts for more."""
        sample = self._samples[name]
        is_wordy = _most(lambda text: sum(map(str.isalpha, text)) > _CURRENCY_CODE_LENGTH, sample)
        distinct = {text_of(record.get(name)) for record in self._records} - {""}
        return len(distinct) * (1 if is_wordy else 0.5)


def _as_words(name: str) -> str:
    return name.replace("_", " ").lower()


def _has_price_or_rank(text: str) -> bool:
    return may_be_price(text) or without_rank(text) != text


def _most(test: Callable[[str], object], sample: Sequence[str]) -> bool:
    return 2 * sum(bool(test(text)) for text in sample) > len(sample)

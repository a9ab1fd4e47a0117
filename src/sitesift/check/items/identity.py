"""Which remembered row is this record? An item is known by its link, or else by its stable text."""

import re
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Container, Hashable, Sequence
from functools import cache, cached_property, partial
from hashlib import sha256
from itertools import islice

from sitesift import lexicon
from sitesift.check.items.columns import ColumnRole, ListColumns
from sitesift.check.items.values import id_in_link, is_passing, link_key, plain_words, stable_words
from sitesift.diffing.records import text_of
from sitesift.extract.lists.weights import FollowingWeights
from sitesift.extract.shapes import MIN_PROSE_LENGTH
from sitesift.model.changes import Record

_KEY_LENGTH = 16
_MAX_CANDIDATES = 50  # Known rows with one key that are tried for a record, the latest first.
# The last part of a path that names one page, whatever the query: a slug, or a long number.
_NAMES_A_PAGE = re.compile(r"(?:[^\W_]+(?:[-_+][^\W_]+){2,}|\d{5,})(?:\.html?)?$")
_PARAMETER_IN_PATH = re.compile(r"/\w+=[^/]*$")
_MIN_UNMISTAKABLE_ID = 6  # Characters. A shorter one may be a section's or a firm's.
_MIN_TELLING_WORD = 4  # Letters.
_OF_IDENTITY = ("address", "author", "company", "location")


class ItemIdentity:
    """Knows the items of one list, given the records that it has now."""

    def __init__(self, records: Sequence[Record], columns: ListColumns) -> None:
        self._columns = columns
        self._link_key, self._stable_words = cache(link_key), cache(stable_words)
        self._has_moving_parts = cache(columns.has_moving_parts)
        self._codes, self._dates = columns.having(ColumnRole.CODE), columns.having(ColumnRole.DATE)
        self._prices = columns.having(ColumnRole.PRICE)
        self._keys_made: Counter[str] = Counter()
        self._link = columns.link
        named = {
            (link, tuple(text_of(record.get(name)) for name in columns.naming))
            for record in records
            if (link := self.link(record))
        }
        if len({link for link, _ in named}) < FollowingWeights.min_distinct_links * len(named):
            self._link = None  # Such as each item's author, or the one form to apply with.
        self.records = self._without_copies(records) if columns.is_found else list(records)

    def link(self, record: Record) -> str:
        return self._link_key(text_of(record.get(self._link))) if self._link else ""

    def new_key(self, record: Record, taken: Container[str]) -> str:
        name = self.link(record) or "\n".join(self._words(column, record) for column in self._key_columns)
        while True:
            self._keys_made[name] += 1
            spelled = f"{name}\n{self._keys_made[name]}".encode(errors="replace")
            if (key := sha256(spelled).hexdigest()[:_KEY_LENGTH]) not in taken:
                return key

    def match(self, known: Sequence[Record], present: int) -> dict[int, int]:
        """For each record that is a known one, that one's index. The first `present` have not left."""
        pairing = _Pairing(self.records, known)
        pairing.pair(lambda record: tuple(map(str, record.values())))
        if self._link:
            pairing.pair(lambda record: (link := self.link(record)) and (link, self._wording(record)))
            pairing.pair(
                lambda record: (link := self.link(record)) and (link, self._name(record)), self._may_stay
            )
            self._pair_relinked(pairing, present)
            pairing.add(pairing.find_sole(self.link, self._may_be_retitled))
            self._pair_by_part_of_link(pairing, self._page, self._is_same_page)
            self._pair_by_part_of_link(pairing, self._id, self._is_same_story)
        for name in self._codes:
            pairing.pair(partial(self._words, name), self._may_share_code, unique=True)
        self._pair_by_text(pairing)
        return pairing.partners

    def _pair_relinked(self, pairing: "_Pairing", present: int) -> None:
        """A new link is a new item, unless much of the list has new links, as after a redesign."""
        found = pairing.find(lambda record: (self._name(record), self._date(record)), unique=True)
        relinked = sum(index < present for index in found.values())
        if relinked > 1 and relinked >= FollowingWeights.min_relinked_share * min(present, len(self.records)):
            pairing.add(found)

    def _pair_by_part_of_link(
        self,
        pairing: "_Pairing",
        part: Callable[[Record], str],
        fits: Callable[[Record, Record], bool],
    ) -> None:
        """A part names an item only if the list shows so, in that most have one of their own."""
        if not (found := pairing.find_sole(part, fits)):
            return
        distinct = len(set(map(part, self.records)) - {""})
        if distinct > 1 and distinct >= FollowingWeights.min_distinct_links * len(self.records):
            pairing.add(found)

    def _pair_by_text(self, pairing: "_Pairing") -> None:
        """Of two that both have a link, only the links can say that they are one."""

        def lacks_link(old: Record, new: Record) -> bool:
            return not (self.link(old) and self.link(new))

        def fits(old: Record, new: Record) -> bool:
            return lacks_link(old, new) and not self._tell_apart(old, new)

        if not pairing.has_unpaired(lambda record: not self.link(record)):
            return
        pairing.pair(self._wording, lacks_link)
        pairing.pair(lambda record: tuple(self._words(name, record) for name in self._key_columns), fits)
        for name in self._columns.naming[1:]:  # A retitled item keeps its text.
            pairing.pair(partial(self._prose, name), fits, unique=True)

    @cached_property
    def _key_columns(self) -> list[str]:
        """The fewest columns that tell the records apart."""
        chosen, keys = self._columns.naming[:1], list(map(self._name, self.records))
        for name in self._columns.naming[1:]:
            if (distinct := len(set(keys))) == len(keys):
                break
            longer = [f"{key}\n{self._words(name, one)}" for key, one in zip(keys, self.records, strict=True)]
            if len(set(longer)) > distinct:
                chosen, keys = [*chosen, name], longer
        return chosen

    def _without_copies(self, records: Sequence[Record]) -> list[Record]:
        """A front page shows a story twice, under two headlines. Goods that share a link are variants."""
        is_of_stories = not (self._prices or self._codes)
        links = list(map(self.link, records))
        times = Counter(links)
        firsts: dict[Hashable, Record] = {}
        for index, (link, record) in enumerate(zip(links, records, strict=True)):
            if link and times[link] > 1:
                firsts.setdefault(
                    (link, self._date(record) if is_of_stories else self._wording(record)), record
                )
            else:
                firsts[index] = record
        return list(firsts.values())

    def _words(self, name: str, record: Record) -> str:
        text = text_of(record.get(name))
        return (self._stable_words(text) if text and self._has_moving_parts(name) else "") or plain_words(
            text
        )

    def _prose(self, name: str, record: Record) -> str:
        return self._words(name, record) if len(text_of(record.get(name))) >= MIN_PROSE_LENGTH else ""

    def _name(self, record: Record) -> str:
        return next(filter(None, (self._words(name, record) for name in self._columns.naming)), "")

    def _wording(self, record: Record) -> frozenset[str]:
        """All that stays of an item, whichever column has it."""
        return frozenset(self._words(name, record) for name in self._columns.naming) - {""}

    def _date(self, record: Record) -> str:
        text = text_of(record.get(self._dates[0])) if self._dates else ""
        return "" if is_passing(text) else " ".join(sorted(re.findall(r"\d+", text)))

    def _page(self, record: Record) -> str:
        """The link without its query, where sites note which list and which place a click came from."""
        return _PARAMETER_IN_PATH.sub("", re.split("[?#]", self.link(record))[0])

    def _is_same_page(self, old: Record, new: Record) -> bool:
        is_one_of_many = len(self.records) > 2 and self._name(old) == self._name(new)
        return (is_one_of_many or bool(_NAMES_A_PAGE.search(self._page(new)))) and self._may_stay(old, new)

    def _id(self, record: Record) -> str:
        return id_in_link(self._page(record))

    def _is_same_story(self, old: Record, new: Record) -> bool:
        """Of two links with one id, whose other words follow the headline."""
        shared = set(self._name(old).split()).intersection(self._name(new).split())
        is_alike = any(len(word) >= _MIN_TELLING_WORD for word in shared)
        is_sure = is_alike or len(self._id(new).rpartition("/")[2]) >= _MIN_UNMISTAKABLE_ID
        return is_sure and self._page(old) != self._page(new) and self._may_be_retitled(old, new)

    def _may_stay(self, old: Record, new: Record) -> bool:
        """A feed may give each issue of a bulletin the same link, and its own id and date or text."""
        if not self._conflict(self._codes, old, new) or self._is_numbered:
            return True
        texts = self._columns.having(ColumnRole.TITLE, ColumnRole.DATE, ColumnRole.TEASER)
        return not self._conflict(texts, old, new)

    def _may_be_retitled(self, old: Record, new: Record) -> bool:
        """Goods keep some word of their name. With none, and a new price, it is a "deal of the day"."""
        is_other = set(self._name(old).split()).isdisjoint(self._name(new).split())
        is_replaced = is_other and any(old.get(name) != new.get(name) for name in self._prices)
        return not is_replaced and self._may_stay(old, new)

    def _may_share_code(self, old: Record, new: Record) -> bool:
        """A code that is only a row's number would pair a new item with the one that had its place."""
        return self._name(old) == self._name(new) or not self._is_numbered

    @cached_property
    def _is_numbered(self) -> bool:
        codes = {text_of(record.get(name)) for name in self._codes for record in self.records}
        return codes <= set(map(str, range(len(self.records) + 1)))

    def _tell_apart(self, old: Record, new: Record) -> bool:
        """Whether two of one name are two things: a job in two towns, or a meeting on two days."""
        if not self._columns.is_found:  # With a wrapper, the change alerts as well as a new row would.
            return False
        meanings = lexicon.meanings("field.in_item")
        places = [name for name in self._columns.naming if meanings.get(name.lower()) in _OF_IDENTITY]
        loose = [name for name in self._columns.naming if not self._columns.is_steady(name)]
        unless_goods = [] if self._prices else [*self._dates[:1], *loose[:1]]
        return self._conflict([*self._codes, *places, *unless_goods], old, new)

    def _conflict(self, names: Sequence[str], old: Record, new: Record) -> bool:
        pairs = ((self._words(name, old), self._words(name, new)) for name in names)
        return any(was and now and was != now for was, now in pairs)


class _Pairing:
    """Pairs records with known ones, by one kind of evidence after another."""

    def __init__(self, records: Sequence[Record], known: Sequence[Record]) -> None:
        self._records, self._known = records, known
        self._free_records, self._free_known = dict(enumerate(records)), dict(enumerate(known))
        self.partners: dict[int, int] = {}

    def has_unpaired(self, test: Callable[[Record], bool]) -> bool:
        return any(map(test, (*self._free_records.values(), *self._free_known.values())))

    def pair(
        self,
        key: Callable[[Record], Hashable],
        fits: Callable[[Record, Record], bool] | None = None,
        *,
        unique: bool = False,
    ) -> None:
        self.add(self.find(key, fits, unique=unique))

    def find(
        self,
        key: Callable[[Record], Hashable],
        fits: Callable[[Record, Record], bool] | None = None,
        *,
        unique: bool = False,
    ) -> dict[int, int]:
        """The unpaired ones with equal keys that `fits` allows. A `unique` key is one record's alone."""
        keys = {index: key(record) for index, record in self._free_records.items()}
        if not (self._free_known and (wanted := set(filter(None, keys.values())))):
            return {}
        candidates: dict[Hashable, deque[int]] = defaultdict(deque)
        for index, record in self._free_known.items():
            if (its_key := key(record)) in wanted:
                candidates[its_key].append(index)
        times = Counter(map(key, self._records) if unique and candidates else ())
        found = {}
        for index, its_key in keys.items():
            waiting = islice(candidates.get(its_key, ()), _MAX_CANDIDATES if times[its_key] <= 1 else 0)
            fitting = (at for at in waiting if not fits or fits(self._free_known[at], self._records[index]))
            if (partner := next(fitting, None)) is not None:
                found[index] = partner
                candidates[its_key].remove(partner)
        return found

    def find_sole(
        self, key: Callable[[Record], str], fits: Callable[[Record, Record], bool]
    ) -> dict[int, int]:
        """As `find`, for keys that neither two records nor two known ones share."""
        found = self.find(key, fits, unique=True)
        times = Counter(map(key, self._known) if found else ())
        return {index: at for index, at in found.items() if times[key(self._known[at])] == 1}

    def add(self, partners: dict[int, int]) -> None:
        self.partners |= partners
        for index, known_index in partners.items():
            del self._free_records[index], self._free_known[known_index]

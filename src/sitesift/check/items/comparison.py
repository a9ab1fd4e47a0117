"""Compare the records that a list has now with the rows that its watch remembers. No I/O."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime

from sitesift.check.items.columns import ColumnRole, ListColumns
from sitesift.check.items.identity import ItemIdentity
from sitesift.check.items.values import (
    has_run_out,
    is_same_price,
    is_same_stock,
    only_aged,
    plain_words,
    without_rank,
)
from sitesift.diffing.records import text_of
from sitesift.extract.shapes import has_digits
from sitesift.model.changes import Record
from sitesift.model.items import MAX_UNSEEN_ROWS, ChangedItem, ItemChanges, Row, RowUpdate
from sitesift.model.options import WatchOptions
from sitesift.rules.conditions import field_key
from sitesift.rules.parser import parse_rule


@dataclass(frozen=True, slots=True)
class RowDifference:
    """A row that came, went or has other values."""

    key: str
    old: Record | None  # None if it was never seen before.
    new: Record | None  # None if it has left the list.
    moved: tuple[str, ...] = ()  # The columns whose change is news.
    is_back: bool = False

    @property
    def is_news(self) -> bool:
        return self.old is None or self.new is None or bool(self.moved)


@dataclass(frozen=True, slots=True)
class ItemComparison:
    columns: ListColumns
    records: Sequence[Record] = ()  # What the list has now, each item once.
    differences: Sequence[RowDifference] = ()  # In the list's order, and then what has left it.
    updates: tuple[RowUpdate, ...] = field(default=(), repr=False)


def compare_items(
    remembered: Mapping[str, Row],
    records: Sequence[Record],
    at: datetime,
    options: WatchOptions,
    *,
    complete: bool = True,
) -> ItemComparison:
    """What differs, and what to write. Only from the `complete` list is a row reported as removed."""
    rows = sorted(remembered.values(), key=lambda row: (row.gone_at is None, row.gone_at or at), reverse=True)
    present = [row for row in rows if not row.gone_at]
    columns = ListColumns(records or [row.data for row in present], is_found=not options.wrapper)
    identity, judge = ItemIdentity(records, columns), _ValueJudge(columns, options)
    partners = identity.match([row.data for row in rows], len(present))

    keys, differences, updates = set(remembered), [], []
    for index, record in enumerate(identity.records):
        if index not in partners:
            keys.add(key := identity.new_key(record, keys))
            differences.append(RowDifference(key, None, record))
            updates.append(RowUpdate(Row(key=key, data=record, at=at, first_seen_at=at)))
        elif (row := rows[partners[index]]).gone_at or row.data != record:
            data = judge.with_last_price(row.data, record)
            edited, moved = judge.edited(row.data, data)
            differences.append(RowDifference(row.key, row.data, data, moved, is_back=bool(row.gone_at)))
            updated = replace(row, data=data, at=at if edited else row.at, gone_at=None)
            updates += [RowUpdate(updated, bool(edited))] if updated != row else []
    unseen = [rows[index] for index in sorted(set(range(len(present))) - set(partners.values()))]
    if complete:
        differences += [RowDifference(row.key, row.data, None) for row in unseen]
    gone = unseen if complete else _crowded_out(unseen, len(keys) - len(remembered))
    updates += [RowUpdate(replace(row, gone_at=at), has_new_values=False) for row in gone]
    return ItemComparison(columns, identity.records, differences, tuple(updates))


def _crowded_out(unseen: list[Row], added: int) -> list[Row]:
    """The oldest make way for new rows, or the memory of an endless feed would grow for ever."""
    excess = min(len(unseen) - MAX_UNSEEN_ROWS, added)
    return sorted(unseen, key=lambda row: row.at)[:excess] if excess > 0 else []


def item_changes(differences: Sequence[RowDifference]) -> ItemChanges:
    return ItemChanges(
        added=tuple(each.new for each in differences if each.old is None and each.new),
        changed=tuple(
            ChangedItem(each.new, each.old) for each in differences if each.moved and each.old and each.new
        ),
        removed=tuple(each.old for each in differences if each.new is None and each.old),
    )


def updated(remembered: Mapping[str, Row], updates: Sequence[RowUpdate]) -> dict[str, Row]:
    return {**remembered, **{update.row.key: update.row for update in updates}}


class _ValueJudge:
    """Says which of a row's new values are worth a line of history, and which are news."""

    def __init__(self, columns: ListColumns, options: WatchOptions) -> None:
        self._columns = columns
        self._in_rule = set(map(field_key, parse_rule(options.when).fields if options.when else ()))
        self._is_all_news = bool(options.wrapper) and not options.follows_items

    def with_last_price(self, old: Record, new: Record) -> Record:
        """An item that stops showing its price keeps the last one, which its next is compared with."""
        if self._is_all_news or not old.get("price") or new.get("price"):
            return new
        return new | {"price": old["price"]}

    def edited(self, old: Record, new: Record) -> tuple[tuple[str, ...], tuple[str, ...]]:
        """The columns with a new value, and those of them that are news."""
        names = (name for name in new | old if old.get(name) != new.get(name))
        edited = [name for name in names if self._is_edited(name, old, new)]
        return tuple(edited), tuple(filter(self._is_news, edited))

    def _is_news(self, name: str) -> bool:
        is_offer = self._columns.role(name) in (ColumnRole.PRICE, ColumnRole.STOCK)
        return self._is_all_news or is_offer or field_key(name) in self._in_rule

    def _is_edited(self, name: str, old: Record, new: Record) -> bool:
        role, was, now = self._columns.role(name), text_of(old.get(name)), text_of(new.get(name))
        # A page that has nothing sold out has no column for it. Any other comes or goes by chance.
        if not (name in old and name in new) and not (self._columns.is_found and name == "stock"):
            return False
        if field_key(name) in self._in_rule:
            return not is_same_price(was, now) if role is ColumnRole.PRICE else was != now
        if role is ColumnRole.PASSING:
            return has_run_out(was, now)
        if role is ColumnRole.LINK or (role is ColumnRole.TEASER and not self._is_all_news):
            return False
        is_aged = only_aged(was, now) and not self._columns.is_rating(name)
        return not is_aged and (self._is_all_news or _differs(role, was, now))


def _differs(role: ColumnRole, old: str, new: str) -> bool:
    """In more than spelling."""
    if role is ColumnRole.PRICE:
        return not is_same_price(old, new) and (bool(old) or has_digits(new))
    if role is ColumnRole.STOCK:
        return not is_same_stock(old, new)
    return plain_words(without_rank(old)) != plain_words(without_rank(new))

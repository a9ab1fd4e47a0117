"""Say in one short line what happened to the items of a list."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from itertools import islice
from typing import NamedTuple

from sitesift.diffing.records import value_text
from sitesift.document.text import shorten
from sitesift.document.urls import without_tracking
from sitesift.lexicon.currencies import may_be_same
from sitesift.lexicon.values import is_quantity, parse_price
from sitesift.model.changes import OFFER_FIELDS, Op, Record
from sitesift.model.items import ItemChanges
from sitesift.model.urls import is_on_the_web, without_credentials
from sitesift.render.summary import counted

NO_NEW_ITEMS = "No new items"

_MAX_CHARACTERS = 120
_MAX_NAME_CHARACTERS = 90
_MAX_SHORT_CHARACTERS = 45  # Of a name with values beside it, and of a value.
_MAX_COLUMNS = 2


class ItemHeadline(NamedTuple):
    """What a headline may say of one item."""

    name: str
    old: Record | None
    new: Record | None
    moved: Sequence[str] = ()  # The columns to tell of.
    detail: str = ""  # What tells it from other items of its name.
    between: Record | None = None  # Its values at the last check, where `old` may be from the last alert.

    @property
    def op(self) -> Op:
        return Op.ADDED if self.old is None else Op.REMOVED if self.new is None else Op.CHANGED


def summarize_items(items: Sequence[ItemHeadline]) -> str:
    """Such as "2 new: Nurse; Baker" or "Pot: price $31 → $22 (−29%)". The first item leads."""
    if not items:
        return NO_NEW_ITEMS
    first = items[0]
    alike = [item for item in items if item.op is first.op]
    others = Counter(item.op for item in items if item.op is not first.op)
    if first.op is Op.CHANGED:
        more = [counted(len(alike) - 1, "more change")] * (len(alike) > 1)
        return _of_change(first) + _and([*more, *_counts(others)])
    word, tail = "new" if first.op is Op.ADDED else "removed", _and(_counts(others))
    label = word.capitalize() if len(alike) == 1 else f"{len(alike):,} {word}"
    return f"{label}: {_names(alike, _MAX_CHARACTERS - len(label) - len(tail))}{tail}"


def first_item_lines(items: ItemChanges, limit: int) -> tuple[list[tuple[Op, str, str]], int]:
    """As `item_lines`, and how many more there are. What rolls off to make room for new items is left out."""
    news = replace(items, removed=()) if items.added else items
    total = len(news.added) + len(news.changed) + len(news.removed)
    return list(islice(item_lines(news), limit)), max(total - limit, 0)


def item_lines(items: ItemChanges) -> Iterator[tuple[Op, str, str]]:
    """For each item: what happened to it, a line that says so, and its link if it has one."""
    for each in items.changed:
        moved = [
            name
            for name, value in (each.previous | each.data).items()
            if each.previous.get(name) != each.data.get(name)
        ]
        of_offer = [name for name in moved if name.lower() in OFFER_FIELDS]
        headline = ItemHeadline(item_name(each.data), each.previous, each.data, of_offer or moved)
        yield Op.CHANGED, _of_change(headline), _link_in(each.data)
    for op, records in ((Op.ADDED, items.added), (Op.REMOVED, items.removed)):
        for record in records:
            date = value_text(record["date"]) if record.get("date") else ""
            yield (
                op,
                _with_price(ItemHeadline(item_name(record), None, record, detail=date)),
                _link_in(record),
            )


def item_name(record: Record) -> str:
    return value_text(record.get("title") or record.get("name") or next(filter(None, record.values()), None))


def _link_in(record: Record) -> str:
    link = record.get("url") or record.get("link")
    return (
        without_tracking(without_credentials(link)) if isinstance(link, str) and is_on_the_web(link) else ""
    )


def describe_list(count: int, heading: str | None, first: str = "") -> str:
    """Enough for a user to see whether it is the list that they meant."""
    under = f" under “{shorten(heading, _MAX_SHORT_CHARACTERS)}”" if heading else ""
    example = f", starting with “{shorten(first, _MAX_NAME_CHARACTERS)}”" if first else ""
    return counted(count, "item") + under + example


def describe_quiet_columns(names: Sequence[str]) -> str:
    """To follow `describe_list`, since a user who chose these columns would wait for their alerts."""
    listed = ", ".join(f"“{name}”" for name in names)
    return listed and f". Counters, ranks and ages alert only if a rule names them: {listed}"


def relative_change(old: str, new: str) -> Decimal | None:
    """In percent, from one amount to another of the same currency."""
    was, now = parse_price(old), parse_price(new)
    if not (was and now and was.amount and (was.currency or is_quantity(old))):
        return None
    if was.currency and now.currency and not may_be_same(was.currency, now.currency):
        return None
    return (now.amount - was.amount) / abs(was.amount) * 100


def _counts(others: Counter[Op]) -> list[str]:
    """What rolls off to make room for new items is no news."""
    nouns = {Op.ADDED: "new item", Op.CHANGED: "change"}
    return [counted(others[op], noun) for op, noun in nouns.items() if others[op]]


def _and(parts: Sequence[str]) -> str:
    return f", plus {' and '.join(parts)}" if parts else ""


def _names(items: Sequence[ItemHeadline], room: int) -> str:
    """As many as fit, and at least one."""
    line = _with_price(items[0])
    for name in map(_with_price, items[1:]):
        if len(longer := f"{line}; {name}") > room:
            return f"{line}; …"
        line = longer
    return line


def _with_price(item: ItemHeadline) -> str:
    name, price = _name(item, _MAX_NAME_CHARACTERS), (item.new or {}).get("price")
    is_told = not isinstance(price, str) or price in name
    return name if is_told else f"{name}, {shorten(str(price), _MAX_SHORT_CHARACTERS)}"


def _name(item: ItemHeadline, room: int) -> str:
    detail = f" ({shorten(item.detail, _MAX_SHORT_CHARACTERS)})" if item.detail else ""
    return shorten(item.name, room) + detail


def _of_change(item: ItemHeadline) -> str:
    columns = ", ".join(_of_column(name, item) for name in item.moved[:_MAX_COLUMNS])
    return f"{_name(item, _MAX_SHORT_CHARACTERS)}: {columns}"


def _of_column(name: str, item: ItemHeadline) -> str:
    old, new = item.old or {}, item.new or {}
    was, then, now = (
        shorten(value_text(each.get(name)), _MAX_SHORT_CHARACTERS) for each in (old, item.between or old, new)
    )
    if not old.get(name):
        return f"{name} is now {_as_said(now)}"
    if not new.get(name):
        return f"{name} is no longer {_as_said(was)}"
    step, values = percent_step(was, now), (was, now) if then in (was, now) else (was, then, now)
    return f"{name} {' → '.join(values)}" + (f" ({step})" if step else "")


def _as_said(value: str) -> str:
    return value if is_quantity(value) else f"“{value}”"


def percent_step(old: str, new: str) -> str:
    """Such as "−12%". Empty unless both are amounts."""
    if not (step := relative_change(old, new)):
        return ""
    return f"{'+' if step > 0 else '−'}{abs(step):,.{0 if abs(step) >= 10 else 1}f}%"

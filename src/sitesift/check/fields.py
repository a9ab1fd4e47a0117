"""The fields and records that a watch follows, and how they moved."""

from dataclasses import dataclass, replace
from functools import lru_cache

from sitesift.document.parsed import ParsedPage
from sitesift.errors import MismatchError
from sitesift.extract import load
from sitesift.extract.extractor import Extractor
from sitesift.lexicon.currencies import may_be_same
from sitesift.model.changes import OFFER_FIELDS, Record, has_offer
from sitesift.model.options import WatchOptions
from sitesift.model.times import Clock, now
from sitesift.model.watches import WatchState


@lru_cache(maxsize=64)
def _extractor(wrapper: str) -> Extractor:
    return load(wrapper)


def field_names(options: WatchOptions) -> list[str]:
    learned = _extractor(options.wrapper).fields if options.wrapper else list(options.fields)
    return list(dict.fromkeys([*(OFFER_FIELDS if options.price else []), *learned]))


def follows_records(options: WatchOptions) -> bool:
    return options.wrapper is not None and _extractor(options.wrapper).of_records


def reads_scripts(options: WatchOptions) -> bool:
    return options.wrapper is not None and _extractor(options.wrapper).reads_scripts


def read_records(options: WatchOptions, page: ParsedPage) -> list[Record]:
    rows = _extractor(options.wrapper).read(page) if options.wrapper else []
    return [{name: found.value for name, found in row.items()} for row in rows]


def read_fields(options: WatchOptions, page: ParsedPage, clock: Clock = now) -> Record:
    """`clock` tells when the page was fetched, and so which of its offers had ended."""
    fields: Record = {}
    if options.price:
        from sitesift.extract.products import find_offer  # Slow to import, and most watches do without it.

        fields = find_offer(page, clock)
    if options.wrapper and not follows_records(options):
        try:
            fields |= read_records(options, page)[0]
        except MismatchError:  # The page is a real one, so it is the fields that are gone.
            fields = dict.fromkeys(field_names(options)) | fields
    return fields


@dataclass(frozen=True, slots=True)
class FieldChanges:
    """How fields differ from what a watch knew. A field that it did not follow before is no news."""

    changed: Record
    lost: list[str]
    back: list[str]  # With the value that they had.
    lacks_currency: bool = False  # Release 0.1 kept none, so only `reread` can tell whether it changed.

    @classmethod
    def of(cls, state: WatchState, fields: Record) -> "FieldChanges":
        fields = _with_known_currency(state, fields)
        known = {name: value for name, value in fields.items() if name in state.fields}
        if has_offer(fields) and not state.fields.get("currency"):
            known.pop("currency", None)
        return cls(
            changed={name: value for name, value in known.items() if value not in (None, state.fields[name])},
            lost=[name for name in _missing(state, fields) if name not in state.missing],
            back=[name for name in state.missing if name in known and known[name] == state.fields[name]],
            lacks_currency=_lacks_currency(state, fields),
        )

    def notes(self, fields: Record) -> list[str]:
        return [
            *(f"{name} is no longer on the page" for name in self.lost),
            *(f"{name} is back on the page, still {fields[name]}" for name in self.back),
        ]

    def __bool__(self) -> bool:
        return bool(self.changed or self.lost or self.back or self.lacks_currency)


def with_fields(state: WatchState, fields: Record) -> WatchState:
    """A field that is gone keeps its last value, which its next one is compared with."""
    fields = _with_known_currency(state, fields)
    values = {name: state.fields.get(name) if value is None else value for name, value in fields.items()}
    alerted = {name: state.alerted_fields.get(name) or value for name, value in values.items()}
    return replace(state, fields=values, missing=_missing(state, fields), alerted_fields=alerted)


def still_followed(state: WatchState, options: WatchOptions) -> WatchState:
    """The state after an edit of the fields. Those that stay keep their values, so no change is missed.

    One that is now read from another place raises no alert, thanks to `reread`.
    """
    names = field_names(replace(options, wrapper=None) if follows_records(options) else options)
    fields, alerted = (
        {name: value for name, value in values.items() if name in names}
        for values in (state.fields, state.alerted_fields)
    )
    missing = [name for name in state.missing if name in names]
    return replace(state, fields=fields, alerted_fields=alerted, missing=missing)


def reread(state: WatchState, baseline: Record) -> WatchState:
    """The state as it would be, had the baseline's fields been read as they are today."""
    if _lacks_currency(state, baseline):
        state = replace(state, fields={"price": None, "currency": None} | state.fields)
    baseline = _with_known_currency(state, baseline)
    stale = {name for name, value in state.shown_fields.items() if baseline.get(name, value) != value}
    fields = state.fields | {name: baseline[name] for name in stale}
    alerted = {
        name: fields[name] if name in stale and value == state.fields[name] else value
        for name, value in state.alerted_fields.items()
    }
    missing = [name for name in state.missing if name not in stale]
    return replace(state, fields=fields, alerted_fields=alerted, missing=missing)


def _lacks_currency(state: WatchState, fields: Record) -> bool:
    return has_offer(fields) and "price" in state.fields and "currency" not in state.fields


def _with_known_currency(state: WatchState, fields: Record) -> Record:
    """A page that stops saying its currency, or says `$` for USD, has not changed it."""
    known, read = state.fields.get("currency"), fields.get("currency") or ""
    is_same = has_offer(fields) and isinstance(known, str) and may_be_same(known, str(read))
    return fields | {"currency": known} if is_same else fields


def _missing(state: WatchState, fields: Record) -> list[str]:
    return [name for name, value in fields.items() if value is None and state.fields.get(name) is not None]

"""Notice that a watch sees nothing of what it was asked to watch, which would look like a quiet page."""

from collections.abc import Sequence

from sitesift.check.fields import follows_records
from sitesift.document import Document
from sitesift.document.reading import read_parsed
from sitesift.document.text import shorten
from sitesift.model.changes import Kind, Record
from sitesift.model.options import Ignores, Scope, WatchOptions

_MAX_SELECTOR_CHARACTERS = 80


def blind_spot(options: WatchOptions, document: Document, fields: Record, records: Sequence[Record]) -> str:
    """What matches nothing, in words, if anything does."""
    if follows_records(options):
        return "" if records else "the wrapper finds no records"
    if options.follows_fields:
        if options.price and not fields["price"]:
            return "no price is found on the page"
        return "" if any(fields.values()) else f"{_named('field', list(fields))} nothing"
    if unmatched := _unmatched(options.select, document):
        return f"{_named('selector', unmatched)} nothing"
    if document.blocks or Kind.CONTENT not in options.kinds:
        return ""
    if options.select and not options.filters:
        return f"{_named('selector', options.select)} no text"
    is_narrowed = options.filters or Ignores.part_of(options) != Ignores()
    return "its filters and ignores leave no text" if is_narrowed else ""


def _unmatched(selectors: Sequence[str], document: Document) -> list[str]:
    if not document.matched or len(selectors) == 1:
        return [] if document.matched else list(selectors)
    return [one for one in selectors if not read_parsed(document.source, Scope(select=(one,))).matched]


def _named(noun: str, names: Sequence[str]) -> str:
    listed = ", ".join(f"“{shorten(name, _MAX_SELECTOR_CHARACTERS)}”" for name in names)
    return f"the {noun} {listed} matches" if len(names) == 1 else f"the {noun}s {listed} match"

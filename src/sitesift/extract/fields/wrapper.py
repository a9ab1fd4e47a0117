"""A wrapper that reads one row from a page."""

import gc
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property
from typing import Any, Self

from sitesift.document.parsed import ParsedPage
from sitesift.errors import MismatchError
from sitesift.extract.extractor import NOTHING, Extractor, Found, Places, Row
from sitesift.extract.fields import storage
from sitesift.extract.fields.alignment import Pairing
from sitesift.extract.fields.marks import Field, Reading
from sitesift.extract.fields.page_index import PageIndex
from sitesift.extract.fields.templates import Template
from sitesift.extract.fields.voting import Poll
from sitesift.model.changes import Record, Value
from sitesift.model.urls import without_credentials

# A value with this confidence speaks for the page being of the right template.
_CLEAR = 0.6


class FieldWrapper(Extractor):
    of_records = False

    def __init__(self, fields: Iterable[Field]) -> None:
        self.by_name = {field.name: field for field in fields}

    @property
    def fields(self) -> list[str]:
        return list(self.by_name)

    @property
    def samples(self) -> Record:
        return {
            name: _value(field, next(mark.values for mark in field.marks if not mark.decoy))
            for name, field in self.by_name.items()
        }

    def iter_rows(self, page: ParsedPage) -> list[Row]:
        with _collector_paused():
            return [{name: _found(self.by_name[name], each) for name, each in self._matched(page).items()}]

    def places(self, page: ParsedPage) -> list[Places]:
        return [{name: _places(reading) for name, reading in self._matched(page).items()}]

    def with_fields(self, names: dict[str, str]) -> Self:
        return type(self)(replace(self.by_name[old], name=new) for old, new in names.items())

    def to_json(self) -> dict[str, Any]:
        return storage.to_json(list(self.by_name.values()))

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> Self:
        return cls(storage.from_json(data))

    def pairings(self, page: PageIndex) -> dict[PageIndex, Pairing]:
        """The page paired with each example page, those most like it first."""
        samples = list(self._values)
        if len(samples) > 1:
            samples.sort(key=page.resemblance, reverse=True)
        return {sample: Pairing(sample, page, self._values[sample]) for sample in samples}

    def readings(self, page: PageIndex) -> dict[str, Reading | None]:
        pairings = self.pairings(page)
        return {name: poll.decide(pairings) for name, poll in self._polls.items()}

    def _matched(self, source: ParsedPage) -> dict[str, Reading | None]:
        page = PageIndex(source.tree)
        readings = self.readings(page)
        clear = sum(reading.confidence >= _CLEAR for reading in readings.values() if reading)
        if not any(each.fits(page, clear if clear * 2 >= len(readings) else 0) for each in self._templates):
            raise MismatchError(
                f"{without_credentials(source.page.address) or 'the page'} does not match this wrapper: "
                "it may be an error or a login page; if it is not, teach the wrapper this page"
            )
        return readings

    @cached_property
    def _polls(self) -> dict[str, Poll]:
        return {name: Poll(field) for name, field in self.by_name.items()}

    @cached_property
    def _values(self) -> dict[PageIndex, frozenset[int]]:
        """The example pages, each with its segments that hold values."""
        values: dict[PageIndex, set[int]] = {}
        for mark in (mark for field in self.by_name.values() for mark in field.marks):
            segments = (index for span in mark.spans for index in range(span.start, span.end))
            values.setdefault(mark.sample, set()).update(segments)
        return {sample: frozenset(segments) for sample, segments in values.items()}

    @cached_property
    def _templates(self) -> list[Template]:
        return [
            Template(sample, [span for poll in self._polls.values() if (span := poll.main_place(sample))])
            for sample in self._values
        ]


def _value(field: Field, values: tuple[str, ...]) -> Value:
    return list(values) if field.many or len(values) > 1 else values[0]


def _found(field: Field, reading: Reading | None) -> Found:
    return Found(_value(field, reading.values), round(reading.confidence, 2)) if reading else NOTHING


def _places(reading: Reading | None) -> list[str]:
    nodes = dict.fromkeys(span.node for span in reading.spans) if reading else {}
    return [path for node in nodes if not node.is_data and (path := node.css_path())]


@contextmanager
def _collector_paused() -> Iterator[None]:
    """A page's nodes all die with the read, so looking for garbage among them meanwhile is a waste."""
    was_running = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_running:
            gc.enable()

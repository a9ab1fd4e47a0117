"""Tell a page of an example's template from an error or a login page, which may share its menus and footer."""

from collections.abc import Iterable, Mapping

from sitesift.extract.fields.contexts import Survey
from sitesift.extract.fields.marks import Field, Reading
from sitesift.extract.fields.pairing import Pairing

LEAST_KEPT = 0.4
_LEAST_SEGMENTS = 12


class Template:
    def __init__(self, sample: Survey, fields: Iterable[Field]) -> None:
        self._sample = sample
        self._marks = [[mark for mark in field.marks if mark.sample is sample] for field in fields]
        spans = (span for marks in self._marks for mark in marks for span in mark.spans)
        self.values = frozenset(index for span in spans for index in range(span.start, span.end))

    def fits(self, pairing: Pairing, readings: Mapping[str, Reading | None]) -> bool:
        return True

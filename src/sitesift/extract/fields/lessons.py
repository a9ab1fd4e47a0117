"""Example pages, each with what is known of its values."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property
from typing import TypeAlias

from sitesift.document.text import shorten
from sitesift.errors import InputError
from sitesift.extract.fields.marks import Field, Mark, Reading
from sitesift.extract.fields.occurrences import occurrences
from sitesift.extract.fields.storage import LONGEST_TEXT
from sitesift.extract.fields.surveys import PageIndex
from sitesift.extract.spelling import Finder, fold

# The values of each field that is known for a page: none where the page lacks it.
Known: TypeAlias = dict[str, tuple[str, ...]]

_NEARLY_ALL = 0.9  # Of a list's values: one slip in a long example does not make a reading wrong.


class Lesson:
    def __init__(self, page: PageIndex, known: Known, address: str = "") -> None:
        self.page = page
        self.known = known
        self._address = address
        self._marks: dict[str, list[Mark]] = {}

    def marks(self, name: str) -> list[Mark]:
        """A mark for each likely occurrence of the field's value."""
        if name not in self._marks:
            values = self.known.get(name)
            found = occurrences(name, values, self.page, self._finder) if values else []
            self._marks[name] = [Mark(self.page, spans) for spans in found]
        return self._marks[name]

    def agrees(self, name: str, reading: Reading | None) -> bool:
        found, wanted = set(map(fold, reading.values if reading else ())), set(map(fold, self.known[name]))
        return 2 * len(found & wanted) >= _NEARLY_ALL * (len(found) + len(wanted))

    def refusal(self, name: str) -> InputError:
        """Why the field has no marks."""
        for value in self.known[name]:
            if not self._finder.find(value):
                return self._finder.not_found(name, value, self._address)
        return InputError(
            f"{name}: these values do not stand together on the page: give the items of one list"
        )

    def superseding(self, field: Field) -> Field:
        """A page that is taught again replaces what it taught before, and is still stored only once."""
        marks = []
        for mark in field.marks:
            if not self._is_same_page(mark.sample):
                marks.append(mark)
            elif field.name not in self.known:
                nodes = dict(zip(mark.sample.tree.nodes, self.page.tree.nodes, strict=True))
                spans = tuple(span._replace(node=nodes[span.node]) for span in mark.spans)
                moved = replace(mark, sample=self.page, spans=spans)
                marks.append(moved if moved.values == mark.values else mark)
        return replace(field, marks=tuple(marks))

    def _is_same_page(self, stored: PageIndex) -> bool:
        pages = stored.tree, self.page.tree
        if len(stored.segments) != len(self.page.segments):
            return False
        old_nodes, new_nodes = ([(node.path, node.start, node.end) for node in page.nodes] for page in pages)
        texts = zip(stored.segments, self.page.segments, strict=True)
        return old_nodes == new_nodes and all(
            a.text in (b.text, shorten(b.text, LONGEST_TEXT)) for a, b in texts
        )

    @cached_property
    def _finder(self) -> Finder:
        return Finder(self.page.tree)


def lessons_in(fields: Iterable[Field]) -> list[Lesson]:
    """The pages that the fields were learned from."""
    known: dict[PageIndex, Known] = {}
    for field in fields:
        for mark in field.marks:
            known.setdefault(mark.sample, {}).setdefault(field.name, () if mark.decoy else mark.values)
    return [Lesson(sample, values) for sample, values in known.items()]

"""Learn fields from pages and the values that they show."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import TypeAlias

from sitesift.document.parsed import ParsedPage
from sitesift.document.text import shorten
from sitesift.errors import InputError
from sitesift.extract.extractor import check_field_name
from sitesift.extract.fields.marks import Field, Mark, Reading, Tally
from sitesift.extract.fields.occurrences import occurrences
from sitesift.extract.fields.page_index import PageIndex
from sitesift.extract.fields.storage import LONGEST_TEXT
from sitesift.extract.fields.voting import ranked
from sitesift.extract.fields.wrapper import FieldWrapper
from sitesift.extract.search import Finder, fold
from sitesift.model.changes import Record

# The values of each field that is known for a page: none where the page lacks it.
Known: TypeAlias = dict[str, tuple[str, ...]]

_NEARLY_ALL = 0.9  # Of a list's values: one slip in a long example does not make a reading wrong.
# Beyond this many example pages, one is kept only for the fields that the others get wrong on it.
_PAGES_ALWAYS_KEPT = 3
# Marks are tried out on this many pages. More cost time and teach little.
_MAX_TRIALS = 12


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


def learn_fields(
    pages: Sequence[ParsedPage], examples: Sequence[Record | None], base: FieldWrapper | None = None
) -> FieldWrapper:
    """Mark each value on its page, and try the marks on the other pages. `base` is a wrapper to add to."""
    given = [(page, example) for page, example in zip(pages, examples, strict=True) if example]
    others = [(page, None) for page, example in zip(pages, examples, strict=True) if not example][
        :_MAX_TRIALS
    ]
    lessons = [
        Lesson(PageIndex(page.tree), _known(each), page.page.address) for page, each in (*given, *others)
    ]
    taught = lessons[: len(given)]

    fields = _declared(base.by_name.values() if base else (), (example for _, example in given))
    for lesson in taught:
        fields = list(map(lesson.superseding, fields))
    earlier = [each for each in lessons_in(fields) if all(each.page is not new.page for new in taught)]
    fields = _marked(fields, taught)
    for lesson in lessons[:_MAX_TRIALS]:
        fields = _tried(fields, lesson, {each.page for each in (*earlier, *lessons)})
    for lesson in earlier[:_MAX_TRIALS]:
        fields = _tried(fields, lesson, {each.page for each in taught})
    fields = [replace(field, marks=tuple(voter.mark for voter in ranked(field))) for field in fields]
    for lesson in taught:
        fields = _corrected(fields, lesson, {each.page for each in earlier})
    return FieldWrapper(fields)


def _known(example: Record | None) -> Known:
    listed = {name: [each] if isinstance(each, str) else each or [] for name, each in (example or {}).items()}
    return {name: tuple(filter(fold, values)) for name, values in listed.items()}


def _declared(known: Iterable[Field], examples: Iterable[Record]) -> list[Field]:
    fields = {field.name: field for field in known}
    for example in examples:
        for name, value in example.items():
            check_field_name(name)
            field = fields.get(name, Field(name, ()))
            fields[name] = replace(field, many=field.many or isinstance(value, list))
    return list(fields.values())


def _marked(fields: list[Field], lessons: list[Lesson]) -> list[Field]:
    """A slip on one page is forgiven if another page teaches the field."""
    for number, lesson in enumerate(lessons):
        wanted = lesson.known if number < _PAGES_ALWAYS_KEPT else _mistakes(fields, lesson)
        fields = [
            replace(field, marks=(*field.marks, *lesson.marks(field.name))) if field.name in wanted else field
            for field in fields
        ]
    for field in fields:
        givers = [lesson for lesson in lessons if lesson.known.get(field.name)]
        if givers and not any(lesson.marks(field.name) for lesson in givers):
            raise givers[0].refusal(field.name)
        if all(mark.decoy for mark in field.marks):
            raise InputError(
                f"{field.name}: no page has a value for it: give one as a page shows it, or leave it out"
            )
    return fields


def _mistakes(fields: list[Field], lesson: Lesson) -> dict[str, Reading | None]:
    """What the fields read on the lesson's page, where that is not what it teaches."""
    wrapper = FieldWrapper(field for field in fields if field.name in lesson.known)
    readings = wrapper.readings(lesson.page)
    return {name: reading for name, reading in readings.items() if not lesson.agrees(name, reading)}


def _tried(fields: list[Field], lesson: Lesson, samples: Collection[PageIndex]) -> list[Field]:
    """The fields, with a tally of how their marks on `samples` fare on the lesson's page."""
    pairings = FieldWrapper(fields).pairings(lesson.page)
    tried = []
    for field in fields:
        marks = (mark for mark in field.marks if mark.sample in samples and mark.sample is not lesson.page)
        readings = {mark: mark.read(pairings[mark.sample]) for mark in marks if not mark.decoy}
        tallies = _tallies(field.name, readings, lesson)
        marks = (
            replace(mark, tally=mark.tally.plus(tallies[mark])) if mark in tallies else mark
            for mark in field.marks
        )
        tried.append(replace(field, marks=tuple(marks)))
    return tried


def _tallies(name: str, readings: dict[Mark, Reading | None], lesson: Lesson) -> dict[Mark, Tally]:
    changed = {mark for mark, reading in readings.items() if reading and reading.values != mark.values}

    def tally(mark: Mark, reading: Reading | None) -> Tally:
        if name not in lesson.known:
            return Tally(doubtful=int(reading is None or (bool(changed) and mark not in changed)))
        if lesson.agrees(name, reading):
            return Tally(right=1)
        return Tally(wrong=1) if reading and lesson.known[name] else Tally(doubtful=1)

    return {mark: tally(mark, reading) for mark, reading in readings.items()}


def _corrected(fields: list[Field], lesson: Lesson, earlier: Collection[PageIndex]) -> list[Field]:
    """Make the fields read the lesson's page as it teaches, where they still do not."""
    mistakes = _mistakes([field for field in fields if earlier or not lesson.known.get(field.name)], lesson)

    def corrected(field: Field, reading: Reading | None) -> Field:
        if reading and not lesson.known[field.name]:
            return replace(field, marks=(*field.marks, Mark(lesson.page, reading.spans[:1], decoy=True)))
        # Earlier pages contradict this one. The newer word holds.
        return replace(field, marks=tuple(mark for mark in field.marks if mark.sample not in earlier))

    return [corrected(field, mistakes[field.name]) if field.name in mistakes else field for field in fields]

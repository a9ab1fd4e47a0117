"""Learn fields from pages and the values that they show."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TypeAlias

from sitesift.document.text import shorten
from sitesift.errors import InputError
from sitesift.extract.extractor import check_field_name
from sitesift.extract.fields.contexts import Survey
from sitesift.extract.fields.marks import Field, Mark, Reading, Tally
from sitesift.extract.fields.occurrences import occurrences
from sitesift.extract.fields.storage import LONGEST_TEXT
from sitesift.extract.fields.voting import ranked
from sitesift.extract.fields.wrapper import FieldWrapper
from sitesift.extract.outlining import outline_of
from sitesift.extract.spelling import Finder, fold
from sitesift.model.changes import Record, Value
from sitesift.model.pages import Page

# The values of each field that is known for a page: none where the page lacks it.
Known: TypeAlias = dict[str, tuple[str, ...]]

# Beyond this many example pages, one is kept only for the fields that the others get wrong on it.
_PAGES_ALWAYS_KEPT = 3
# Marks are tried out on this many pages. The cost grows with its square, and more teaches little.
_MOST_TRIALS = 12
_NEARLY_ALL = 0.9


class Lesson:
    """A page with what is known of its values."""

    def __init__(self, survey: Survey, known: Known, address: str = "") -> None:
        self.survey, self.known, self.address = survey, known, address
        self.finder = Finder(survey.outline)

    def marks(self, name: str) -> list[Mark]:
        values = self.known.get(name)
        found = occurrences(name, values, self.survey, self.finder) if values else []
        return [Mark(self.survey, spans) for spans in found]

    def missing(self, known: Known) -> list[tuple[str, str]]:
        return [
            (name, value) for name, values in known.items() for value in values if not self.finder.find(value)
        ]


def learn_fields(
    pages: Sequence[Page], examples: Sequence[Record | None], base: FieldWrapper | None = None
) -> FieldWrapper:
    """A new wrapper, or `base` with what these pages add to it."""
    lessons = [
        Lesson(
            Survey(outline_of(page)),
            {name: _values(each) for name, each in (example or {}).items()},
            page.address,
        )
        for page, example in zip(pages, examples, strict=True)
    ]
    fields = dict(base.by_name) if base else {}
    for example in filter(None, examples):
        for name, value in example.items():
            check_field_name(name)
            field = fields.get(name, Field(name, ()))
            fields[name] = replace(field, many=field.many or isinstance(value, list))
    return study(list(fields.values()), lessons)


def study(fields: list[Field], lessons: list[Lesson]) -> FieldWrapper:
    """Mark the lessons' values on their pages, and try each mark out on the other pages."""
    for lesson in lessons:
        fields = [_superseded(field, lesson) for field in fields]
    earlier = _lessons_in(fields, lessons)
    old_marks = {mark for field in fields for mark in field.marks}
    taught = [lesson for lesson in lessons if lesson.known]
    fields = _marked(fields, taught[:_PAGES_ALWAYS_KEPT])
    for lesson in taught[_PAGES_ALWAYS_KEPT:]:
        mistaken = _mistakes(fields, lesson)
        fields = [_marked([field], [lesson])[0] if field.name in mistaken else field for field in fields]
    for field in fields:
        given = [lesson for lesson in taught if lesson.known.get(field.name)]
        if all(mark.decoy for mark in field.marks) or (
            given and not any(lesson.marks(field.name) for lesson in given)
        ):
            raise _nowhere(field.name, lessons)
    for lesson in [*lessons[:_MOST_TRIALS], *earlier]:
        fields = _tried(fields, lesson, skip=old_marks if lesson in earlier else set())
    fields = [
        replace(field, marks=tuple(voter.mark for voter in ranked(field.name, field.marks)))
        for field in fields
    ]
    for lesson in taught:
        fields = _with_decoys(fields, lesson)
        fields = _without_contradictions(fields, lesson, {each.survey for each in earlier})
    return FieldWrapper(fields)


def _values(value: Value) -> tuple[str, ...]:
    values = [value] if isinstance(value, str) else value or []
    return tuple(each for each in values if fold(each))


def _superseded(field: Field, lesson: Lesson) -> Field:
    """Teaching a page again replaces what it taught before. It is still stored only once."""
    marks = []
    for mark in field.marks:
        if not _same_page(mark.sample, lesson.survey):
            marks.append(mark)
        elif field.name not in lesson.known:
            boxes = dict(zip(mark.sample.outline.boxes, lesson.survey.outline.boxes, strict=True))
            spans = tuple(span._replace(box=boxes[span.box]) for span in mark.spans)
            moved = replace(mark, sample=lesson.survey, spans=spans)
            marks.append(moved if moved.values == mark.values else mark)
    return replace(field, marks=tuple(marks))


def _same_page(stored: Survey, page: Survey) -> bool:
    return (
        len(stored.segments) == len(page.segments)
        and [(box.path, box.start) for box in stored.outline.boxes]
        == [(box.path, box.start) for box in page.outline.boxes]
        and all(
            old.text in (new.text, shorten(new.text, LONGEST_TEXT))
            for old, new in zip(stored.segments, page.segments, strict=True)
        )
    )


def _lessons_in(fields: list[Field], but: list[Lesson]) -> list[Lesson]:
    known: dict[Survey, Known] = {}
    for field in fields:
        for mark in field.marks:
            known.setdefault(mark.sample, {}).setdefault(field.name, () if mark.decoy else mark.values)
    fresh = {lesson.survey for lesson in but}
    return [Lesson(sample, values) for sample, values in known.items() if sample not in fresh][:_MOST_TRIALS]


def _marked(fields: list[Field], lessons: list[Lesson]) -> list[Field]:
    return [
        replace(
            field, marks=(*field.marks, *(mark for lesson in lessons for mark in lesson.marks(field.name)))
        )
        for field in fields
    ]


def _mistakes(fields: list[Field], lesson: Lesson) -> dict[str, Reading | None]:
    wrapper = FieldWrapper(field for field in fields if field.name in lesson.known)
    readings = wrapper.readings(wrapper.pairings(lesson.survey))
    return {name: reading for name, reading in readings.items() if not _agrees(reading, lesson.known[name])}


def _agrees(reading: Reading | None, values: tuple[str, ...]) -> bool:
    found, wanted = set(map(fold, reading.values if reading else ())), set(map(fold, values))
    return 2 * len(found & wanted) >= _NEARLY_ALL * (len(found) + len(wanted))


def _tried(fields: list[Field], lesson: Lesson, skip: set[Mark]) -> list[Field]:
    pairings = FieldWrapper(fields).pairings(lesson.survey)
    skipped = {(mark.sample, mark.spans) for mark in skip}
    tried = []
    for field in fields:
        readings = {
            mark: mark.read(pairings[mark.sample])
            for mark in field.marks
            if mark.sample is not lesson.survey
            and not mark.decoy
            and (mark.sample, mark.spans) not in skipped
        }
        varies = any(reading and reading.values != mark.values for mark, reading in readings.items())
        tallies = {
            mark: _verdict(mark, each, lesson.known.get(field.name), varies)
            for mark, each in readings.items()
        }
        marks = (
            replace(mark, tally=mark.tally.plus(tallies[mark])) if mark in tallies else mark
            for mark in field.marks
        )
        tried.append(replace(field, marks=tuple(marks)))
    return tried


def _verdict(mark: Mark, reading: Reading | None, values: tuple[str, ...] | None, varies: bool) -> Tally:
    if values is None:
        return Tally(doubtful=int(reading is None or (varies and reading.values == mark.values)))
    if _agrees(reading, values):
        return Tally(right=1)
    return Tally(wrong=1) if reading and values else Tally(doubtful=1)


def _with_decoys(fields: list[Field], lesson: Lesson) -> list[Field]:
    """Where the page lacks a field and something is found all the same, remember that it is not the field."""
    mistakes = _mistakes([field for field in fields if lesson.known.get(field.name) == ()], lesson)
    return [
        replace(field, marks=(*field.marks, Mark(lesson.survey, reading.spans[:1], decoy=True)))
        if (reading := mistakes.get(field.name))
        else field
        for field in fields
    ]


def _without_contradictions(fields: list[Field], lesson: Lesson, earlier: set[Survey]) -> list[Field]:
    """Where earlier pages outvote what this one teaches, the newer word holds and they are forgotten."""
    mistaken = _mistakes(fields, lesson) if earlier else {}
    return [
        replace(field, marks=marks)
        if field.name in mistaken
        and lesson.known[field.name]
        and (marks := tuple(mark for mark in field.marks if mark.sample not in earlier))
        else field
        for field in fields
    ]


def _nowhere(name: str, lessons: list[Lesson]) -> InputError:
    for lesson in lessons:
        if values := lesson.known.get(name):
            if missing := lesson.missing({name: values}):
                return lesson.finder.not_found(*missing[0], lesson.address)
            return InputError(
                f"{name}: these values do not stand together as a list: give the items of one list"
            )
    return InputError(
        f"{name}: no page has a value for it: give one as a page shows it, or leave the field out"
    )

"""Learn a wrapper of fields or of records, whichever the examples call for.

The learners are imported on first use, since most commands need neither.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from sitesift.document.parsed import ParsedPage
from sitesift.errors import InputError
from sitesift.extract.examples import Example
from sitesift.extract.extractor import Extractor
from sitesift.model.changes import Record

if TYPE_CHECKING:
    from sitesift.extract.fields.wrapper import FieldWrapper


def learn(
    pages: Sequence[ParsedPage],
    examples: Sequence[Example | None] = (),
    *,
    combine: str = "union",
    records: bool = False,
) -> Extractor:
    """`examples[i]` holds values of `pages[i]`, or some of its records. With none, what differs is used."""
    from sitesift.extract.fields.automatic import find_fields
    from sitesift.extract.records.discovery import find_records
    from sitesift.extract.records.learning import learn_records

    if not pages:
        raise InputError("there is no page to learn from: give at least one")
    if combine not in ("union", "intersection"):
        raise InputError(f"combine is {combine!r}: give union or intersection")
    if not any(examples):
        return find_records(pages) if records or len(pages) == 1 else find_fields(pages, combine)
    if len(examples) != len(pages):
        raise InputError(
            f"there are {len(pages)} pages and {len(examples)} examples: give one a page, or None"
        )
    if records or all(isinstance(example, list) for example in examples if example):
        pairs = zip(pages, examples, strict=True)
        return learn_records([(page, _as_records(example)) for page, example in pairs if example])
    if any(isinstance(example, list) for example in examples if example):
        raise InputError("some examples are lists of records and some are not: give one kind")
    return _learn_fields(pages, [example if isinstance(example, dict) else None for example in examples])


def learn_from(
    pages: Sequence[ParsedPage], example: Example | None, *, combine: str = "union", records: bool = False
) -> Extractor:
    """Learn with one example, which belongs to the first of the pages that shows it."""
    errors = []
    for owner in _likely_owners(pages, example):
        examples = [example if index == owner else None for index in range(len(pages))]
        try:
            return learn(pages, examples, combine=combine, records=records)
        except InputError as error:
            errors.append(error)
    raise errors[0]


def teach(extractor: Extractor, page: ParsedPage, example: Example | None) -> Extractor:
    """The extractor with the example's new fields added, and its known ones corrected by this page."""
    from sitesift.extract.fields.wrapper import FieldWrapper
    from sitesift.extract.records.learning import teach_records

    if not example:
        raise InputError("there is nothing to teach: give a field and its value on the page")
    if not isinstance(extractor, FieldWrapper):
        return teach_records(extractor, page, _as_records(example))
    if isinstance(example, list):
        raise InputError("this wrapper reads one row a page: give one value for each field, not records")
    return _learn_fields([page], [example], extractor)


def _learn_fields(
    pages: Sequence[ParsedPage], examples: Sequence[Record | None], base: "FieldWrapper | None" = None
) -> Extractor:
    """The pages' scripts are searched only if that is needed to find a value."""
    from sitesift.extract.fields.learning import learn_fields
    from sitesift.extract.scripts import ScriptSearch

    if not any(page.is_script for page in pages):
        with suppress(InputError):  # It is raised again below, unless the scripts have what was missing.
            return learn_fields(pages, examples, base)
    respelled, paths = [], set()
    for search, given in zip(map(ScriptSearch, pages), examples, strict=True):
        respelled.append(example := search.respelled(given or {}))
        paths |= search.paths(example)
    return learn_fields(pages, respelled, base, paths)


def _likely_owners(pages: Sequence[ParsedPage], example: Example | None) -> Iterator[int]:
    """The pages' indexes. Those that show the example come before those that may have it in a script."""
    from sitesift.extract.scripts import ScriptSearch

    if not (example and pages[1:]):
        yield 0
        return
    others = []
    for index, page in enumerate(pages):
        if all(map(ScriptSearch(page).is_shown, _as_records(example)[0].values())):
            yield index
        else:
            others.append(index)
    yield from others


def _as_records(example: Example) -> list[Record]:
    return example if isinstance(example, list) else [example]

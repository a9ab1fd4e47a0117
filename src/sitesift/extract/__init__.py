"""Learn where the values stand on pages of one template, and find them on others."""

from collections.abc import Sequence
from typing import TypeAlias

from sitesift.errors import InputError
from sitesift.extract.extractor import Extractor
from sitesift.extract.files import dump, load
from sitesift.model.changes import Record
from sitesift.model.pages import Page

__all__ = ["dump", "learn", "load", "teach"]

Example: TypeAlias = Record | list[Record]


def learn(
    pages: Sequence[Page], examples: Sequence[Example | None] | None = None, *, combine: str = "union"
) -> Extractor:
    """`examples[i]` holds values of `pages[i]`, or some of its records. With none, what differs is used."""
    from sitesift.extract import records
    from sitesift.extract.fields.automatic import find_fields
    from sitesift.extract.fields.learning import learn_fields

    if not pages:
        raise InputError("there is no page to learn from: give at least one")
    if combine not in ("union", "intersection"):
        raise InputError(f"combine is {combine!r}: give union or intersection")
    if not examples or not any(examples):
        return records.find_records(pages) if len(pages) == 1 else find_fields(pages, combine)
    if len(examples) != len(pages):
        raise InputError(
            f"there are {len(pages)} pages and {len(examples)} examples: give one a page, or None"
        )
    lists = [
        (page, each) for page, each in zip(pages, examples, strict=True) if each and isinstance(each, list)
    ]
    values = [each if isinstance(each, dict) else None for each in examples]
    if lists and any(values):
        raise InputError("some examples are lists of records and some are not: give one kind")
    return records.learn_records(lists) if lists else learn_fields(pages, values)


def teach(extractor: Extractor, page: Page, example: Example) -> Extractor:
    """The extractor with the example's new fields added, and its known ones corrected by this page."""
    from sitesift.extract import records
    from sitesift.extract.fields.learning import learn_fields
    from sitesift.extract.fields.wrapper import FieldWrapper

    if not isinstance(extractor, FieldWrapper):
        return records.teach_records(extractor, page, example if isinstance(example, list) else [example])
    if isinstance(example, list):
        raise InputError("this wrapper reads one row a page: give one value for each field, not records")
    return learn_fields([page], [example], extractor)

"""Learn a wrapper from examples in any of the forms that users give them."""

from collections.abc import Sequence
from typing import Any

from sitesift import extract
from sitesift.errors import InputError
from sitesift.extract.examples import Example
from sitesift.extract.extractor import Extractor
from sitesift.model.pages import Page


def learn_from(pages: Sequence[Page], example: Example | None, *, combine: str, records: bool) -> Extractor:
    """Learn with one example, which belongs to the first of the pages that shows it."""
    refusals = []
    for owner in range(len(pages) if example and pages else 1):
        examples = [example if index == owner else None for index in range(len(pages))]
        try:
            return learn_from_each(pages, examples, combine=combine, records=records)
        except InputError as error:
            refusals.append(error)
    raise refusals[0]


def learn_from_each(
    pages: Sequence[Page], examples: Sequence[Example | None], *, combine: Any, records: bool
) -> Extractor:
    if not pages:
        raise InputError("there is no page to learn from: give at least one")
    if not any(examples):
        if records:
            from sitesift.extract.records import find_records

            return find_records(pages)
        return extract.learn(pages, combine=combine)
    if records:
        examples = [[example] if isinstance(example, dict) else example for example in examples]
    return extract.learn(pages, examples, combine=combine)


def teach(extractor: Extractor, page: Page, example: Example | None) -> Extractor:
    if not example:
        raise InputError("there is nothing to teach: give a field and its value on the page")
    if extractor.of_records and isinstance(example, dict):
        example = [example]
    return extract.teach(extractor, page, example)

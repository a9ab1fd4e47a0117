"""The public Python API for extraction: `learn`, and the `Wrapper` that it returns."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any, Literal, Self, TypeAlias

from sitesift import extract
from sitesift.api.pages import Source, as_page, read_file
from sitesift.document.decoding import decode_file
from sitesift.document.parsed import ParsedPage
from sitesift.errors import InputError
from sitesift.extract.examples import tidy_examples
from sitesift.extract.extractor import Extractor
from sitesift.extract.rows import flatten, read_rows
from sitesift.tables.files import replacing

Values: TypeAlias = Mapping[str, str | Sequence[str] | None]
Fields: TypeAlias = Values | Sequence[Values]


class Wrapper:
    """What was learned about one template. It never changes: an edit returns a new wrapper."""

    def __init__(self, extractor: Extractor) -> None:
        self._extractor = extractor

    def __repr__(self) -> str:
        return f"<Wrapper of {'records' if self.of_records else 'fields'}: {', '.join(self.fields)}>"

    @property
    def fields(self) -> list[str]:
        return list(self._extractor.fields)

    @property
    def of_records(self) -> bool:
        """Whether a page gives a row for each of its records, rather than one row."""
        return self._extractor.of_records

    def extract(
        self, page: Source, *, parsed: bool = False, confidence: bool = False, url: str | None = None
    ) -> list[dict[str, Any]]:
        """The page's rows, each with every field. Raises MismatchError for a page of another template.

        `parsed` adds keys such as `price.number`, `price.currency`, `day.date` and `link.url`, with links
        resolved against `url`. `confidence` adds `price.confidence`, from 0 to 1.
        """
        loaded = replace(as_page(page), address=url) if url else as_page(page)
        rows = read_rows(self._extractor, ParsedPage(loaded), parse=parsed)
        return list(flatten(self.fields, rows, parsed=parsed, confidence=confidence, source=False)[1])

    def rename(self, old: str, new: str) -> Self:
        return type(self)(self._extractor.renamed(old, new))

    def drop(self, name: str) -> Self:
        return type(self)(self._extractor.without(name))

    def teach(self, page: Source, fields: Fields) -> Self:
        """Add the fields that are new, and learn from `page` where the known ones stand on it."""
        [example] = tidy_examples([fields])
        return type(self)(extract.teach(self._extractor, ParsedPage(as_page(page)), example))

    def dumps(self) -> str:
        """The text of the wrapper's file."""
        return extract.dump(self._extractor)

    @classmethod
    def loads(cls, text: str) -> Self:
        return cls(extract.load(text))

    def save(self, path: str | PathLike[str]) -> None:
        with replacing(Path(path)) as stream:
            stream.write(self.dumps().encode())

    @classmethod
    def load(cls, path: str | PathLike[str]) -> Self:
        return cls(load_extractor(Path(path)))


def learn(
    pages: Source | Iterable[Source],
    fields: Fields | None = None,
    *,
    examples: Sequence[Fields | None] | None = None,
    combine: Literal["union", "intersection"] = "union",
    records: bool = False,
) -> Wrapper:
    """Learn a wrapper from pages of one template. A `str` or `bytes` is markup, and a `Path` is a file.

    `fields` holds the values that one of the pages shows, or a list of a few of its records. `examples`
    holds the same for each page in turn. With neither, the fields are what differs between the pages: in
    any of them, or with `combine="intersection"` in all. With one page, or with `records`, they are the
    columns of the main list.
    """
    given = [pages] if isinstance(pages, str | bytes | Path) else pages
    loaded = [ParsedPage(as_page(page)) for page in given]
    if fields is not None and examples is not None:
        raise InputError("give fields or examples, not both")
    if examples is None:
        return Wrapper(
            extract.learn_from(loaded, tidy_examples([fields])[0], combine=combine, records=records)
        )
    if isinstance(examples, Mapping) or len(examples) != len(loaded):
        raise InputError("examples should be a list with an entry for each page: None where there is none")
    return Wrapper(extract.learn(loaded, tidy_examples(examples), combine=combine, records=records))


def extractor_of(wrapper: Wrapper) -> Extractor:
    return wrapper._extractor


def load_extractor(path: Path) -> Extractor:
    text = decode_file(read_file(path).body)
    try:
        return extract.load(text)
    except InputError as error:
        raise InputError(f"{path}: {error}") from error

"""Compare, learn from and extract from pages that a request gives. Nothing is stored."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Any, Literal

from fastapi import APIRouter
from pydantic import BaseModel, Field

from sitesift import extract
from sitesift.api.diffs import read_both
from sitesift.diffing import compare
from sitesift.document.parsed import ParsedPage
from sitesift.errors import InputError, SitesiftError
from sitesift.extract.examples import tidy_examples
from sitesift.extract.lists.warnings import list_warning
from sitesift.extract.rows import read_rows
from sitesift.model import options
from sitesift.model.changes import Record
from sitesift.model.pages import MAX_PAGE_BYTES, Page
from sitesift.model.urls import without_credentials
from sitesift.service import MAX_GIVEN_PAGES, Service, required
from sitesift.web.api.models import Diff, DiffOptions, Failure, FetchOptions, RequestBody, Row
from sitesift.web.api.wrappers import Wrapper, WrapperText
from sitesift.web.context import WebService

router = APIRouter(max_body_size=MAX_PAGE_BYTES)

_COUNTED = Field(min_length=1, max_length=MAX_GIVEN_PAGES)


class GivenPage(RequestBody):
    """With `content` nothing is fetched, and `url` only says where the page came from."""

    url: str | None = None
    content: str | None = Field(default=None, examples=["<p>Kettle 19.99 EUR"])


class ExamplePage(GivenPage):
    example: Record | list[Record] | None = Field(
        default=None, description="The values that this page shows, or a few of its records."
    )


class DiffRequest(RequestBody):
    old: GivenPage
    new: GivenPage
    options: DiffOptions = Field(default={})


class LearnRequest(RequestBody):
    pages: Annotated[list[ExamplePage], _COUNTED]
    combine: Literal["union", "intersection"] = "union"
    records: bool = False
    options: FetchOptions = Field(default={})


class ExtractRequest(RequestBody):
    wrapper: WrapperText
    pages: Annotated[list[GivenPage], _COUNTED]
    options: FetchOptions = Field(default={})


class Extraction(BaseModel):
    rows: list[Row]
    failures: list[Failure]
    warnings: list[str] = Field(
        default=[], description="Of the pages that may have only a part of their list."
    )


@router.post("/diff")
def diff_pages(service: WebService, body: DiffRequest) -> Diff:
    old, new = (required(page) for _, page in _load(service, [body.old, body.new], body.options))
    scope = options.Scope.part_of(options.WatchOptions.from_json(body.options))
    return Diff(**compare(*read_both(old, new, scope)).to_json())


@router.post("/learn")
def learn_wrapper(service: WebService, body: LearnRequest) -> Wrapper:
    """With no example, the fields are what differs between the pages, or the columns of one page's list."""
    pages = [required(page) for _, page in _load(service, body.pages, body.options)]
    examples = tidy_examples(page.example for page in body.pages)
    return Wrapper.of(
        extract.learn(list(map(ParsedPage, pages)), examples, combine=body.combine, records=body.records)
    )


@router.post("/extract")
def extract_rows(service: WebService, body: ExtractRequest) -> Extraction:
    """A page that fails is reported, and the others still come out."""
    extractor, found = extract.load(body.wrapper), Extraction(rows=[], failures=[])
    for source, page in _load(service, body.pages, body.options, for_lists=extractor.of_records):
        try:
            rows = read_rows(extractor, parsed := ParsedPage(required(page)), source)
            found.rows += [Row(**row.to_json()) for row in rows]
            if extractor.of_records and (warning := list_warning(parsed)):
                found.warnings.append(f"{source}: {warning}")
        except SitesiftError as error:
            found.failures.append(Failure(source=source, error=str(error).removeprefix(f"{source}: ")))
    return found


def _load(
    service: Service, given: Sequence[GivenPage], asked: Mapping[str, Any], *, for_lists: bool = False
) -> list[tuple[str, Page | SitesiftError]]:
    """Each page with its source: its URL, or else its number."""
    if any(page.content is None and not page.url for page in given):
        raise InputError("a page has neither 'url' nor 'content': give one")
    urls = [page.url for page in given if page.url and page.content is None]
    fetched = iter(service.pages.fetch(urls, options.WatchOptions.from_json(asked), for_lists=for_lists))
    loaded: list[tuple[str, Page | SitesiftError]] = []
    for number, page in enumerate(given, 1):
        if page.content is None:
            watch, result = next(fetched)
            loaded.append((watch.url, result))
        else:
            source = without_credentials(page.url or f"page {number}")
            loaded.append((source, Page.of_markup(page.content, source)))
    return loaded

"""Compare two pages."""

from collections.abc import Sequence
from pathlib import Path

from sitesift.api.pages import as_page
from sitesift.diffing import compare
from sitesift.document import Document, check_scope, read_versions
from sitesift.document.limits import refusal
from sitesift.document.parsed import image_type
from sitesift.errors import InputError
from sitesift.model.changes import Diff
from sitesift.model.options import Scope
from sitesift.model.pages import Page


def diff(
    old: str | bytes | Path,
    new: str | bytes | Path,
    *,
    select: str | Sequence[str] = (),
    ignore: str | Sequence[str] = (),
    ignore_text: str | Sequence[str] = (),
    ignore_regex: str | Sequence[str] = (),
    filters: str | Sequence[str] = (),
    main_content: bool = False,
    read_as: str | None = None,
) -> Diff:
    """The changes from `old` to `new`. A str or bytes is markup, and a Path is a file.

    >>> diff("<p>Kettle 19.99 EUR", "<p>Kettle 17.49 EUR").changes[0].new
    'Kettle 17.49 EUR'

    `select` and `ignore` take CSS, XPath or JSONPath. The options are those of `sitesift diff`.
    """
    options = {"select": select, "ignore": ignore, "ignore_text": ignore_text, "ignore_regex": ignore_regex}
    scope = Scope.from_json({**options, "filters": filters, "main_content": main_content, "read_as": read_as})
    return compare(*read_both(as_page(old), as_page(new), scope))


def read_both(old: Page, new: Page, scope: Scope) -> tuple[Document, Document]:
    """Read both pages. Raises for a binary file, or for a selector that matches in neither."""
    check_scope(scope)
    before, after = documents = read_versions([old, new], scope)
    for document in documents:
        if document.format == "binary" and not image_type(document.page.body):
            raise refusal(
                document.page, "is a binary file: give HTML, JSON, XML, CSV, text, a PDF or an image"
            )
    if not any(document.matched for document in documents):
        raise InputError(f"{' or '.join(map(repr, scope.select))} selects nothing in either page: check it")
    return before, after

"""Pages as Python callers give them."""

from pathlib import Path

from sitesift.errors import InputError, SitesiftError
from sitesift.fetch.sources import load_pages
from sitesift.model.options import FetchOptions
from sitesift.model.pages import Page
from sitesift.settings import Settings


def as_page(source: str | bytes | Path) -> Page:
    """A str or bytes is markup, and a Path is a file."""
    if isinstance(source, str | bytes):
        return Page.of_markup(source)
    if isinstance(source, Path):
        return read_file(source)
    raise InputError(f"a page is markup (str or bytes) or a Path, not {type(source).__name__}")


def read_file(path: str | Path) -> Page:
    ((_, page),) = load_pages([str(Path(path))], FetchOptions(), Settings())
    if isinstance(page, SitesiftError):
        raise type(page)(f"{path}: {page}")
    return page

"""A module for each format, with `recognises(source) -> bool` and `read(source) -> Contents`."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from sitesift.errors import InputError
from sitesift.importers.entries import Contents
from sitesift.importers.formats import (
    bookmarks,
    changedetection,
    distill,
    opml,
    own,
    url_list,
    urlwatch,
    workbook,
)
from sitesift.importers.formats.urlwatch.cache import add_history
from sitesift.importers.limits import MAX_WATCHES, check_limit
from sitesift.importers.sources import ImportFile

# A list of URLs is last, since almost any text passes for one.
_FORMATS = (changedetection, workbook, own, distill, opml, bookmarks, urlwatch, url_list)
_UNKNOWN = (
    "it holds no watches that sitesift can read: give a backup of changedetection.io, jobs of urlwatch or "
    "webchanges, an export of Distill or sitesift, bookmarks as HTML or JSON, OPML, "
    "or URLs as text, CSV or xlsx"
)


def read_files(files: Mapping[str, bytes]) -> dict[str, Contents]:
    read: dict[str, Contents] = {}
    caches = []
    for name, data in files.items():
        with _naming(name):
            if (source := ImportFile(name, data)).is_database:
                caches.append(source)
            else:
                read[name] = _read(source)
    jobs = [entry for one in read.values() if one.format in urlwatch.NAMES for entry in one.entries]
    for source in caches:
        with _naming(source.name):
            read[source.name] = add_history(source.data, jobs)
    return read


def _read(source: ImportFile) -> Contents:
    known = next((module for module in _FORMATS if module.recognises(source)), None)
    contents: Contents = known.read(source) if known else Contents("nothing")
    if not (contents.is_own_format or any(entry.url or entry.options for entry in contents.entries)):
        raise InputError(_UNKNOWN)
    check_limit(len(contents.entries), MAX_WATCHES, "watches")
    return contents


@contextmanager
def _naming(name: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"cannot import {name}: {error}") from None

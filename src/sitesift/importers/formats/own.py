"""sitesift's own YAML, as `export` writes it and people edit it."""

import re
from typing import Any

from sitesift.check.options import EVERYTHING
from sitesift.errors import InputError
from sitesift.importers import loose
from sitesift.importers.entries import Contents, Entry, Note
from sitesift.importers.formats.typed_options import set_option
from sitesift.importers.sources import ImportFile
from sitesift.model.options import Defaults
from sitesift.service.identities import ID_LENGTH

FORMAT_VERSION = 1
_SECTIONS = ("sitesift", "defaults", "tags", "watches", "wrappers")
_ID = re.compile(f"[0-9a-f]{{{ID_LENGTH}}}")


def recognises(source: ImportFile) -> bool:
    return not loose.settings(source.document).keys().isdisjoint(("sitesift", "watches"))


def read(source: ImportFile) -> Contents:
    file = loose.settings(source.document)
    if len(source.documents) > 1:
        raise InputError("it holds several YAML documents: import each as a file of its own")
    if loose.number(file.get("sitesift", FORMAT_VERSION)) != FORMAT_VERSION:
        raise InputError(f"this sitesift reads only the format 'sitesift: {FORMAT_VERSION}': upgrade it")
    for name, shape in (("watches", list), ("defaults", dict), ("tags", dict), ("wrappers", dict)):
        if not isinstance(file.get(name) or shape(), shape):
            form = "a list, with '- ' before each entry" if shape is list else "names with values"
            raise InputError(f"'{name}' must be {form}")

    wrappers = loose.pairs(file.get("wrappers"))
    watches = enumerate(loose.items(file.get("watches")), 1)
    by_tag = {
        " ".join(loose.text(tag).split()): value for tag, value in loose.mapping(file.get("tags")).items()
    }
    if "defaults" in file:
        by_tag[EVERYTHING] = file["defaults"]
    return Contents(
        "sitesift",
        [_watch(f"entry {number}", value, wrappers) for number, value in watches],
        [Note(name, f"the sections are {', '.join(_SECTIONS)}") for name in file if name not in _SECTIONS],
        {tag: _defaults(tag, value) for tag, value in by_tag.items()},
        is_own_format=True,
    )


def _watch(place: str, value: Any, wrappers: dict[str, str]) -> Entry:
    given = loose.settings(value) if isinstance(value, dict) else {"url": value}
    entry = Entry(place=place, url=loose.text(given.pop("url", None)).strip())
    if _ID.fullmatch(key := loose.text(given.pop("id", None)).strip().lower()):
        entry.key = key
    elif key:  # Any other file might number its watches in the same way.
        entry.note("id", "only an id that export wrote counts, so this entry goes by its URL and name")
    for name, setting in given.items():
        set_option(entry, name, setting)
    if wrapper := entry.options.get("wrapper"):
        entry.options["wrapper"] = wrappers.get(wrapper.strip(), wrapper)
    return entry


def _defaults(tag: str, value: Any) -> Entry:
    if value and not isinstance(value, dict):
        raise InputError(f"the tag {tag!r} must have options under it, each with its value")
    entry = Entry(place=tag)
    for name, setting in loose.settings(value).items():
        set_option(entry, name, setting, Defaults)
    return entry

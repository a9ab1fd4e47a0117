"""The lists of a feed, of JSON, of XML or of CSV, which say themselves what their items are."""

import json
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

from sitesift import lexicon
from sitesift.document.html.visibility import hyphenated
from sitesift.document.limits import MAX_DATA_DEPTH, check_size
from sitesift.document.links import absolute_url
from sitesift.document.parsed import MalformedError, ParsedPage
from sitesift.document.text import normalise
from sitesift.extract.extractor import unused_name
from sitesift.extract.lists.model import ItemList
from sitesift.extract.lists.values import is_date
from sitesift.extract.shapes import has_digits, has_letters
from sitesift.model.changes import Record
from sitesift.model.urls import without_credentials

if TYPE_CHECKING:
    from sitesift.document.formats.xml import Element

MAX_LISTS = 10
MAX_KEYS = 200
_MAX_KEY_DEPTH = 3
_SAMPLE_SIZE = 20
_FITS: dict[str, Callable[[str], bool]] = {
    "title": has_letters,
    "url": lambda text: text.startswith(("http://", "https://", "/")),
    "price": has_digits,
    "date": lambda text: is_date(text) or text.isdecimal(),
}


class DataList(ItemList):
    """A list of a page that is data."""

    def __init__(self, heading: str | None, is_main: bool, read: Callable[[], list[Record]]) -> None:
        self._heading, self.is_main, self._read = heading, is_main, read

    @property
    def heading(self) -> str | None:
        return self._heading

    @cached_property
    def items(self) -> list[Record]:
        return self._read()


def data_lists(page: ParsedPage) -> list[DataList] | None:
    """The page's lists, the largest first. None if it is HTML."""
    check_size(page.page)
    for name in page.likely_formats():
        if name == "html":
            return None
        try:
            return _READERS[name](page) if name in _READERS else _of_script(page)
        except (MalformedError, RecursionError):
            continue
    return []


def _of_feed(page: ParsedPage) -> list[DataList]:
    from sitesift.document.formats import feed

    root = feed.parse(page)
    entries = list(root.iter("item", "entry"))

    def read() -> list[Record]:
        return _with_roles(page, [_entry(page, entry) for entry in entries])

    title = feed.title_of(next(root.iterchildren("channel"), root))
    return [DataList(title or None, True, read)] if entries else []


def _entry(page: ParsedPage, entry: "Element") -> Record:
    from sitesift.document.formats import feed

    record: Record = {"title": feed.title_of(entry), "url": feed.link_of(entry)}
    data = _from_xml(entry)
    for name in feed.BODIES:
        if (body := entry.find(name)) is not None:
            data[name] = " ".join(block.text for block in feed.body_of(body, page.page).blocks)
    return record | {
        key: value for key, value in _flat(data).items() if key.split(".")[0] not in ("title", "link")
    }


def _of_json(page: ParsedPage) -> list[DataList]:
    from sitesift.document.formats.json import load

    return _arrays(page, load(page.text))


def _of_script(page: ParsedPage) -> list[DataList]:
    from sitesift.document.formats.json import load

    return _arrays(page, {each.name or "data": load(each.json) for each in page.script_data})


def _of_xml(page: ParsedPage) -> list[DataList]:
    from sitesift.document.formats.xml import parse

    return _arrays(page, _from_xml(parse(page)))


def _of_csv(page: ParsedPage) -> list[DataList]:
    from sitesift.document.formats.csv import rows_of

    rows = [row for row in rows_of(page) if any(row)]
    if not rows:
        return []
    has_header = (
        all(has_letters(cell) or not cell or cell.isdecimal() for cell in rows[0])
        and not rows[0][0].isdecimal()
    )
    headers = rows.pop(0) if has_header else []
    names: dict[str, None] = {}
    for number in range(min(max(map(len, [headers, *rows])), MAX_KEYS)):
        header = normalise(headers[number]) if number < len(headers) else ""
        names[unused_name(header or f"column_{number + 1}", names)] = None
    records = [dict(zip(names, row, strict=False)) for row in rows]
    return [DataList(None, True, partial(_records, page, records))] if records else []


_READERS = {"feed": _of_feed, "json": _of_json, "xml": _of_xml, "csv": _of_csv}


def _from_xml(element: "Element") -> dict[str, Any]:
    """As JSON would spell it: a tag that repeats is an array."""
    from sitesift.document.formats.xml import text_of

    children: dict[str, list[Any]] = {str(name): [value] for name, value in element.attrib.items()}
    for child in element.iterchildren("*"):
        text = "" if len(child) else text_of(child)
        children.setdefault(str(child.tag), []).append(text or child.get("term") or _from_xml(child))
    return {name: values if len(values) > 1 else values[0] for name, values in children.items()}


def _arrays(page: ParsedPage, data: Any) -> list[DataList]:
    """The main list is one that holds most of the data. A product's variants or pictures are not."""
    found = sorted(_find_arrays(data, None, 0), key=lambda each: -_size(each[1]))[:MAX_LISTS]
    is_one_thing = isinstance(data, dict) and all(
        _key_for(role, _flat(data, 1)) for role in ("title", "price")
    )
    is_main = bool(found) and not is_one_thing and 2 * _size(found[0][1]) >= _size(data)
    return [
        DataList(name, is_main and not number, partial(_records, page, objects))
        for number, (name, objects) in enumerate(found)
    ]


def _find_arrays(data: Any, name: str | None, depth: int) -> Iterator[tuple[str | None, list[Any]]]:
    """Each array of objects, and each object whose values are objects with the same keys."""
    if depth > MAX_DATA_DEPTH or not isinstance(data, dict | list):
        return
    values = list(data.values()) if isinstance(data, dict) else data
    objects = [each for each in values if isinstance(each, dict) and each]
    if (
        isinstance(data, list)
        and objects
        and (len(objects) > 1 or not any(_find_arrays(objects[0], name, depth + 1)))
    ):
        yield name, objects
    elif (
        isinstance(data, dict)
        and len(objects) == len(values) > 2
        and len({frozenset(each) for each in objects}) == 1
    ):
        yield name, [{"key": key, **each} for key, each in data.items()]
    else:
        for key, value in data.items() if isinstance(data, dict) else ((name, each) for each in data):
            yield from _find_arrays(value, key, depth + 1)


def _size(data: Any) -> int:
    """How many plain values it holds."""
    if isinstance(data, dict | list):
        return sum(map(_size, data.values() if isinstance(data, dict) else data))
    return 1


def _records(page: ParsedPage, objects: Sequence[dict[str, Any]]) -> list[Record]:
    return _with_roles(page, list(map(_flat, objects)))


def _flat(data: dict[str, Any], levels: int = _MAX_KEY_DEPTH) -> Record:
    """The values under keys such as `author.name`. An array gives a list."""
    record: Record = {}
    for key, value in data.items():
        if isinstance(value, dict):
            inner = _flat(value, levels - 1) if levels > 1 else {}
            is_envelope = len(data) == 1 or (
                key in ("node", "data", "attributes") and inner.keys().isdisjoint(data)
            )
            record |= {name if is_envelope else f"{key}.{name}": each for name, each in inner.items()}
        elif isinstance(value, list):
            record[key] = [text for each in value if (text := _spelled(each))] or None
        else:
            record[key] = _spelled(value)
    return record


def _spelled(value: Any) -> str | None:
    """An object inside an array is given by its name."""
    if isinstance(value, dict):
        return _spelled(next((value[key] for key in lexicon.words("field.key.title") if key in value), None))
    if value is None or isinstance(value, list):
        return None
    text = json.dumps(value) if isinstance(value, bool) else str(value)
    return normalise(text.encode(errors="replace").decode()) or None  # JSON can spell half a surrogate pair.


def _with_roles(page: ParsedPage, records: list[Record]) -> list[Record]:
    """The records with the same keys, of which the title, the URL, the price and the date come first."""
    keys = list(dict.fromkeys(key for record in records for key, value in record.items() if value))[:MAX_KEYS]
    sample: Record = {
        key: value for record in records[_SAMPLE_SIZE::-1] for key, value in record.items() if value
    }
    names = {role: key for role in _FITS if (key := _key_for(role, sample))}
    for key in keys:
        if key not in names.values():
            names[unused_name(key, {*names, *_FITS})] = key
    items: list[Record] = [
        {name: record.get(key) or None for name, key in names.items()} for record in records
    ]
    for item in items if "url" in names else ():
        if isinstance(link := item["url"], str):
            item["url"] = without_credentials(absolute_url(page.page.address, link) or link)
    return items


def _key_for(role: str, sample: Record) -> str | None:
    """The key that is likeliest to hold a title, a URL, a price or a date, if its value can be one."""
    fitting = (key for key, value in sample.items() if isinstance(value, str) and _FITS[role](value))
    spelled = {hyphenated(key).replace("-", " "): key for key in fitting}
    return next((spelled[word] for word in lexicon.words(f"field.key.{role}") if word in spelled), None)

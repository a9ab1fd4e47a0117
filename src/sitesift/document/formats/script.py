"""The data that a JSONPath names in scripts: in JSONP, in a file of JavaScript, or in a page of HTML."""

import json
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import groupby
from operator import attrgetter
from typing import Any

from sitesift.document.dom import Dom
from sitesift.document.embedded import ScriptData, data_in_elements
from sitesift.document.formats.json import Location, blocks_of, load
from sitesift.document.formats.text import by_line
from sitesift.document.parsed import MalformedError, ParsedPage
from sitesift.document.segments import Block, Segments
from sitesift.document.selectors import is_json_path, json_locations
from sitesift.model.options import Scope


def read(source: ParsedPage, scope: Scope) -> Segments:
    data = source.script_data
    if not scope.select and not _is_only_a_call(source.text, data):
        return by_line(without_ignored(source.text, data, scope), scope)
    blocks = selected_blocks(data, scope.select or ["$"], scope.ignore)
    return Segments(blocks or [], matched=blocks is not None)


def selected_blocks(
    data: Iterable[ScriptData], select: Sequence[str], ignore: Sequence[str]
) -> list[Block] | None:
    """A block for each selected value. None if no JSONPath matches."""
    groups = []
    for each, value in _loaded(data):
        with suppress(RecursionError):  # One script that is nested too deep does not spoil the others.
            if selected := _locations(each, value, select):
                groups.append(blocks_of(value, selected, _locations(each, value, ignore)))
    if len(groups) > 1:  # Only their order tells apart the values that several scripts have under one key.
        return [block._replace(ordered=True) for group in groups for block in group]
    return groups[0] if groups else None


def without_ignored(code: str, data: Iterable[ScriptData], scope: Scope) -> str:
    """A script's code, less the values that a JSONPath ignores."""
    pieces, at = [], 0
    for each, value in _loaded(data):
        with suppress(RecursionError):
            if ignored := _locations(each, value, scope.ignore):
                kept = None if () in ignored else _without(value, (), ignored)
                spelled = json.dumps(kept, ensure_ascii=False, separators=(",", ":"), default=float)
                pieces += [code[at : each.start], spelled.replace("<", r"\u003c")]  # It may spell an end tag.
                at = each.end
    return "".join([*pieces, code[at:]]).encode(errors="replace").decode()


def drop_ignored(dom: Dom, scope: Scope) -> None:
    """Take the values that a JSONPath ignores out of a page's script elements."""
    for script, data in groupby(data_in_elements(dom.select("script")), attrgetter("script")):
        script.text = without_ignored(script.text, data, scope)


def _is_only_a_call(code: str, data: Sequence[ScriptData]) -> bool:
    """Whether the code is JSONP, which says nothing besides its data."""
    return len(data) == 1 and not data[0].name and not code[data[0].end :].strip(" \t\r\n);")


def _loaded(data: Iterable[ScriptData]) -> Iterator[tuple[ScriptData, Any]]:
    for each in data:
        with suppress(MalformedError, RecursionError):
            yield each, load(each.json)


def _locations(data: ScriptData, value: Any, selectors: Sequence[str]) -> set[Location]:
    """A path starts at the data, or at its name: `$.price` or `$.state.price` for `state = {price: 1}`."""
    naming = [path for path in selectors if data.name and is_json_path(path) and data.name in path]
    by_name = (location[1:] for location in json_locations({data.name: value}, naming))
    return {*json_locations(value, selectors), *by_name}


def _without(value: Any, location: Location, ignored: set[Location]) -> Any:
    if not isinstance(value, dict | list):
        return value
    members = value.items() if isinstance(value, dict) else enumerate(value)
    kept = {
        key: _without(member, (*location, key), ignored)
        for key, member in members
        if (*location, key) not in ignored
    }
    return kept if isinstance(value, dict) else list(kept.values())

"""Write rows as they come, in any of several formats. A built-in one is a module with a `write` function."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO, NamedTuple, cast

from sitesift.errors import InputError
from sitesift.registry import Registry, split_options
from sitesift.tables.cells import Row

if TYPE_CHECKING:
    from sitesift.plugins import TablePlugin
    from sitesift.registry.plugin import Plugin


class Format(NamedTuple):
    writer: Callable[[Mapping[str, str]], "TablePlugin"]  # From the format's own options.
    media_type: str
    suffixes: tuple[str, ...]


def _built_in(module: str, media_type: str, *suffixes: str) -> Format:
    def writer(options: Mapping[str, str]) -> "TablePlugin":
        if options:
            raise InputError("a built-in table format has no options: give its name alone")
        return cast("TablePlugin", import_module(f"{__name__}.{module}"))

    return Format(writer, media_type, suffixes)


def _plugged_in(plugin: "Plugin") -> Format:
    from sitesift.tables.plugin_writer import PluginWriter

    return Format(partial(PluginWriter, plugin), "application/octet-stream", (f".{plugin.name}",))


_BUILT_IN = {
    "table": _built_in("terminal", "text/plain; charset=utf-8", ".txt"),
    "jsonl": _built_in("json_lines", "application/x-ndjson", ".jsonl", ".ndjson"),
    "json": _built_in("json_array", "application/json", ".json"),
    "csv": _built_in("comma_separated", "text/csv; charset=utf-8", ".csv"),
    "xlsx": _built_in(
        "workbook", "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet", ".xlsx"
    ),
    "html": _built_in("web_page", "text/html; charset=utf-8", ".html", ".htm"),
}
_BY_SUFFIX = {suffix[1:]: name for name, known in _BUILT_IN.items() for suffix in known.suffixes}

TABLE_FORMATS = Registry(
    "table format", _BUILT_IN, group="sitesift.tables", method="write", adapt=_plugged_in, reserved=_BY_SUFFIX
)


def writer_for(choice: str) -> "TablePlugin":
    """The format that NAME or NAME:KEY=VALUE,... asks for. InputError if there is none."""
    name, options = split_options(choice)
    return TABLE_FORMATS.get(name).writer(options)


def write_table(stream: BinaryIO, choice: str, columns: Sequence[str], rows: Iterable[Row]) -> None:
    """Write the named `columns` of each row. The stream is left open."""
    writer_for(choice).write(stream, columns, rows)


def format_of(path: Path) -> str:
    """The format that a file's name asks for. InputError too if that is a plug-in which cannot be used."""
    suffix = path.suffix.lower()[1:]
    if suffix in _BY_SUFFIX:
        return _BY_SUFFIX[suffix]
    if TABLE_FORMATS.has_plugin(suffix):
        writer_for(suffix)  # Before the work of making the table.
        return suffix
    suffixes = [known.suffixes[0] for known in _BUILT_IN.values()]
    suffixes += [f".{name}" for name in TABLE_FORMATS.plugin_names()]
    raise InputError(
        f"the name {path.name!r} does not tell a format: end it in one of {', '.join(suffixes)}, "
        "or give --format"
    )

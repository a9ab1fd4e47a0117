"""The document formats, by name. A built-in one is a module here with a `read` function."""

from collections.abc import Callable, Mapping
from functools import partial
from importlib import import_module
from typing import TYPE_CHECKING, TypeAlias

from sitesift.errors import InputError
from sitesift.registry import Registry, split_options

if TYPE_CHECKING:
    from sitesift.document.parsed import ParsedPage
    from sitesift.document.segments import Segments
    from sitesift.model.options import Scope
    from sitesift.registry.plugin import Plugin

FormatReader: TypeAlias = Callable[["ParsedPage", "Scope"], "Segments"]

_MODULES = ("html", "json", "feed", "xml", "csv", "text", "pdf", "script", "binary")
# By a media type's subtype, or by a file's suffix. JSON that gets as far as its label is malformed.
LABELS = {
    **dict.fromkeys(("html", "htm", "xhtml", "xhtml+xml"), "html"),
    **dict.fromkeys(("xml", "rss", "atom"), "xml"),
    **dict.fromkeys(("csv", "tsv", "tab-separated-values"), "csv"),
    **dict.fromkeys(("plain", "txt", "log", "md", "markdown", "json", "js", "javascript", "css"), "text"),
}


def _built_in(name: str, options: Mapping[str, str]) -> FormatReader:
    if options:
        raise InputError(f"the format {name!r} has no options")
    read: FormatReader = import_module(f"{__name__}.{name}").read
    return read


def _plugged_in(plugin: "Plugin", options: Mapping[str, str]) -> FormatReader:
    from sitesift.document.plugin_adapters import read_with

    return partial(read_with, plugin, plugin.create(options=options))


DOCUMENT_FORMATS: Registry[Callable[[Mapping[str, str]], FormatReader]] = Registry(
    "document format",
    {name: partial(_built_in, name) for name in _MODULES},
    group="sitesift.formats",
    method="read",
    adapt=lambda plugin: partial(_plugged_in, plugin),
    reserved=LABELS,
)


def reader_for(choice: str) -> tuple[str, FormatReader]:
    """The format that NAME or NAME:KEY=VALUE,... asks for, with its name. InputError if there is none."""
    name, options = split_options(choice)
    return name, DOCUMENT_FORMATS.get(name)(options)

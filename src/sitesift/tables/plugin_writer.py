"""A plug-in's table format. It gets rows that are ready and a stream of its own, so any fault is its own."""

from collections.abc import Iterable, Mapping, Sequence
from io import BytesIO
from typing import BinaryIO

from sitesift.errors import InputError
from sitesift.registry.plugin import Plugin, check_done
from sitesift.tables.cells import Row


class PluginWriter:
    def __init__(self, plugin: Plugin, options: Mapping[str, str]) -> None:
        self._plugin, self._writer = plugin, plugin.create(options=options)

    def write(self, stream: BinaryIO, columns: Sequence[str], rows: Iterable[Row]) -> None:
        ready, buffer = list(rows), _LastingBuffer()
        with self._plugin.blamed(InputError):
            check_done(self._writer.write(buffer, list(columns), ready))
        stream.write(buffer.getvalue())


class _LastingBuffer(BytesIO):
    def close(self) -> None:
        """Stay open: a `TextIOWrapper` closes what it wraps as soon as it is dropped."""

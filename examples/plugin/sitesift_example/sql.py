"""A table as a script for SQLite or PostgreSQL, with every column as text."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import BinaryIO

from sitesift.plugins import TablePlugin


@dataclass
class SqlScript(TablePlugin):
    table: str = "sitesift"

    def write(self, stream: BinaryIO, columns: Sequence[str], rows: Iterable[Mapping[str, object]]) -> None:
        table, names = _quoted(self.table, '"'), [_quoted(name, '"') for name in columns]
        typed = ", ".join(f"{name} TEXT" for name in names)
        stream.write(f"CREATE TABLE IF NOT EXISTS {table} ({typed});\n".encode())
        for row in rows:
            values = ("NULL" if row.get(name) is None else _quoted(row[name], "'") for name in columns)
            stream.write(f"INSERT INTO {table} ({', '.join(names)}) VALUES ({', '.join(values)});\n".encode())


def _quoted(value: object, mark: str) -> str:
    return mark + str(value).replace("\0", "").replace(mark, mark * 2) + mark

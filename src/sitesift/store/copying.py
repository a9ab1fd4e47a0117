"""Copy every row from one database to another, of any dialect."""

from collections.abc import Callable, Sequence

from sqlalchemy import Connection, Table, func, select

from sitesift.store.backends import BACKENDS

Progress = Callable[[int, int], None]  # Called with the number done, and the total.
_ROWS_AT_ONCE = 200


def no_progress(done: int, total: int) -> None:
    pass


def count_rows(connection: Connection, tables: Sequence[Table]) -> int:
    return sum(connection.execute(select(func.count()).select_from(table)).scalar_one() for table in tables)


def copy_rows(
    source: Connection, target: Connection, tables: Sequence[Table], progress: Progress = no_progress
) -> None:
    """Fill empty tables, given parents first. Rows keep their ids, and no id is ever used twice."""
    done, total = 0, count_rows(source, tables)
    for table in tables:
        with source.execute(select(table).execution_options(yield_per=_ROWS_AT_ONCE)) as result:
            for rows in result.mappings().partitions():
                target.execute(table.insert(), list(map(dict, rows)))
                done += len(rows)
                progress(done, total)
        if "id" in table.c and (last := max(_last_id(source, table), _last_id(target, table))):
            BACKENDS[target.dialect.name].set_last_id(target, table.name, last)


def _last_id(connection: Connection, table: Table) -> int:
    return BACKENDS[connection.dialect.name].last_id(connection, table.name)

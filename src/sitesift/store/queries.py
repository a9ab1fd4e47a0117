"""Small helpers that every table's queries share."""

import json
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any, TypeVar

from sqlalchemy import Select

from sitesift.errors import StoreError
from sitesift.store.columns import MAX_INTEGER

T = TypeVar("T")
Query = TypeVar("Query", bound=Select[*tuple[Any, ...]])

to_json = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode


def from_json(text: str | bytes) -> Any:
    try:
        return json.loads(text)
    except (ValueError, TypeError):
        raise StoreError(
            "a row of the database is damaged: run 'sitesift doctor', and restore a backup"
        ) from None


def chunks(values: Iterable[T], size: int = 1000) -> Iterator[list[T]]:
    """Lists short enough for IN: SQL Server takes 2,100 parameters in a statement."""
    remaining = iter(values)
    while chunk := list(islice(remaining, size)):
        yield chunk


def paged(query: Query, limit: int | None, offset: int = 0) -> Query:
    most = MAX_INTEGER // 2  # A database may add the two.
    if limit is not None:
        query = query.limit(max(0, min(limit, most)))
    return query.offset(min(offset, most)) if offset > 0 else query


def locked(query: Query) -> Query:
    """Lock the rows that are read until the transaction ends. SQLite's writer locks the whole file."""
    # SQL Server's dialect drops FOR UPDATE without a word.
    return query.with_for_update(key_share=True).with_hint(
        query.get_final_froms()[0], "WITH (UPDLOCK, ROWLOCK)", "mssql"
    )

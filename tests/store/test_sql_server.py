"""The schema and the migrations, compiled for SQL Server. Its queries are checked through conftest.py."""

import io
import re
from collections import Counter

import pytest
from alembic.migration import MigrationContext
from alembic.operations import Operations
from alembic.script import ScriptDirectory
from sqlalchemy import bindparam, select
from sqlalchemy.schema import CreateIndex, CreateTable

from sitesift.store import chains, revisions, schema
from sitesift.store.schema import watches
from tests.store.sql_server import as_sql, dialect

TABLES = schema.metadata.sorted_tables
MAX_KEY_BYTES = 900
MAX_RECURSION = 100


def type_of(column):
    return column.type.compile(dialect())


def statements(texts):
    return sorted(" ".join(text.split()) for text in texts if text.strip())


def test_the_migrations_compile_to_the_same_statements_as_the_schema():
    script = io.StringIO()
    context = MigrationContext.configure(dialect=dialect(), opts={"as_sql": True, "output_buffer": script})
    with Operations.context(context):
        for migration in reversed(list(ScriptDirectory(revisions.MIGRATIONS).walk_revisions())):
            migration.module.upgrade()
    wanted = [*map(CreateTable, TABLES), *(CreateIndex(index) for table in TABLES for index in table.indexes)]
    compiled = [str(statement.compile(dialect=dialect())) for statement in wanted]
    assert statements(script.getvalue().split(";\n\nGO")) == statements(compiled)


def test_text_is_unicode_and_no_type_is_a_deprecated_one():
    not_unicode = set()
    for table in TABLES:
        for column in table.c:
            assert re.match(r"BIGINT|INTEGER|BIT|VARBINARY\(|NVARCHAR\(max\)|VARCHAR\(\d", type_of(column))
            if type_of(column).startswith("VARCHAR"):
                not_unicode.add(str(column))
    assert not_unicode == {"events.type", "wrappers.key", "watches.wrapper_key"}  # Our own ASCII words.


def test_every_key_fits_an_index_and_no_unique_one_can_be_null():
    for table in TABLES:
        for key in (table.primary_key, *table.indexes):
            sizes = [re.search(r"\((\w+)\)|$", type_of(column))[1] or "8" for column in key.columns]
            assert "max" not in sizes
            assert sum(map(int, sizes)) <= MAX_KEY_BYTES
            # SQL Server lets a unique index hold only one null.
            assert not (getattr(key, "unique", True) and any(column.nullable for column in key.columns))


def test_a_deletion_cascades_to_each_table_by_one_path_at_most():
    def reached(parent):
        for table in TABLES:
            for reference in table.foreign_keys:
                if reference.ondelete and reference.references(parent):
                    yield table.name
                    yield from reached(table)

    assert Counter(reached(watches)) == dict.fromkeys(
        ["tags", "pages", "versions", "screenshots", "events", "outbox"], 1
    )
    assert all(count == 1 for table in TABLES for count in Counter(reached(table)).values())


def test_the_longest_chain_is_within_the_limit_on_recursion():
    assert chains.MAX_STEPS + chains.MAX_STRIDES < MAX_RECURSION


@pytest.mark.parametrize(
    ("statement", "values"),
    [
        (select(watches).where(watches.c.id.in_(bindparam("ids", expanding=True))), {"ids": [0] * 2101}),
        (select(watches).with_for_update(skip_locked=True), {}),
        (select(watches).where(watches.c.revision), {}),
    ],
)
def test_the_check_of_queries_catches_what_sql_server_would_refuse_or_misread(statement, values):
    with pytest.raises(AssertionError):
        as_sql(statement, values)

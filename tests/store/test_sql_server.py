"""The schema and the migrations, compiled for SQL Server. Its queries are checked through conftest.py."""

import io
import re
from collections import Counter
from contextlib import nullcontext

import pytest
from alembic.migration import MigrationContext
from alembic.operations import Operations
from alembic.script import ScriptDirectory
from sqlalchemy import bindparam, create_engine, event, select
from sqlalchemy.schema import CreateIndex, CreateTable

from sitesift.errors import StoreError
from sitesift.store import chains, revisions, schema
from sitesift.store.backends import SqlServer
from sitesift.store.database import database_url
from sitesift.store.errors import DeadlockError
from sitesift.store.schema import watches
from tests.store.sql_server import as_sql, dialect

TABLES = schema.metadata.sorted_tables
MAX_KEY_BYTES = 900
MAX_RECURSION = 100


def type_of(column):
    return column.type.compile(dialect())


def statements(texts):
    return [" ".join(text.split()) for text in texts if text.strip()]


def with_columns_added(script):
    """The script with each added column in its table's CREATE, where a new database has it."""
    added = [re.fullmatch(r"ALTER TABLE (\w+) ADD (.+)", statement) for statement in script]
    creates = [statement for statement, column in zip(script, added, strict=True) if not column]
    for table, column in (found.groups() for found in added if found):
        [at] = [at for at, create in enumerate(creates) if create.startswith(f"CREATE TABLE {table} ")]
        creates[at] = creates[at].replace(", CONSTRAINT", f", {column}, CONSTRAINT", 1)
    return sorted(creates)


def test_the_migrations_compile_to_the_same_statements_as_the_schema():
    script = io.StringIO()
    context = MigrationContext.configure(dialect=dialect(), opts={"as_sql": True, "output_buffer": script})
    with Operations.context(context):
        for migration in reversed(list(ScriptDirectory(revisions.MIGRATIONS).walk_revisions())):
            migration.module.upgrade()
    wanted = [*map(CreateTable, TABLES), *(CreateIndex(index) for table in TABLES for index in table.indexes)]
    compiled = [str(statement.compile(dialect=dialect())) for statement in wanted]
    assert with_columns_added(statements(script.getvalue().split(";\n\nGO"))) == sorted(statements(compiled))


def test_text_is_unicode_and_no_type_is_a_deprecated_one():
    not_unicode = set()
    for table in TABLES:
        for column in table.c:
            assert re.match(r"BIGINT|INTEGER|BIT|VARBINARY\(|NVARCHAR\(max\)|VARCHAR\(\d", type_of(column))
            if type_of(column).startswith("VARCHAR"):
                not_unicode.add(str(column))
    our_own_ascii_words = {"events.type", "blobs.kind", "wrappers.key", "watches.wrapper_key"}
    assert not_unicode == our_own_ascii_words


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
        ["tags", "pages", "versions", "screenshots", "events", "list_rows", "row_history", "outbox"], 1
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


@pytest.mark.parametrize(
    ("status", "expected"),
    [
        (0, nullcontext()),
        (1, nullcontext()),
        (-3, pytest.raises(DeadlockError)),
        (-999, pytest.raises(StoreError, match="refused a lock")),
    ],
)
def test_the_status_of_a_lock_is_its_batchs_only_result_and_reaches_the_caller(status, expected):
    sent, engine = [], create_engine("sqlite://")

    @event.listens_for(engine, "before_cursor_execute", retval=True)
    def answer(connection, cursor, statement, *_):
        sent.append(statement)
        return f"SELECT {status}", ()

    with engine.connect() as connection, expected:
        SqlServer().lock(connection, "watches")
    first, *others, last = sent[-1].split("; ")
    assert (first, last) == ("SET NOCOUNT ON", "SELECT @status")
    assert not any("SELECT" in statement for statement in others)


def test_trust_in_the_servers_certificate_reaches_the_driver():
    url = database_url("mssql://me:secret@db.example/watches?TrustServerCertificate=yes")
    [connection_string], _ = dialect().create_connect_args(url)
    assert "TrustServerCertificate=yes" in connection_string.split(";")

"""What can be known without a SQL Server: that a statement compiles for it, and keeps to its rules."""

import re

from sqlalchemy import Delete, Insert, Select, Update
from sqlalchemy.dialects.mssql.mssqlpython import MSDialect_mssqlpython

MAX_PARAMETERS = 2100
_FOREIGN = re.compile(
    r"\b(LIMIT|RETURNING|RECURSIVE|ILIKE|true|false|ON CONFLICT|SKIP LOCKED)\b|\|\||\(WITH "
)
# A bit is no condition in T-SQL: it has to be compared.
_BARE_COLUMN = re.compile(r"\b(WHERE|AND|OR|NOT) \(*\w+\.\[?\w+\]?(\)| AND| OR| ORDER| GROUP|$)")


def dialect():
    """As it is set up on meeting SQL Server 2016 or later."""
    sql_server = MSDialect_mssqlpython()
    sql_server.server_version_info = (13,)
    sql_server._setup_version_attributes()
    return sql_server


_DIALECT = dialect()


def as_sql(statement, values):
    """The T-SQL of a statement, on one line. Fails if SQL Server would refuse or misread it."""
    compiled = statement.compile(dialect=_DIALECT, column_keys=list(values))
    expanded = compiled.construct_expanded_state(values)
    sql = " ".join(expanded.statement.split())
    assert len(expanded.parameters) <= MAX_PARAMETERS, sql
    assert not _FOREIGN.search(sql), sql
    assert not _BARE_COLUMN.search(sql), sql
    assert "FOR UPDATE" not in str(statement) or "UPDLOCK" in sql, sql
    return sql


_passed = set()


def vet(connection, statement, many, one, options):
    """Listens to SQLite's engines, and puts each new kind of statement through `as_sql`."""
    if connection.dialect.name == "sqlite" and isinstance(statement, Select | Insert | Update | Delete):
        values, shape = many[0] if many else one, statement._generate_cache_key()
        given = (*values.values(), *(parameter.value for parameter in shape.bindparams))
        kind = (shape.key, *values, sum(len(value) for value in given if isinstance(value, list)) // 100)
        if kind not in _passed:
            as_sql(statement, values)
            _passed.add(kind)

"""The queries that run all the time must stay quick however many rows there are."""

import pytest
from sqlalchemy import event

from sitesift.model.times import now
from sitesift.store import Store
from tests.store.samples import NOON

QUERIES = {
    "due": (lambda store: store.backlog.oldest(NOON, 100), "ix_watches_paused_next_check_at_id"),
    "next due": (lambda store: store.watches.next_due(), "ix_watches_paused_next_check_at_id"),
    "inbox": (lambda store: store.events.search(alerts_only=True, unread_only=True), "ix_events_alerts"),
    "unread": (lambda store: store.events.search(unread_only=True), "ix_events_all"),
    "latest": (lambda store: store.events.latest([1]), "ix_events_of_watch"),
    "rows": (lambda store: store.rows.present(1), "ix_list_rows_watch_id_gone_at_id"),
    "versions": (lambda store: store.versions.of_watch(1), "ix_versions_watch_id_page_key_id"),
}


@pytest.mark.parametrize(("query", "index"), QUERIES.values(), ids=QUERIES)
def test_sqlite_answers_from_an_index_without_sorting(tmp_path, query, index):
    plans = []

    def explain(connection, cursor, sql, parameters, *_):
        plans.extend(step[-1] for step in cursor.execute(f"EXPLAIN QUERY PLAN {sql}", parameters).fetchall())

    with Store(tmp_path / "a.db", now) as store:
        event.listen(store.database.engine, "before_cursor_execute", explain)
        query(store)
    assert any(index in step for step in plans), plans
    assert not any("TEMP B-TREE" in step for step in plans), plans

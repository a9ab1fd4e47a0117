from dataclasses import replace

from sitesift.model.items import ChangedItem, ItemChanges, RowUpdate
from sitesift.model.outcomes import NewWatch, Outcome
from sitesift.store import rows, schema
from sitesift.store.backups import count_rows
from sitesift.store.verifying import verify
from tests.store.samples import HOUR, NOON, add, commit, edit, event, row, watch


def put(store, watch_id, *written, has_new_values=True):
    commit(store, watch_id, rows=tuple(RowUpdate(one, has_new_values) for one in written))


def stored_counts(store):
    with store.database.reading() as connection:
        return [count_rows(connection, [table]) for table in (schema.list_rows, schema.row_history)]


def test_rows_come_back_exactly_and_in_the_order_first_seen(store):
    watch_id = add(store).id
    written = [
        row("z" * 5000, title="Чайник 🫖", sizes=["S", "M"], price=None),
        row("a\x00", title="nul \x00"),
        row("a\ud800", title="half \ud800"),
    ]
    put(store, watch_id, *written)
    put(store, watch_id, written[0])
    assert list(store.rows.remembered(watch_id).items()) == [(one.key, one) for one in written]


def test_a_watch_can_be_added_with_its_first_rows(store):
    [(added, _)] = store.watches.add([NewWatch(watch(), rows=(RowUpdate(row("lid", price="4")),))])
    assert store.rows.history(added.id) == [row("lid", price="4")]


def test_each_watch_has_its_own_rows(store):
    first, second = add(store).id, add(store, name="Other").id
    put(store, first, row("lid", price="4"))
    put(store, second, row("lid", price="5"))
    assert store.rows.present(first) == store.rows.history(first) == [row("lid", price="4")]


def test_only_new_values_add_a_line_to_the_history(store):
    watch_id = add(store).id
    lid, pot, cheaper = row("lid", price="4"), row("pot", price="9"), row("lid", NOON + HOUR, price="3")
    put(store, watch_id, lid, pot)
    put(store, watch_id, cheaper)
    put(store, watch_id, liked := row("pot", price="9", likes="2"), has_new_values=False)
    assert store.rows.present(watch_id) == [cheaper, liked]
    assert store.rows.history(watch_id) == [lid, pot, cheaper]
    assert store.rows.history(watch_id, ["lid", "unknown"]) == [lid, cheaper]


def test_a_row_that_is_gone_is_remembered_but_not_present(store):
    watch_id = add(store).id
    put(store, watch_id, row("lid"), row("pot"))
    put(store, watch_id, row("lid", gone_at=NOON + HOUR), has_new_values=False)
    assert store.rows.present(watch_id) == [row("pot")]
    assert store.rows.remembered(watch_id)["lid"].gone_at == NOON + HOUR


def test_the_longest_gone_are_forgotten_with_their_history_and_no_present_row_is(store, monkeypatch):
    monkeypatch.setattr(rows, "MAX_GONE_ROWS", 2)
    watch_id = add(store).id
    put(store, watch_id, *map(row, "abcdefg"))
    for hours, key in enumerate("gbfc"):
        put(store, watch_id, row(key, gone_at=NOON + hours * HOUR), has_new_values=False)
    assert list(store.rows.remembered(watch_id)) == list("acdef")
    assert stored_counts(store) == [5, 5]


def test_more_rows_than_a_statement_takes_are_written_and_found(store):
    watch_id, keys = add(store).id, list(map(str, range(2200)))
    for price in "12":
        put(store, watch_id, *(row(key, price=price) for key in keys))
    assert [one.data for one in store.rows.present(watch_id)] == [{"price": "2"}] * 2200
    assert len(store.rows.history(watch_id, keys)) == 4400


def test_a_check_that_loses_its_race_writes_no_rows(store):
    stale = add(store)
    edit(store, stale.id, paused=True)
    assert store.commit([Outcome(watch=stale, rows=(RowUpdate(row("lid")),))]) == [False]
    assert stored_counts(store) == [0, 0]


def test_removing_a_watch_removes_its_rows_and_their_history(store):
    watch_id = add(store).id
    put(store, watch_id, row("lid"))
    store.watches.remove([watch_id])
    assert stored_counts(store) == [0, 0]


def test_verifying_finds_a_malformed_row(store):
    put(store, add(store).id, row("lid"))
    with store.database.writing() as connection:
        connection.execute(schema.row_history.update().values(data="{"))
    assert verify(store.database).problems == ("a row of row_history (id 1) is malformed",)


def test_an_event_keeps_its_items(store):
    watch_id = add(store).id
    items = ItemChanges(
        ({"title": "Lid"},), (ChangedItem({"price": "3"}, {"price": "4"}),), ({"title": "Pot"},)
    )
    commit(store, watch_id, events=(event(watch_id, items=items), event(watch_id, at=NOON - HOUR)))
    with_items, without = store.events.search()
    store.events.note_details(replace(with_items, summary="told again"))
    assert (store.events.get(with_items.id).items, without.items) == (items, None)

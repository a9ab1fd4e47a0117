from dataclasses import replace

from sitesift.model.changes import Kind
from sitesift.model.history import EventType
from tests.store.samples import HOUR, NOON, add, commit, event


def summaries(store, **filters):
    found = "".join(told.summary for told in store.events.search(**filters))
    assert store.events.count(**filters) == len(found)
    return found


def two_timelines(store):
    kettle, toaster = add(store, tags=("home",)).id, add(store, name="Toaster").id
    commit(store, kettle, events=(event(kettle, "a", alert=True), event(kettle, "b", alert=True, read=True)))
    commit(store, kettle, events=(event(kettle, "c", NOON + HOUR, type=EventType.FAILED),))
    commit(store, toaster, events=(event(toaster, "d", NOON - HOUR),))
    return kettle, toaster


def test_an_event_reads_back_whole(store):
    watch_id = add(store).id
    details = {"fields": {"price": "17"}, "previous_fields": {"price": None}, "pages": {"added": ["/a"]}}
    given = event(watch_id, kinds=(Kind.CONTENT, Kind.COSMETIC), alert=True, old_version_id=4, **details)
    commit(store, watch_id, events=(given,))
    [found] = store.events.search()
    assert store.events.get(found.id) == replace(given, id=found.id)


def test_events_come_newest_first_by_any_filter(store):
    _, toaster = two_timelines(store)
    assert summaries(store) == "cbad"
    assert summaries(store, watch_id=toaster) == "d"
    assert summaries(store, tag="home") == "cba"
    assert summaries(store, alerts_only=True) == "ba"
    assert summaries(store, alerts_only=True, unread_only=True) == "a"
    assert summaries(store, types=[EventType.FAILED, EventType.BROKEN]) == "c"
    assert [told.summary for told in store.events.search(limit=2, offset=1)] == ["b", "a"]


def test_the_latest_of_a_watch_is_its_last_alert(store):
    kettle, toaster = two_timelines(store)
    assert {key: told.summary for key, told in store.events.latest([kettle, toaster]).items()} == {
        kettle: "b"
    }


def test_some_events_or_all_are_marked_read_and_unread(store):
    two_timelines(store)
    store.events.mark_read([])
    assert summaries(store, unread_only=True) == "cad"
    store.events.mark_read(None)
    store.events.mark_read([store.events.search()[1].id], read=False)
    assert summaries(store, unread_only=True) == "b"

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from sitesift.model.history import EventType
from sitesift.model.options import WatchOptions
from sitesift.model.outcomes import Outcome, PageUpdate
from sitesift.model.times import now
from sitesift.model.watches import PageState
from sitesift.store import Store
from tests.store.samples import (
    HOUR,
    NOON,
    add,
    change,
    commit,
    edit,
    event,
    everything,
    message,
    page,
    version,
)


def test_a_check_writes_its_version_events_and_messages_together(store):
    watch_id = add(store).id
    events = (event(watch_id, type=EventType.RECOVERED), event(watch_id))
    after = commit(store, watch_id, version=version(page(1)), events=events, messages=(message(watch_id),))
    assert after.revision == 1
    assert store.versions.read(after.page.version_id).page.body == page(1)
    assert [told.new_version_id for told in store.events.search()] == [after.page.version_id, None]
    assert store.outbox.count() == 1


def test_a_check_never_writes_what_the_user_chose(store):
    before = add(store, name="Kettle")
    found = replace(before, title="New", checked_at=NOON, next_check_at=NOON + HOUR)
    store.commit(
        [Outcome(watch=replace(found, options=WatchOptions(), paused=True, url="https://x.example"))]
    )
    assert store.watches.get(before.id) == replace(found, revision=1)


def test_a_check_of_a_watch_that_moved_on_writes_nothing_and_the_rest_of_the_batch_does(store):
    edited, removed, sound = (add(store, name=name) for name in "abc")
    edit(store, edited.id, paused=True)
    store.watches.remove([removed.id])
    outcomes = [
        Outcome(watch=read, version=version(page(1)), events=(event(read.id),), messages=(message(read.id),))
        for read in (edited, removed, sound, sound)
    ]
    assert store.commit(outcomes) == [False, False, True, False]
    assert [len(everything(store)[part]) for part in ("versions", "events", "messages")] == [1, 1, 1]
    assert store.commit([]) == []


def test_of_many_who_commit_the_same_checks_at_once_one_wins_each(store, database):
    outcomes = [
        Outcome(watch=read, events=(event(read.id),)) for read in (add(store, name=n) for n in "abcdef")
    ]

    def race(step):
        with Store(database, now) as own:
            return sum(own.commit(outcomes[::step]))

    with ThreadPoolExecutor(6) as pool:
        assert sum(pool.map(race, [1, -1] * 3)) == store.events.count() == 6


def test_characters_that_a_database_refuses_do_not_break_a_commit(store):
    odd, kept = "a\x00b\ud800\n", "a\ufffdb\ufffd\n"
    read = add(store)
    outcome = Outcome(
        watch=replace(read, title=odd, error=odd, page=PageState(etag=odd)),
        version=version(b"\x00\xff", headers={"etag": odd}),
        pages=(PageUpdate(odd, PageState(), version(b"")),),
        events=(event(read.id, odd, fields={odd: odd}),),
        messages=(message(read.id, odd),),
    )
    assert store.commit([outcome]) == [True]
    after, [told] = store.watches.get(read.id), store.events.search()
    assert (after.title, after.error, told.summary, *store.pages.states(read.id)) == (kept,) * 4
    assert after.page.etag == told.fields[odd] == store.outbox.pending()[0].notice.summary == odd
    assert store.versions.read(after.page.version_id) == outcome.version.fetched


def test_each_page_of_a_site_has_versions_of_its_own_which_outlast_it(store):
    watch_id, url = add(store).id, "https://shop.example/" + "long" * 1900
    commit(store, watch_id, pages=(PageUpdate(url, PageState(etag="1"), version(page(1))),))
    commit(store, watch_id, pages=(PageUpdate(url, store.pages.states(watch_id)[url], version(page(2))),))
    state = store.pages.states(watch_id)[url]
    assert (state.etag, store.versions.read(state.version_id).page.body) == ("1", page(2))
    commit(store, watch_id, pages=(PageUpdate(url, None),))
    assert store.pages.states(watch_id) == {}
    assert [len(store.versions.of_watch(watch_id, page_url=which)) for which in (url, "", None)] == [2, 0, 2]


def test_a_transaction_that_fails_leaves_nothing_even_in_the_cache(store, database):
    watch_id = add(store).id
    before = everything(store)

    def fail_half_way():
        with store.transaction():
            add(store, name="other")
            change(store, watch_id, b"never stored " * 99)
            store.key_values.put("notes", "a", "b")
            raise KeyError

    with pytest.raises(KeyError):
        fail_half_way()
    assert everything(store) == before
    change(store, watch_id, page(1))
    newest = change(store, watch_id, b"never stored " * 99)
    with Store(database, now) as other:
        assert other.versions.read(newest).page.body == b"never stored " * 99


def test_checks_that_find_nothing_do_not_grow_the_file(tmp_path):
    path = tmp_path / "quiet.db"
    with Store(path, now) as store:
        watch_ids = [add(store, name=str(number)).id for number in range(20)]

    def size_after(checks):
        with Store(path, now) as store:
            for hour in range(checks):
                read = store.watches.get_many(watch_ids)
                store.commit([Outcome(watch=replace(one, next_check_at=NOON + hour * HOUR)) for one in read])
        assert list(tmp_path.iterdir()) == [path]  # The write-ahead log is gone too.
        return path.stat().st_size

    assert size_after(2) == size_after(100)

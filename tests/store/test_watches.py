from dataclasses import replace
from datetime import timedelta, timezone

import pytest
from sqlalchemy import select

from sitesift.errors import InputError, NotFoundError
from sitesift.model.changes import Kind
from sitesift.model.masks import Mask
from sitesift.model.options import WatchOptions
from sitesift.model.outcomes import NewWatch
from sitesift.model.watches import PageState, WatchState
from sitesift.store import schema
from tests.store.samples import (
    HOUR,
    NOON,
    URL,
    add,
    change,
    commit,
    edit,
    event,
    message,
    page,
    version,
    watch,
)


def ids(watches):
    return [found.id for found in watches]


def rows_of(store, table):
    with store.database.reading() as connection:
        return len(connection.execute(select(table)).all())


def test_a_watch_reads_back_with_all_that_it_was_given(store):
    mask = Mask(kind=Kind.CONTENT, before="Visitors: ", after="", reach=9, values=("1", "\x00\ud800"))
    given = replace(
        watch(name="Чайник 🫖", tags=("home",), headers={"X-Key": "k"}, body="\x00\udc80", wrapper="{}"),
        trusted=(URL,),
        title="Kettle",
        paused=True,
        checked_at=(NOON + timedelta(microseconds=7)).astimezone(timezone(5.5 * HOUR)),
        error="HTTP 500",
        page=PageState(hashes={"content": "ab"}, etag='"1"', masks=(mask,), recent=("x",)),
        state=WatchState(fields={"sizes": ["S", "M"], "price": None}, failures=2, rate={"seen": 0.1}),
    )
    [(stored, added)] = store.watches.add([NewWatch(given)])
    assert added
    assert store.watches.get(stored.id) == stored == replace(given, id=stored.id)


def test_the_same_url_and_options_are_not_added_twice_nor_is_their_history(store):
    first = add(store, headers={"A": "1", "B": "2"})
    again = NewWatch(watch(headers={"B": "2", "A": "1"}), history=(version(page(1)),))
    other = NewWatch(watch(every="2h"))
    results = store.watches.add([again, other, other])
    assert [added for _, added in results] == [False, True, False]
    assert (results[0][0], results[1][0]) == (first, results[2][0])
    assert store.versions.of_watch(first.id) == []


def test_a_wrapper_tells_watches_apart_unless_it_was_learned_from_their_fields(store):
    assert add(store, wrapper="one").id != add(store, wrapper="two").id
    assert add(store, fields={"a": "1"}, wrapper="monday") == add(store, fields={"a": "1"}, wrapper="tuesday")
    assert rows_of(store, schema.wrappers) == 3


def test_a_wrapper_is_kept_and_decoded_once_and_goes_with_its_last_watch(store):
    added = store.watches.add([NewWatch(watch(f"{URL}/{n}", wrapper="shared " * 99)) for n in range(2)])
    one, two = store.watches.get_many(stored.id for stored, _ in added)
    assert one.options.wrapper is two.options.wrapper
    store.watches.remove([one.id])
    assert rows_of(store, schema.wrappers) == 1
    edit(store, two.id, options=WatchOptions())
    assert rows_of(store, schema.wrappers) == 0


def test_imported_history_becomes_versions_that_its_events_point_to(store):
    history = tuple(version(page(n), NOON + n * HOUR) for n in range(3))
    events = (event(0, old_version_id=0, new_version_id=1),)
    new = [NewWatch(watch(), history, True, events), NewWatch(watch(name="text only"), history)]
    (stored, _), (without_baseline, _) = store.watches.add(new)
    [happened] = store.events.search(watch_id=stored.id)
    wanted = (happened.old_version_id, happened.new_version_id, stored.page.version_id)
    assert [store.versions.read(version_id) for version_id in wanted] == [old.fetched for old in history]
    assert without_baseline.page.version_id is None


def test_watches_are_found_by_id_url_or_name(store):
    named = add(store, "https://me:secret@shop.example/a", name="Straße")
    titled = edit(store, add(store).id, title="Steel kettle")
    upper = add(store, URL.replace("kettle", "KETTLE"), name="2026")
    for reference, wanted in {
        f" {titled.id} ": [titled],
        "STRASSE": [named],
        "https://shop.example/a": [named],
        "steel KETTLE": [titled],
        "shop.example/kettle": [titled],
        "shop.example/Kettle": [titled, upper],
        "2026": [upper],
        "Steel": [],
        "": [],
        "9" * 19: [],
    }.items():
        assert store.watches.find(reference) == wanted, reference


def test_search_takes_any_letter_case_and_wildcards_as_text(store):
    sale = add(store, name="50% OFF [new]!")
    snake = add(store, "https://me:secret@shop.example/a_b")
    titled = edit(store, add(store, name="Other").id, title="ÉTÉ à Paris")
    for text, wanted in {
        "% off": [sale],
        "[new]!": [sale],
        "_": [snake],
        "été À": [titled],
        "SHOP.example": [sale, snake, titled],
        "secret": [],
        "\x00\ud800": [],
        "x" * 100_000: [],
    }.items():
        assert store.watches.search(text=text) == wanted, text
        assert store.watches.count(text=text) == len(wanted)


def test_search_filters_by_tag_and_state_and_comes_in_pages(store):
    active = add(store, tags=("home", "home", "Home"))
    broken = edit(store, add(store, name="b", tags=("home",)).id, state=WatchState(failures=3))
    paused = edit(store, add(store, name="p").id, paused=True, state=WatchState(failures=3))
    assert [store.watches.search(state=state) for state in ("active", "broken", "paused")] == [
        [active],
        [broken],
        [paused],
    ]
    assert store.watches.tags() == {"Home": 1, "home": 2}
    assert store.watches.search(tag="home") == [active, broken]
    assert store.watches.search(limit=1, offset=1) == [broken]
    assert store.watches.search(limit=10**30, offset=10**30) == []


def test_due_watches_come_most_overdue_first_and_never_a_paused_one(store):
    assert store.watches.next_due() is None
    late, later, coming, paused = (add(store, f"https://{name}.example/") for name in "abcd")
    edit(store, paused.id, paused=True, next_check_at=NOON - 9 * HOUR)
    store.watches.reschedule({later.id: NOON - HOUR, coming.id: NOON + HOUR})
    assert store.backlog.oldest(NOON) == [(later.id, "b.example"), (late.id, "a.example")]
    assert store.backlog.oldest(NOON, limit=1) == [(later.id, "b.example")]
    assert len(store.backlog.oldest(None)) == 3
    assert store.watches.next_due() == NOON - HOUR
    assert store.watches.get(later.id).revision == later.revision


def test_of_two_edits_to_one_revision_only_the_first_is_written(store):
    read = add(store, tags=("old",))
    assert store.watches.update(replace(read, options=WatchOptions(tags=("new",))))
    assert not store.watches.update(replace(read, paused=True))
    assert not store.watches.get(read.id).paused
    assert store.watches.tags() == {"new": 1}


def test_an_edit_may_not_make_a_watch_the_twin_of_another(store):
    first, second = add(store), add(store, every="2h")
    with pytest.raises(InputError, match=f"watch {first.id} has that URL"):
        edit(store, second.id, options=first.options)


def test_a_removed_watch_leaves_nothing_and_its_id_is_not_given_again(store):
    doomed = add(store, tags=("home",), wrapper="{}")
    change(store, doomed.id, page(1), screenshot=b"PNG")
    commit(store, doomed.id, messages=(message(doomed.id),))
    store.pages.put(doomed.id, URL, PageState())
    store.watches.remove([doomed.id, 999])
    assert {rows_of(store, table) for table in schema.metadata.sorted_tables} == {0}
    assert add(store).id > doomed.id


def test_more_watches_than_a_statement_has_parameters_are_handled_in_one_call(store):
    added = [stored for stored, _ in store.watches.add([NewWatch(watch(f"{URL}/{n}")) for n in range(2200)])]
    assert store.watches.get_many([0, *ids(added)[::-1]]) == added[::-1]
    store.watches.remove(ids(added))
    assert store.watches.count() == 0


def test_an_unknown_id_is_not_found_however_large(store):
    for read in (
        store.watches.get,
        store.versions.get,
        store.versions.read,
        store.versions.pin,
        store.events.get,
    ):
        for unknown in (1, -1, 10**30):
            with pytest.raises(NotFoundError):
                read(unknown)

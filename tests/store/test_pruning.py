import os
from dataclasses import replace

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from sitesift.errors import InputError
from sitesift.model.outcomes import PageUpdate
from sitesift.model.times import now
from sitesift.model.watches import PageState, WatchState
from sitesift.service import Maintenance, Retention
from sitesift.store import Store, chains
from sitesift.store.pruning import Pruned
from tests.store.samples import DAY, HOUR, URL, add, change, commit, damage, edit, everything, page, version


def daily_history(store, days, **options):
    """A watch whose last version is an hour old, and the ids of its versions, oldest first."""
    watch_id = add(store, **options).id
    return watch_id, [
        change(store, watch_id, page(age), now() - age * DAY - HOUR) for age in range(days)[::-1]
    ]


def kept(store, watch_id):
    return [one.id for one in reversed(store.versions.of_watch(watch_id, page_url=None))]


@pytest.mark.parametrize(
    ("retention", "count"),
    [
        ({"days": 2}, 2),
        ({"versions": 3}, 3),
        ({"days": 2, "versions": 3}, 3),
        ({"days": 4, "versions": 3}, 4),
    ],
)
def test_a_version_stays_if_its_age_or_its_place_keeps_it(store, retention, count):
    watch_id, ids = daily_history(store, 6)
    assert Maintenance(store, now).prune(Retention(**retention), dry_run=True) == Pruned(6 - count)
    assert kept(store, watch_id) == ids
    assert Maintenance(store, now).prune(Retention(**retention)) == Pruned(6 - count)
    assert kept(store, watch_id) == ids[-count:]


def test_what_is_pinned_alerted_or_a_baseline_always_stays(store):
    watch_id, ids = daily_history(store, 6)
    for number in range(3):
        commit(store, watch_id, pages=(PageUpdate(URL, PageState(), version(page(number))),))
    of_site = kept(store, watch_id)[6:]
    store.pages.put(watch_id, URL, PageState(version_id=of_site[0]))
    store.versions.pin(ids[1])
    own = PageState(version_id=ids[4], visual_version_id=ids[3])
    edit(store, watch_id, state=WatchState(alerted_version_id=ids[2]), page=own)
    Maintenance(store, now).prune(Retention())
    assert kept(store, watch_id) == [*ids[1:], of_site[0], of_site[2]]


def test_events_that_lose_a_version_keep_their_words(store):
    daily_history(store, 3)
    newest, *older = store.events.search()
    Maintenance(store, now).prune(Retention())
    bare = [replace(told, old_version_id=None, new_version_id=None) for told in older]
    assert store.events.search() == [replace(newest, old_version_id=None), *bare]


@settings(max_examples=10, suppress_health_check=list(HealthCheck))
@given(pins=st.sets(st.integers(0, 9)), newest=st.integers(1, 4))
def test_whatever_is_dropped_the_rest_reads_back_and_the_chain_goes_on(store, monkeypatch, pins, newest):
    monkeypatch.setattr(chains, "MAX_STEPS", 2)
    monkeypatch.setattr(chains, "MAX_STRIDES", 2)
    watch_id, ids = daily_history(store, 10)
    for position in pins:
        store.versions.pin(ids[position])
    Maintenance(store, now).prune(Retention(versions=newest))
    added = change(store, watch_id, page(99))
    assert kept(store, watch_id) == sorted({ids[position] for position in pins} | {*ids[-newest:], added})
    assert Maintenance(store, now).verify().problems == ()
    store.watches.remove([watch_id])


def test_a_watch_with_a_damaged_chain_is_left_alone_and_the_others_are_pruned(store):
    damaged, ids = daily_history(store, 3)
    daily_history(store, 3, name="sound")
    damage(store, ids[0])
    assert Maintenance(store, now).prune(Retention()) == Pruned(2, damaged_watches=(damaged,))
    assert kept(store, damaged) == ids


def test_the_saved_policy_is_applied_at_most_once_an_hour(store):
    watch_id, _ = daily_history(store, 4)
    assert Maintenance(store, now).apply_retention() == Pruned(0)
    Maintenance(store, now).set_retention(Retention(versions=2))
    assert Maintenance(store, now).apply_retention() == Pruned(2)
    change(store, watch_id, page(9))
    before = everything(store)
    assert (Maintenance(store, now).apply_retention(), everything(store)) == (Pruned(0), before)
    assert Maintenance(store, lambda: now() + HOUR).apply_retention() == Pruned(1)


def test_pruning_gives_the_space_back(tmp_path):
    path = tmp_path / "a.db"
    with Store(path, now) as store:
        watch_id = add(store).id
        for _ in range(5):
            change(store, watch_id, os.urandom(200_000), now() - DAY)
    assert path.stat().st_size > 1_000_000
    with Store(path, now) as store:
        Maintenance(store, now).prune(Retention())
    assert path.stat().st_size < 400_000


@pytest.mark.parametrize("numbers", [{"days": -1}, {"days": 10**9}, {"versions": 0}, {"versions": 10**30}])
def test_numbers_out_of_range_are_refused(numbers):
    with pytest.raises(InputError, match="cannot keep"):
        Retention(**numbers)

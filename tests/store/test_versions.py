import hashlib
import random

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from sqlalchemy import select

from sitesift.errors import StoreError
from sitesift.model.outcomes import NewVersion
from sitesift.model.pages import FetchResult, Page
from sitesift.model.times import now
from sitesift.store import Store, chains, deltas, schema
from tests.store.samples import NOON, URL, add, change, commit, damage, page, version

splices = st.tuples(st.integers(0, 4000), st.integers(0, 4000), st.binary(max_size=200))


def stored(store, column):
    with store.database.reading() as connection:
        return connection.scalars(select(column).order_by(schema.versions.c.id)).all()


@settings(max_examples=15, suppress_health_check=list(HealthCheck))
@given(edits=st.lists(splices, max_size=10))
def test_every_version_reads_back_byte_for_byte(store, database, monkeypatch, edits):
    monkeypatch.setattr(chains, "MAX_STEPS", 2)
    monkeypatch.setattr(chains, "MAX_STRIDES", 1)
    watch_id, body, bodies = add(store).id, page(0), {}
    for start, length, text in edits:
        body = body[:start] + text + body[start + length :]
        bodies[change(store, watch_id, body)] = body
    with Store(database, now) as uncached:
        assert {number: uncached.versions.read(number).page.body for number in bodies} == bodies


def test_a_reply_reads_back_whole_but_for_its_cookies_and_its_screenshot_only_if_asked(store):
    fetched = Page(b"\ncaf\xe9\n", URL, "text/html; charset=latin-1", "cp1252")
    plain = (fetched, NOON, 203, {"date": "Mon", "x-odd": "a\nb"}, "https://moved.example/")
    new = NewVersion(FetchResult(*plain, cookies="session", screenshot=b"PNG"), {})
    version_id = commit(store, add(store).id, version=new).page.version_id
    assert store.versions.read(version_id) == FetchResult(*plain)
    assert store.versions.read(version_id, screenshot=True) == FetchResult(*plain, screenshot=b"PNG")
    assert store.versions.get(version_id).has_screenshot


@pytest.mark.parametrize("hashes", [version(b"").hashes, {}, {"content": "short", "bytes": "wrong"}])
def test_a_version_lists_its_hashes_and_that_of_its_bytes(store, hashes):
    new = NewVersion(version(page(1)).fetched, hashes)
    listed = store.versions.get(commit(store, add(store).id, version=new).page.version_id)
    assert listed.hashes == hashes | {"bytes": hashlib.sha256(page(1)).hexdigest()}
    assert (listed.size, listed.final_url, listed.fetched_at) == (len(page(1)), URL, NOON)


def test_versions_are_small_deltas_in_short_chains_with_a_full_copy_now_and_then(store):
    watch_id = add(store).id
    for number in range(66):
        change(store, watch_id, page(number), headers={"content-security-policy": page(0).hex()})
    is_full = [len(packed) > 100 for packed in stored(store, schema.versions.c.packed)]
    assert is_full == [True, *[False] * 63, True, False]
    depths = {None: -1}
    for version_id, base_id in enumerate(stored(store, schema.versions.c.base_id), 1):
        depths[version_id] = depths[base_id] + 1
    assert max(depths.values()) == 14


@pytest.mark.parametrize("size", [400_000, 5_000_000])
def test_a_small_edit_to_a_large_page_is_a_small_delta(size):
    old = random.Random(1).randbytes(size // 2).hex().encode()
    new = old[: size // 2] + b"edit" + old[size // 2 :]
    packed = deltas.pack(new, old)
    assert len(packed) < size / 1000
    assert deltas.unpack(packed, old) == new


@pytest.mark.parametrize("packed", [b"", b"garbage", deltas.pack(b"[]\nanother page")])
def test_a_damaged_version_is_refused_and_the_next_one_is_still_stored(store, database, packed):
    watch_id = add(store).id
    damaged = change(store, watch_id, page(1))
    damage(store, damaged, packed)
    with Store(database, now) as uncached:
        with pytest.raises(StoreError, match=f"version {damaged} is damaged"):
            uncached.versions.read(damaged)
        newer = change(uncached, watch_id, page(2))
    assert store.versions.read(newer).page.body == page(2)


def test_versions_are_listed_newest_first_and_the_newest_pinned_is_known(store):
    watch_id = add(store).id
    first, second, third = (change(store, watch_id, page(number)) for number in range(3))
    assert [kept.id for kept in store.versions.of_watch(watch_id)] == [third, second, first]
    assert [kept.id for kept in store.versions.of_watch(watch_id, limit=1, offset=1)] == [second]
    assert store.versions.pinned(watch_id) is None
    store.versions.pin(second)
    store.versions.pin(first)
    assert store.versions.pinned(watch_id).id == second
    store.versions.pin(second, False)
    assert store.versions.pinned(watch_id).id == first


def test_hashes_that_are_noted_later_are_kept(store):
    version_id = change(store, add(store).id, page(1))
    hashes = version(page(2)).hashes
    store.versions.note_hashes(version_id, hashes)
    assert store.versions.get(version_id).hashes == hashes | {"bytes": hashlib.sha256(page(1)).hexdigest()}

import os
from datetime import timedelta
from itertools import count

import pytest

from sitesift.errors import InputError, StoreError
from sitesift.store import Store, blobs, schema
from sitesift.store.blobs import BlobStore
from tests.store.samples import NOON


@pytest.fixture
def store(database):
    seconds = count()
    with Store(database, lambda: NOON + timedelta(seconds=next(seconds))) as store:
        yield store


def names(kept):
    return [entry.name for entry in kept.entries()]


def test_a_blob_is_replaced_and_removed_within_its_kind(store):
    drafts, tables = BlobStore(store.database, "draft", 3), BlobStore(store.database, "table", 3)
    drafts.put("a", b"first")
    tables.put("a", b"other")
    drafts.put("a", b"\0second", {"title": "Чайник"})
    assert (drafts.get("a"), drafts.entries()[0].about) == (b"\0second", {"title": "Чайник"})
    drafts.remove("a")
    assert (drafts.get("a"), tables.get("a")) == (None, b"other")


def test_the_blob_that_was_saved_longest_ago_makes_room(store):
    drafts = BlobStore(store.database, "draft", 2)
    for name in "abac":
        drafts.put(name, b"text")
    assert names(drafts) == ["c", "a"]


def test_the_bytes_of_a_kind_are_bounded(store, monkeypatch):
    monkeypatch.setattr(blobs, "MAX_BYTES", 2500)
    drafts = BlobStore(store.database, "draft", 10)
    for name in "abc":
        drafts.put(name, os.urandom(1000))
    with pytest.raises(InputError, match="too large"):
        drafts.put("c", os.urandom(3000))
    assert names(drafts) == ["c", "b"]


def test_a_damaged_blob_is_reported(store):
    drafts = BlobStore(store.database, "draft", 2)
    drafts.put("a", b"text")
    with store.database.writing() as connection:
        connection.execute(schema.blobs.update().values(packed=b"garbage"))
    with pytest.raises(StoreError, match="this draft is damaged"):
        drafts.get("a")

from contextlib import closing

import pytest

from sitesift.model.items import ItemChanges
from sitesift.model.times import now
from sitesift.store import Store, schema
from sitesift.store.database import Database
from tests.store.samples import DAY, NOON, add, event

NEW_ITEMS = ItemChanges(added=({"title": "Медный ЧАЙНИК", "sizes": ["1 l", "2 l"], "stock": None},))


@pytest.mark.parametrize(
    ("text", "summary"),
    [
        ("été SHOP", "ÉTÉ sale"),
        ("straße kettles", "ÉTÉ sale"),
        ("чайник медный", "1 new item"),
        ("été чайник", None),  # They are in two alerts.
        ("quiet", None),  # That was no alert.
        ("title", None),
        ("%", None),
    ],
)
def test_a_watch_is_found_by_the_words_of_one_alert_and_its_own(store, text, summary):
    watch, _ = add(store, name="Kettles"), add(store, name="Lamps")
    store.events.add(
        [
            event(watch.id, "ÉTÉ sale", alert=True, texts=("Now in the STRASSE",)),
            event(watch.id, "1 new item", NOON + DAY, alert=True, items=NEW_ITEMS),
            event(watch.id, "a quiet change"),
        ]
    )
    assert store.watches.search(text=text, in_alerts=True) == ([watch] if summary else [])
    assert store.watches.search(text=text) == []
    assert [each.summary for each in store.events.latest([1, 2], text).values()] == [summary] * bool(summary)


def test_words_match_in_any_order_across_the_name_and_the_address(store):
    watch, _ = add(store, name="Steel kettle"), add(store, "https://other.example/", name="Steel kettle")
    assert store.watches.search(text=" shop.example  KETTLE steel") == [watch]


def test_alerts_from_before_the_upgrade_are_found(database):
    with Store(database, now) as store:
        watch = add(store)
        store.events.add([event(watch.id, "ÉTÉ", alert=True, items=NEW_ITEMS), event(watch.id, "quiet")])
    with closing(Database(database, now)) as old, old.altering() as connection:
        schema.blobs.drop(connection)
        connection.exec_driver_sql("ALTER TABLE events DROP COLUMN folded_text")
        connection.execute(schema.stamp.update().values(version_num="0003"))
    with Store(database, now) as store:
        assert [store.watches.count(text=text, in_alerts=True) for text in ("чайник été", "quiet")] == [1, 0]

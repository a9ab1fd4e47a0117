"""A database, or a backup, of each released format opens whole. Never make a fixture again: add one."""

import asyncio
import json
import shutil
from contextlib import closing
from dataclasses import replace
from itertools import count
from pathlib import Path

import pytest
from sqlalchemy import MetaData

from sitesift.model.items import RowUpdate
from sitesift.model.times import now
from sitesift.service import Service, restore
from sitesift.service.internal import store_of
from sitesift.store import revisions, schema
from sitesift.store.backups import copy_rows
from sitesift.store.columns import key_of
from sitesift.store.database import Database
from tests.shop import teapot
from tests.store.samples import commit, row

FIXTURES = sorted((Path(__file__).parent / "fixtures").glob("database-*.db"))
RELEASED_REVISIONS = ("0001", "0002", "0003")


@pytest.fixture(params=FIXTURES, ids=lambda path: path.stem)
def released(request, tmp_path):
    return Path(shutil.copy(request.param, tmp_path / "released.db"))


def assert_whole(service):
    by_field, whole_page, site = service.watches.search()
    newest, oldest = service.history.versions(whole_page)
    [message] = store_of(service).outbox.pending()

    assert service.maintenance.verify().problems == ()
    assert (by_field.fields, by_field.options.when) == ({"price": "21.00"}, "price drops 5%")
    assert (newest.pinned, b"24.50" in service.history.read(oldest).page.body) == (True, True)
    assert (site.paused, len(service.history.versions(site))) == (True, 2)
    assert (
        service.events.search(watch_id=by_field.id)[0].summary
        == message.notice.summary
        == "price 24.50 → 21.00"
    )
    assert service.defaults.get("pots").ignore_text == ("postage",)
    assert service.maintenance.retention().days == 36_500


def test_it_opens(released):
    with Service.open(released) as service:
        assert_whole(service)


def test_it_restores(released, database):
    restore(released, database)
    with Service.open(database) as service:
        assert_whole(service)


@pytest.mark.parametrize("revision", RELEASED_REVISIONS)
def test_it_is_upgraded_in_place_and_its_queued_message_reaches_each_recipient_once(
    released, revision, database, site
):
    site["/"], target = "{}", f"ntfy://127.0.0.1:{site.port}/one/two"
    with (
        closing(Database(released, now)) as file,
        closing(Database(database, now)) as old,
        file.reading() as source,
        old.altering() as connection,
    ):
        revisions.migrate(connection, revisions.revision_of(source, ""))
        tables = MetaData()
        tables.reflect(connection, only=lambda name, _: name != schema.stamp.name)
        copy_rows(source, connection, tables.sorted_tables)
        connection.execute(tables.tables["outbox"].update().values(target=target, target_key=key_of(target)))
        revisions.migrate(connection, revision)
    with Service.open(database) as service:
        assert_whole(service)
        assert [asyncio.run(service.notifications.deliver(waiting_too=True)) for _ in range(2)] == [2, 0]
        commit(store_of(service), 1, rows=(RowUpdate(row("lid", price="4")),))
        assert store_of(service).rows.history(1) == [row("lid", price="4")]
    assert [json.loads(request.body)["topic"] for request in site.requests] == ["one", "two"]


def test_its_watches_carry_on_with_their_wrappers_and_masks(released, site):
    price, views, url = "21.00", count(500), site.url("/teapot")
    site["/teapot"] = lambda _: teapot(price, below=f"<p>Visitor number {next(views)}</p>")
    with Service.open(released) as service:
        store_of(service).outbox.discard(message.id for message in store_of(service).outbox.pending())
        for watch_id in (1, 2):  # Off the ports that they were made with.
            service.watches.edit(watch_id, None, {"notify": None})
            store_of(service).watches.update(replace(service.watches.get(watch_id), url=url, trusted=(url,)))

        def alerts():
            return sorted(
                result.summary for result in service.check(service.to_check([1, 2])) if result.alert
            )

        assert alerts() == []
        price = "19.00"
        assert alerts() == ["Now 21.00 → 19.00 EUR", "price 21.00 → 19.00"]

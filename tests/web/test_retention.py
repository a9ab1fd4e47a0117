from datetime import timedelta

import pytest

from sitesift.model.times import now
from sitesift.service import Retention
from sitesift.store import Store
from tests.store.samples import add, change, page
from tests.web.helpers import submit, text_of, tree_of

API = "/api/v1/retention"


@pytest.fixture
def history(service):
    """Versions of 30, 20, 10 and 0 days ago. Yields a function that counts those left after pruning."""
    with Store(service.settings.db, now) as store:
        watch_id = add(store).id
        for age in (30, 20, 10, 0):
            change(store, watch_id, page(age), now() - timedelta(days=age))

        def left():
            service.maintenance.apply_retention()
            return len(store.versions.of_watch(watch_id, page_url=None))

        yield left


def save(client, **typed):
    return submit(client, client.get("/settings"), "#retention", **typed)


def shown(client):
    form = tree_of(client.get("/settings")).select_one("#retention")
    return {name: value for name, value in form.form_data() if name != "opened"}


def test_setting_the_days_and_clearing_them_again_keeps_every_version(client, service, history):
    assert "It deletes no version yet." in save(client, days=" 90 ").text
    assert shown(client) == {"days": "90", "versions": ""}
    save(client, days="")
    assert (service.maintenance.retention(), history()) == (None, 4)


@pytest.mark.parametrize("typed", [{"days": "", "versions": "1"}, {"days": "7", "versions": "2"}])
def test_a_number_of_versions_that_matters_is_shown_again(client, typed):
    save(client, **typed)
    assert shown(client) == typed


@pytest.mark.parametrize(
    ("typed", "count"), [({"days": "15"}, 2), ({"versions": "1"}, 3), ({"days": "0"}, 3)]
)
def test_the_screen_says_how_many_versions_will_go_and_waits_for_a_yes(
    client, service, history, typed, count
):
    asked = save(client, **typed)
    assert f"This will delete {count} versions for good" in text_of(asked, ".notice")
    assert (service.maintenance.retention(), history()) == (None, 4)
    assert f"Saved. {count} versions will be deleted." in submit(client, asked, "#retention").text
    assert history() == 4 - count


def test_the_api_says_how_many_versions_will_go_and_a_dry_run_saves_nothing(client, service, history):
    tried = client.put(API, params={"dry_run": True}, json={"days": 15}).json()
    assert tried == {"days": 15, "versions": 1, "versions_to_drop": 2}
    assert (service.maintenance.retention(), history()) == (None, 4)
    assert client.put(API, json=tried).json() == tried
    assert (service.maintenance.retention(), history()) == (Retention(days=15), 2)

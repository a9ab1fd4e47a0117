import os
from datetime import timedelta

from sitesift.demo.history import seed
from sitesift.demo.shop import open_shop
from sitesift.model.times import now
from sitesift.service import Service


def test_the_tour_shows_an_alert_and_a_table_and_leaves_nothing(cli, tmp_path):
    environment = dict(os.environ)
    ran = cli("demo")

    assert ran.status == 0
    assert ran.out.count("unchanged") == 3
    assert "Steel kettle (127.0.0.1): price 19.99 → 17.49" in ran.out
    assert "Copper pots are back from the tinner" in ran.out
    assert "Iron tetsubin" in ran.out
    assert not (tmp_path / "sitesift.db").exists()
    assert dict(os.environ) == environment


def test_the_app_starts_with_a_week_of_history_and_no_false_alert():
    with open_shop() as shop, Service.open() as service:
        seed(service, shop)
        alerts = service.events.search(alerts_only=True)

        assert now() - alerts[-1].at > timedelta(days=4)
        assert "price 19.99 → 17.49" in [event.summary for event in alerts]
        assert service.watches.get("Outlet").broken
        assert service.watches.get("Milk jug").changed_at is None
        assert not any(result.alert for result in service.check(service.to_check(everything=True)))

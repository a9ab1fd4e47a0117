"""Queued messages follow the options of their watch, its tags and all watches."""

import asyncio
from datetime import timedelta

import pytest

from sitesift.model.times import now
from tests.shop import teapot


def quiet_hours(start, end):
    """From and until so many hours from now."""
    return "-".join(f"{now() + timedelta(hours=hours):%H:%M}" for hours in (start, end))


def far_digest():
    return f"{now() + timedelta(hours=12):%H:%M}"


@pytest.fixture
def service(monitor):
    return monitor._service


def deliver(service, **which):
    return asyncio.run(service.notifications.deliver(**which))


def change_twice(watched):
    assert [watched.check(teapot(price)).alert for price in ("21.00", "19.00")] == [True, True]
    assert not watched.hook.messages


@pytest.mark.parametrize("option", ["quiet_hours", "digest"])
@pytest.mark.parametrize("tag", [None, "tea", ""])
def test_held_messages_go_in_order_once_what_held_them_is_turned_off(watched, service, option, tag):
    holding = {option: quiet_hours(-1, 3) if option == "quiet_hours" else far_digest()}
    edit = watched.edit if tag is None else lambda **changes: service.defaults.edit(tag, **changes)
    watched.start(tags="tea")
    edit(**holding)
    change_twice(watched)
    edit(**{option: None})
    assert deliver(service) == 2
    assert [title[-9:] for title in watched.hook.titles()] == ["21.00 EUR", "19.00 EUR"]


def test_held_messages_follow_new_quiet_hours_and_a_new_digest(watched, service, clock):
    watched.start(quiet_hours=quiet_hours(-1, 1))
    change_twice(watched)
    watched.edit(quiet_hours=quiet_hours(-1, 5))
    clock.offset = timedelta(hours=2)
    assert deliver(service) == 0
    watched.edit(quiet_hours=None, digest=far_digest())
    clock.offset = timedelta(hours=6)
    assert deliver(service) == 0
    clock.offset = timedelta(hours=13)
    watched.edit(tags="tea")  # An edit does not put off a digest that is due.
    assert (deliver(service), watched.hook.titles()) == (2, ["2 updates on 1 watch: Clay teapot"])


def test_held_messages_are_sent_when_they_are_asked_for(watched, service):
    watched.start(quiet_hours=quiet_hours(-1, 3), digest=far_digest())
    change_twice(watched)
    assert (deliver(service, waiting_too=True), deliver(service, held_too=True)) == (0, 2)
    assert watched.hook.titles() == ["2 updates on 1 watch: Clay teapot"]


def test_removing_a_target_drops_only_its_messages_and_the_history_says_so(watched, service):
    other = watched.hook.url + "/other"
    watched.start(notify=[watched.hook.url, other], digest=far_digest())
    change_twice(watched)
    service.defaults.edit(notify=other)
    watched.edit(notify=watched.hook.url)  # It still inherits the other.
    assert service.notifications.count() == 4
    service.defaults.edit(notify=None)
    note = service.events.search(watch_id=watched.id)[0]
    assert note.summary == (
        f"dropped 2 undelivered notifications for a removed target (json://127.0.0.1:{watched.site.port}/…)"
    )
    assert (note.alert, deliver(service, held_too=True), service.notifications.count()) == (False, 2, 0)


def test_a_target_that_is_removed_during_a_check_gets_nothing_from_it(watched, service):
    def change_and_remove_the_target(request):
        service.defaults.edit(notify=None)
        return teapot("19.00")

    service.defaults.edit(notify=watched.hook.url)
    watched.start(notify=None)
    assert watched.check(change_and_remove_the_target).alert
    assert (watched.hook.messages, service.notifications.count()) == ([], 0)

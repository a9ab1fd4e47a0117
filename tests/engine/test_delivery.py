import asyncio
import json
import threading
import time
from datetime import timedelta

import pytest

from sitesift.engine import delivery
from sitesift.engine.delivery import deliver, retry_delay, send_test
from sitesift.errors import DeliveryError
from sitesift.model import times
from sitesift.model.times import now
from sitesift.notify import targets, webhook
from sitesift.settings import Settings
from sitesift.store import Store
from tests.mail import mailbox  # noqa: F401
from tests.sites import Response
from tests.store import samples


@pytest.fixture
def store(tmp_path):
    with Store(tmp_path / "outbox.db", now) as store:
        yield store


@pytest.fixture
def hook(site):
    site["/hook"] = "ok"
    return site.url("/hook")


def queue(store, target, *summaries, watch=0, trusted=True, **details):
    watch_id = samples.add(store, f"{samples.URL}/{watch}").id
    messages = (
        samples.message(watch_id, summary, target, trusted=trusted, **details) for summary in summaries
    )
    samples.commit(store, watch_id, messages=tuple(messages))


def run(store, clock=times.now, waiting_too=False, **settings):
    return asyncio.run(deliver(store, Settings(**settings), clock, waiting_too=waiting_too))


def heard(site, path="/hook"):
    return [event["summary"] for request in site.hits(path) for event in json.loads(request.body)["events"]]


async def until(condition):
    async with asyncio.timeout(10):
        while not condition():  # noqa: ASYNC110
            await asyncio.sleep(0.01)


def test_messages_arrive_once_and_in_order(store, site, hook, mailbox):  # noqa: F811
    summaries = [str(n) for n in range(45)]
    queue(store, hook, *summaries)
    queue(store, mailbox.url, "cheaper")
    assert (run(store), run(store, waiting_too=True)) == (46, 0)
    assert heard(site) == summaries
    assert [mail["Subject"] for mail in mailbox.messages] == ["Kettle: cheaper"]


def test_a_failed_target_is_retried_on_its_own(store, site, hook, mailbox):  # noqa: F811
    mailbox.answer = "451 Try later"
    queue(store, hook, "a")
    queue(store, mailbox.url, "a")
    assert run(store) == 1
    (message,) = store.outbox.pending()
    assert (message.attempts, message.retry_at > times.now()) == (1, True)
    assert "Try later" in message.error
    mailbox.answer = "250 OK"
    assert (run(store), run(store, waiting_too=True)) == (0, 1)
    assert (heard(site), len(mailbox.messages)) == (["a"], 1)


def test_retries_back_off_and_never_end():
    assert [retry_delay(n).total_seconds() for n in (0, 1, 2, 7, 10**6)] == [30, 60, 120, 3600, 3600]


def test_a_refused_message_holds_back_only_its_own_watch(store, site, hook):
    site["/hook"] = lambda request: Response(status=400 if b"poison" in request.body else 200)
    queue(store, hook, "poison", "behind it")
    queue(store, hook, "other", watch=1)
    assert run(store, waiting_too=True) == 1
    assert heard(site) == ["poison", "other"]
    assert store.outbox.count() == 2


def test_a_target_that_refuses_everything_is_not_hammered(store, site, hook):
    site["/hook"] = Response(status=429)
    for watch in range(30):
        queue(store, hook, "a", watch=watch)
    run(store, waiting_too=True)
    assert len(site.requests) == delivery.MAX_FAILURES_IN_A_ROW
    assert {(message.attempts, "429" in message.error) for message in store.outbox.pending()} == {(1, True)}


def test_after_one_time_out_a_targets_other_messages_wait(store, site, hook, monkeypatch):
    monkeypatch.setattr(webhook, "READ_SECONDS", 0.3)
    monkeypatch.setattr(delivery, "SLOW_FAILURE_SECONDS", 0.2)
    site["/hook"] = lambda request: time.sleep(2) or "late"
    for watch in range(3):
        queue(store, hook, "a", watch=watch)
    assert run(store) == 0
    assert len(site.requests) == 1
    assert [message.error for message in store.outbox.pending()] == ["timed out"] * 3


def test_a_slow_target_holds_up_no_other_not_even_later_messages(store, site, hook):
    release = threading.Event()
    site["/slow"] = lambda request: release.wait(10) and "ok"
    queue(store, site.url("/slow"), "slow")
    queue(store, hook, "first")

    async def scenario():
        delivering = asyncio.create_task(deliver(store, Settings(), times.now, waiting_too=False))
        await until(lambda: store.outbox.count() == 1)
        queue(store, hook, "later")
        await until(lambda: heard(site) == ["first", "later"])
        release.set()
        return await delivering

    assert asyncio.run(scenario()) == 3


def test_two_at_once_repeat_nothing_though_the_round_outlasts_a_lease(
    store, site, hook, tmp_path, monkeypatch
):
    monkeypatch.setattr(delivery, "LEASE", timedelta(seconds=1.5))
    monkeypatch.setattr(delivery, "RENEWAL_SECONDS", 0.05)
    site["/hook"] = lambda request: time.sleep(0.1) or "ok"
    for watch in range(20):
        queue(store, hook, f"{watch:02}", watch=watch)
    rival = threading.Thread(target=run, args=(store,))
    rival.start()
    with Store(tmp_path / "outbox.db", now) as other:
        while other.outbox.count():
            run(other, waiting_too=True)
            time.sleep(0.05)
    rival.join()
    assert sorted(heard(site)) == [f"{watch:02}" for watch in range(20)]


def test_a_killed_processs_claims_run_out_within_a_minute(store, hook):
    queue(store, hook, "a")
    store.outbox.claim(times.now(), delivery.LEASE)
    assert run(store, waiting_too=True) == 0
    assert run(store, clock=lambda: times.now() + timedelta(seconds=60)) == 1
    assert delivery.LEASE.total_seconds() > targets.SEND_SECONDS + delivery.RENEWAL_SECONDS


def test_stopping_finishes_the_message_in_hand_and_frees_the_rest(store, site, hook):
    release = threading.Event()
    site["/hook"] = lambda request: release.wait(10) and "ok"
    queue(store, hook, "a", "b")

    async def scenario():
        delivering = asyncio.create_task(deliver(store, Settings(), times.now, waiting_too=False))
        await until(lambda: site.requests)
        delivering.cancel()
        await asyncio.wait([delivering])
        release.set()
        await until(lambda: store.outbox.targets(times.now()))

    asyncio.run(scenario())
    assert run(store) == 1
    assert heard(site) == ["a", "b"]


def test_a_digest_is_one_message_and_held_messages_wait(store, site, hook):
    queue(store, hook, *map(str, range(25)), digest=True)
    queue(store, hook, "other", watch=1, digest=True)
    queue(store, hook, "tomorrow", watch=2, held_until=times.now() + timedelta(days=1))
    assert run(store, waiting_too=True) == 26
    assert [json.loads(request.body)["title"] for request in site.requests] == ["26 updates on 2 watches"]


def test_a_target_that_the_owner_did_not_name_is_held_to_the_policy(store, site, hook):
    queue(store, hook, "a", trusted=False)
    assert (run(store), site.requests) == (0, [])
    assert "private address" in store.outbox.pending()[0].error
    assert run(store, waiting_too=True, allow_private="127.0.0.1") == 1


def test_a_fault_in_sending_loses_no_message_and_shows_no_secret(store, hook, monkeypatch):
    monkeypatch.setattr(targets, "send", lambda target, *_: {}[target])
    queue(store, hook, "a")
    assert run(store) == 0
    assert store.outbox.pending()[0].error == "unexpected KeyError"


def test_a_test_message_arrives_or_says_why_not(site, hook):
    send_test(hook, None, now)
    assert "this is a test" in heard(site)[0]
    with pytest.raises(DeliveryError, match=r"could not notify http://127.0.0.1:\d+/…: HTTP 404"):
        send_test(site.url("/SECRET"), None, now)

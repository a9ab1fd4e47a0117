import asyncio
import json
import threading
import time
from datetime import timedelta
from unittest.mock import Mock

import pytest

from sitesift.engine import target_delivery
from sitesift.engine.delivery import deliver, send_test
from sitesift.engine.target_delivery import LEASE, MAX_REFUSALS, retry_delay
from sitesift.model import times
from sitesift.model.notices import MessageFilter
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
    return asyncio.run(deliver(store, Settings(**settings), clock, MessageFilter(waiting_too=waiting_too)))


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
    assert [mail["Subject"] for mail in mailbox.messages] == ["Kettle (shop.example): cheaper"]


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


def test_a_message_that_is_refused_again_and_again_is_set_aside_and_its_queue_goes_on(store, site, hook):
    site["/hook"] = lambda request: Response(status=413 if b"poison" in request.body else 200)
    queue(store, hook, "poison", *map(str, range(25)))
    assert [run(store, waiting_too=True) for _ in range(MAX_REFUSALS + 1)] == [0, 0, 25, 0]
    assert heard(site) == ["poison"] * MAX_REFUSALS + list(map(str, range(25)))
    [message] = store.outbox.pending()
    assert (message.set_aside, message.retry_at, "413" in message.error) == (True, None, True)


@pytest.mark.parametrize("status", [401, 404, 408, 429, 500, 503])
def test_an_outage_sets_nothing_aside_and_counts_for_no_refusal(store, site, hook, status):
    queue(store, hook, "a")
    for answer in [status] * (MAX_REFUSALS + 1) + [400]:
        site["/hook"] = Response(status=answer)
        run(store, waiting_too=True)
    site["/hook"] = "ok"
    assert run(store, waiting_too=True) == 1


def test_many_refused_messages_do_not_pass_for_an_outage(store, site, hook):
    site["/hook"] = lambda request: Response(status=400 if b"poison" in request.body else 200)
    for watch in range(8):
        queue(store, hook, "poison" if watch < 7 else "fine", watch=watch)
    assert run(store) == 1


def test_a_refused_digest_is_sent_in_parts_and_only_its_bad_message_is_set_aside(store, site, hook):
    def answer(request):
        summaries = [event["summary"] for event in json.loads(request.body)["events"]]
        if "poison" in summaries or len(summaries) > 3:
            return Response(status=413)
        taken.extend(summaries)
        return "ok"

    taken, site["/hook"] = [], answer
    queue(store, hook, *"abcde", "poison", *"fghij", digest=True)
    for _ in range(MAX_REFUSALS):
        run(store, waiting_too=True)
    assert "".join(taken) == "abcdefghij"
    assert [(one.notice.summary, one.set_aside) for one in store.outbox.pending()] == [("poison", True)]


@pytest.mark.parametrize("fields", ["to={bad},{good}", "to={good}&cc={bad}", "to={bad}&bcc={good}"])
@pytest.mark.parametrize("digest", [False, True])
def test_a_bad_address_costs_the_others_nothing_and_catches_up_in_order(store, mailbox, fields, digest):  # noqa: F811
    bad, good = "bad@example.com", "good@example.com"
    target = mailbox.url.replace("to=reader@example.com", fields.format(bad=bad, good=good))
    mailbox.unknown.add(bad)
    subjects = [f"Kettle (shop.example): {number}" for number in range(3)]
    for number in range(3):
        queue(store, target, str(number), digest=digest)
        assert run(store, waiting_too=True) == 1
    assert mailbox.subjects == {good: subjects}
    mailbox.unknown.clear()
    assert run(store, waiting_too=True) == 3
    as_one = ["3 updates on 1 watch: Kettle (shop.example)"]
    assert mailbox.subjects == {good: subjects, bad: as_one if digest else subjects}


def test_a_bad_topic_that_fails_for_many_watches_is_no_outage_of_the_others(store, site):
    site["/"] = lambda request: Response("{}", 403 if json.loads(request.body)["topic"] == "closed" else 200)
    for watch in range(12):
        queue(store, f"ntfy://127.0.0.1:{site.port}/closed/open", "a", watch=watch)
    assert (run(store), run(store, waiting_too=True)) == (12, 0)
    assert {message.recipient for message in store.outbox.pending()} == {"closed"}


def test_a_message_that_is_discarded_during_a_pass_is_not_sent_and_the_rest_are(
    store, site, hook, monkeypatch
):
    monkeypatch.setattr(target_delivery, "RENEWAL_INTERVAL", timedelta())
    queue(store, hook, *"abc")
    second = store.outbox.pending()[1].id
    site["/hook"] = lambda request: store.outbox.discard([second]) or "ok"
    assert (run(store), heard(site)) == (2, ["a", "c"])


def test_a_lease_that_runs_out_while_a_message_is_written_stops_its_send(
    store, site, hook, clock, monkeypatch
):
    def write_slowly(*what, write=targets.messages_for):
        clock.offset = LEASE
        return write(*what)

    monkeypatch.setattr(targets, "messages_for", write_slowly)
    queue(store, hook, "a")
    assert (run(store, clock), site.requests) == (0, [])
    assert run(store, clock, waiting_too=True) == 1


def test_a_target_that_fails_everything_is_not_hammered(store, site, hook):
    site["/hook"] = Response(status=429)
    for watch in range(30):
        queue(store, hook, "a", watch=watch)
    run(store, waiting_too=True)
    assert len(site.requests) == target_delivery.MAX_FAILURES_IN_A_ROW
    assert {(message.attempts, "429" in message.error) for message in store.outbox.pending()} == {(1, True)}


def test_after_one_time_out_a_targets_other_messages_wait(store, site, hook, monkeypatch):
    monkeypatch.setattr(webhook, "READ_SECONDS", 0.3)
    monkeypatch.setattr(target_delivery, "SLOW_FAILURE_SECONDS", 0.2)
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
        delivering = asyncio.create_task(deliver(store, Settings(), times.now, MessageFilter()))
        await until(lambda: store.outbox.count() == 1)
        queue(store, hook, "later")
        await until(lambda: heard(site) == ["first", "later"])
        release.set()
        return await delivering

    assert asyncio.run(scenario()) == 3


def test_two_at_once_repeat_nothing_though_the_round_outlasts_a_lease(
    store, site, hook, tmp_path, monkeypatch
):
    monkeypatch.setattr(target_delivery, "LEASE", timedelta(seconds=1.5))
    monkeypatch.setattr(target_delivery, "RENEWAL_INTERVAL", timedelta(seconds=0.05))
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
    store.outbox.lease(hook).claim(now(), now() + LEASE, MessageFilter())
    assert run(store, waiting_too=True) == 0
    assert run(store, clock=lambda: times.now() + timedelta(seconds=60)) == 1
    assert LEASE.total_seconds() > targets.SEND_SECONDS + target_delivery.RENEWAL_INTERVAL.total_seconds()


def test_stopping_finishes_the_message_in_hand_and_frees_the_rest(store, site, hook):
    release = threading.Event()
    site["/hook"] = lambda request: release.wait(10) and "ok"
    queue(store, hook, "a", "b")

    async def scenario():
        delivering = asyncio.create_task(deliver(store, Settings(), times.now, MessageFilter()))
        await until(lambda: site.requests)
        delivering.cancel()
        await asyncio.wait([delivering])
        release.set()
        await until(lambda: store.outbox.targets(times.now(), MessageFilter()))

    asyncio.run(scenario())
    assert run(store) == 1
    assert heard(site) == ["a", "b"]


def test_a_digest_is_one_message_and_held_messages_wait(store, site, hook):
    queue(store, hook, *map(str, range(25)), digest=True)
    queue(store, hook, "other", watch=1, digest=True)
    queue(store, hook, "tomorrow", watch=2, held_until=times.now() + timedelta(days=1))
    assert run(store, waiting_too=True) == 26
    (request,) = site.requests
    assert json.loads(request.body)["title"] == "26 updates on 2 watches: Kettle (shop.example)"


def test_a_digest_that_is_too_long_to_write_in_time_goes_as_several_in_order(store, site, hook, monkeypatch):
    monkeypatch.setattr("sitesift.engine.target_delivery.MAX_MESSAGES_PER_DIGEST", 3)
    queue(store, hook, *"abcdefgh", digest=True)
    assert run(store, waiting_too=True) == 8
    digests = (json.loads(request.body)["events"] for request in site.requests)
    assert ["".join(event["summary"] for event in events) for events in digests] == ["abc", "def", "gh"]


def test_a_target_that_the_owner_did_not_name_is_held_to_the_policy(store, site, hook):
    queue(store, hook, "a", trusted=False)
    assert (run(store), site.requests) == (0, [])
    assert "private address" in store.outbox.pending()[0].error
    assert run(store, waiting_too=True, allow_private="127.0.0.1") == 1


def test_a_fault_in_sending_loses_no_message_and_shows_no_secret(store, hook, monkeypatch):
    monkeypatch.setattr(targets, "send", lambda target, *_, **__: {}[target])
    queue(store, hook, "a")
    assert run(store) == 0
    assert store.outbox.pending()[0].error == "unexpected KeyError"


@pytest.mark.parametrize("fault", [OSError, MemoryError, ImportError, RuntimeError])
def test_trouble_with_this_machine_sets_nothing_aside(store, hook, monkeypatch, fault):
    monkeypatch.setattr(targets, "send", Mock(side_effect=fault))
    queue(store, hook, "a")
    for _ in range(MAX_REFUSALS):
        run(store, waiting_too=True)
    assert store.outbox.count(set_aside=False) == 1


def test_a_test_message_arrives_or_says_why_not(site, hook):
    assert send_test(hook, None, now) is None
    assert "this is a test" in heard(site)[0]
    assert str(send_test(site.url("/SECRET"), None, now)) == "HTTP 404 Not Found"

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

from sitesift.model.notices import MessageFilter
from sitesift.model.times import now
from sitesift.store import Store
from tests.store.samples import DAY, HOUR, NOON, add, commit, message

TARGET = "json://hooks.example"


def post(store, *messages):
    for one in messages:
        commit(store, one.notice.watch_id, messages=(one,))
    return [stored.id for stored in store.outbox.pending()]


def claim(lease, at=NOON, limit=None, recipients=(), **which):
    messages = lease.claim(at, at + HOUR, MessageFilter(**which), limit=limit, recipients=recipients)
    return "".join(one.notice.summary + one.recipient for one in messages)


def test_a_message_stays_until_it_is_delivered_and_comes_again_when_its_lease_ends(store):
    given, lease = message(add(store).id, "a", trusted=True), store.outbox.lease(TARGET)
    [message_id] = post(store, given)
    assert lease.claim(NOON, NOON + HOUR, MessageFilter()) == [replace(given, id=message_id)]
    assert claim(lease, waiting_too=True, held_too=True) == ""
    assert lease.renew(NOON + 2 * HOUR) == {message_id}
    assert claim(lease, NOON + HOUR) == ""
    assert claim(lease, NOON + 2 * HOUR) == "a"
    lease.delivered([message_id])
    assert store.outbox.count() == 0


def test_a_lease_that_was_lost_can_neither_be_renewed_nor_free_the_message(store):
    ids = post(store, message(add(store).id, "a"))
    first, second = store.outbox.lease(TARGET), store.outbox.lease(TARGET)
    assert (claim(first), claim(second, NOON + HOUR)) == ("a", "a")
    assert first.renew(NOON + DAY) == set()
    first.release(ids)
    first.hold(ids, NOON + DAY)
    first.failed(ids, "late", NOON, refused=False)
    assert second.renew(NOON + DAY) == set(ids)
    assert store.outbox.pending()[0].attempts == 0


def test_a_failed_message_waits_for_its_retry_unless_the_waiting_are_asked_for(store):
    ids, lease = post(store, message(add(store).id, "a")), store.outbox.lease(TARGET)
    claim(lease)
    lease.failed(ids, "down", NOON + DAY, refused=False)
    assert lease.renew(NOON + 9 * DAY) == set()
    [waiting] = store.outbox.pending()
    assert (waiting.attempts, waiting.refusals, waiting.error, waiting.retry_at) == (1, 0, "down", NOON + DAY)
    assert (claim(lease), claim(lease, waiting_too=True)) == ("", "a")


def test_a_held_message_is_claimed_early_only_if_the_held_are_asked_for(store):
    post(store, message(add(store).id, "a", held_until=NOON + DAY))
    lease = store.outbox.lease(TARGET)
    assert (claim(lease, waiting_too=True), store.outbox.targets(NOON, MessageFilter(waiting_too=True))) == (
        "",
        [],
    )
    assert (claim(lease, held_too=True), claim(lease, NOON + DAY)) == ("a", "a")


def test_no_message_overtakes_an_earlier_one_of_its_watch_and_target(store):
    kettle, toaster = add(store).id, add(store, name="Toaster").id
    ids = post(
        store, message(kettle, "a"), message(kettle, "b"), message(kettle, "c", "x://"), message(toaster, "d")
    )
    lease = store.outbox.lease(TARGET)
    assert (claim(lease, limit=1), claim(lease), claim(store.outbox.lease("x://"))) == ("a", "d", "c")
    store.outbox.discard(ids[2:])
    lease.failed(ids[:1], "down", NOON + DAY, refused=False)
    assert claim(lease) == ""
    assert claim(lease, NOON + DAY) == "ab"


def test_a_message_that_is_set_aside_holds_back_none_and_is_claimed_only_on_request(store):
    watch_id, lease = add(store).id, store.outbox.lease(TARGET)
    ids = post(store, *(message(watch_id, summary) for summary in "abc"))
    claim(lease, limit=2)
    lease.failed(ids[:2], "too large", None, refused=True)
    assert (store.outbox.count(set_aside=True), len(store.outbox.pending(set_aside=False))) == (2, 1)
    assert claim(lease, waiting_too=True, held_too=True) == "c"
    assert (claim(lease, set_aside=True, ids=(ids[1],)), claim(lease, set_aside=True)) == ("b", "a")


def test_each_recipient_gets_a_queue_of_its_own(store):
    watch_id, lease = add(store).id, store.outbox.lease(TARGET)
    ids = post(store, message(watch_id, "a"), message(watch_id, "b"))
    assert claim(lease, limit=1, recipients="12") == "a1"
    lease.failed(ids[:1], "no such user", NOON + DAY, refused=False)
    post(store, message(watch_id, "c"))
    assert claim(lease, recipients="12") == "a2b2c2"


def test_a_targets_due_digest_messages_come_together_and_hold_up_no_other(store):
    kettle, toaster = add(store).id, add(store, name="Toaster").id
    post(
        store,
        message(kettle, "a", digest=True),
        message(kettle, "b", "x://", digest=True),
        message(toaster, "c", digest=True),
        message(toaster, "d", digest=True, held_until=NOON + DAY),
        message(toaster, "e"),
    )
    lease = store.outbox.lease(TARGET)
    assert (claim(lease, limit=1), claim(lease)) == ("ac", "e")


def test_targets_are_listed_the_longest_waiting_first(store):
    watch_id = add(store).id
    post(
        store, message(watch_id, "a", "y://"), message(watch_id, "b", "x://"), message(watch_id, "c", "y://")
    )
    assert store.outbox.targets(NOON, MessageFilter()) == ["y://", "x://"]
    assert claim(store.outbox.lease("y://")) == "ac"
    assert store.outbox.targets(NOON, MessageFilter()) == ["x://"]


def test_messages_can_be_rewritten_or_dropped_by_watch(store):
    kettle, toaster = add(store).id, add(store, name="Toaster").id
    post(store, message(kettle, "a"), message(kettle, "b", "x://"), message(toaster, "c", "x://"))
    assert sorted(store.outbox.watch_ids()) == [kettle, toaster]
    dropped = store.outbox.revise(
        [kettle], lambda one: replace(one, digest=True) if one.target == TARGET else None
    )
    assert [one.notice.summary for one in dropped] == ["b"]
    assert [(one.notice.summary, one.digest) for one in store.outbox.pending()] == [("a", True), ("c", False)]


def test_claimers_on_connections_of_their_own_never_get_the_same_message(store, database):
    post(store, *(message(add(store, name=str(number)).id) for number in range(30)))

    def drain(_):
        with Store(database, now) as own:
            lease = own.outbox.lease(TARGET)
            batches = iter(
                lambda: lease.claim(NOON, NOON + HOUR, MessageFilter(), limit=2, recipients="12"), []
            )
            return [one.id for batch in batches for one in batch]

    with ThreadPoolExecutor(4) as pool:
        claimed = [message_id for ids in pool.map(drain, range(4)) for message_id in ids]
    assert sorted(claimed) == [one.id for one in store.outbox.pending()]
    assert len(claimed) == 60

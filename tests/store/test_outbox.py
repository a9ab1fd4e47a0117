from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

from sitesift.model.times import now
from sitesift.store import Store
from tests.store.samples import DAY, HOUR, NOON, add, commit, message


def post(store, *messages):
    for one in messages:
        commit(store, one.notice.watch_id, messages=(one,))
    return [stored.id for stored in store.outbox.pending()]


def claim(store, at=NOON, **how):
    return "".join(one.notice.summary for one in store.outbox.claim(at, HOUR, **how))


def test_a_message_stays_until_it_is_delivered_and_comes_again_when_its_lease_ends(store):
    given = message(add(store).id, "a", trusted=True)
    [message_id] = post(store, given)
    assert store.outbox.claim(NOON, HOUR) == [replace(given, id=message_id)]
    assert claim(store, waiting_too=True) == ""
    store.outbox.renew([message_id], NOON + 2 * HOUR)
    assert claim(store, NOON + HOUR) == ""
    assert claim(store, NOON + 2 * HOUR) == "a"
    store.outbox.delivered([message_id])
    assert store.outbox.count() == 0


def test_a_failed_message_waits_for_its_retry_unless_the_waiting_are_asked_for(store):
    ids = post(store, message(add(store).id, "a"))
    claim(store)
    store.outbox.failed(ids, "refused", NOON + DAY)
    store.outbox.renew(ids, NOON + 9 * DAY)  # Too late: the claim was given up.
    [waiting] = store.outbox.pending()
    assert (waiting.attempts, waiting.error, waiting.retry_at) == (1, "refused", NOON + DAY)
    assert (claim(store), claim(store, waiting_too=True)) == ("", "a")


def test_a_held_message_is_never_claimed_early(store):
    post(store, message(add(store).id, "a", held_until=NOON + DAY))
    assert (claim(store, waiting_too=True), store.outbox.targets(NOON, waiting_too=True)) == ("", [])
    assert claim(store, NOON + DAY) == "a"


def test_no_message_overtakes_an_earlier_one_of_its_watch_and_target(store):
    kettle, toaster = add(store).id, add(store, name="Toaster").id
    ids = post(
        store, message(kettle, "a"), message(kettle, "b"), message(kettle, "c", "x://"), message(toaster, "d")
    )
    assert (claim(store, limit=1), claim(store)) == ("a", "cd")
    store.outbox.discard(ids[2:])
    store.outbox.failed(ids[:1], "refused", NOON + DAY)
    assert claim(store) == ""
    assert claim(store, NOON + DAY) == "ab"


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
    assert (claim(store, limit=1), claim(store)) == ("ac", "be")


def test_messages_can_be_claimed_a_target_at_a_time(store):
    watch_id = add(store).id
    post(
        store, message(watch_id, "a", "y://"), message(watch_id, "b", "x://"), message(watch_id, "c", "y://")
    )
    assert store.outbox.targets(NOON) == ["y://", "x://"]
    assert claim(store, target="y://") == "ac"
    assert store.outbox.targets(NOON) == ["x://"]


def test_claimers_on_connections_of_their_own_never_get_the_same_message(store, database):
    watch_id = add(store).id
    commit(store, watch_id, messages=tuple(message(watch_id, target=f"x://{number}") for number in range(60)))

    def drain(_):
        with Store(database, now) as own:
            return [
                one.id for batch in iter(lambda: own.outbox.claim(NOON, HOUR, limit=2), []) for one in batch
            ]

    with ThreadPoolExecutor(4) as pool:
        claimed = [message_id for ids in pool.map(drain, range(4)) for message_id in ids]
    assert sorted(claimed) == [one.id for one in store.outbox.pending()]

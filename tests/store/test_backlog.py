from sitesift.store.columns import key_of
from tests.store.samples import HOUR, NOON, add, edit


def test_the_backlog_is_read_from_either_end_and_by_host(store):
    first, second, third, later, paused = (
        add(store, f"https://{host}.example/{number}").id for number, host in enumerate("abaaa")
    )
    store.watches.reschedule({first: NOON - 2 * HOUR, second: NOON - HOUR, later: NOON + HOUR})
    edit(store, paused, paused=True)
    line = [(first, "a.example"), (second, "b.example"), (third, "a.example")]

    assert store.backlog.oldest(NOON, 2) == line[:2]
    assert store.backlog.newest(NOON, 2) == line[1:]
    assert store.backlog.oldest(NOON, 9, excluding={"a.example"}) == [line[1]]
    assert store.backlog.of_host(key_of("a.example").hex(), NOON, 9) == line[::2]

import asyncio

import pytest

from sitesift import InputError
from sitesift.blocking import iterate, wait_for
from sitesift.cache import LruCache
from sitesift.settings import Settings


def test_settings_are_read_from_the_environment():
    settings = Settings.from_environment({"SITESIFT_HOST_DELAY": " 0 ", "SITESIFT_TIMEOUT": "2.5"})
    assert (settings.host_delay, settings.timeout, settings.host_concurrency) == (0, 2.5, 2)


@pytest.mark.parametrize(
    ("name", "value"), [("TIMEOUT", "0"), ("TIMEOUT", "nan"), ("HOST_CONCURRENCY", "1.5")]
)
def test_a_bad_setting_is_named(name, value):
    with pytest.raises(InputError, match=f"SITESIFT_{name}"):
        Settings.from_environment({f"SITESIFT_{name}": value})


def test_the_cache_forgets_what_was_used_longest_ago_and_takes_nothing_larger_than_itself():
    cache = LruCache(2500, len)
    cache.put("a", b"a" * 1000)
    cache.put("b", b"b" * 1000)
    cache.put("b", b"B" * 1000)
    cache.get("a")
    cache.put("c", b"c" * 1000)
    cache.put("d", b"d" * 3000)
    assert [key for key in "abcd" if cache.get(key)] == ["a", "c"]


def test_a_coroutine_can_be_waited_for_inside_a_running_loop():
    async def cell():
        return wait_for(asyncio.sleep(0, "done"))

    assert asyncio.run(cell()) == "done"


def test_what_was_yielded_before_an_error_still_arrives():
    async def numbers():
        for number in range(200):
            yield number
        raise InputError("enough")

    seen = []
    with pytest.raises(InputError):
        seen.extend(iterate(numbers()))
    assert seen == list(range(200))


def test_leaving_early_closes_the_generator():
    closed = []

    async def endless():
        try:
            while True:
                yield 1
        finally:
            closed.append(True)

    items = iterate(endless())
    next(items)
    items.close()
    assert closed == [True]

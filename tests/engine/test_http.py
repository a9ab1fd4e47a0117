"""What a watch remembers of HTTP from one check to the next."""

from dataclasses import replace

import pytest

from sitesift.model.outcomes import Outcome
from sitesift.service.internal import store_of
from tests.fetch.clients import redirect
from tests.shop import teapot
from tests.sites import Response

DATE = "Mon, 09 Mar 2026 14:05:00 GMT"


def static_file(body, validator, value):
    """A file whose server answers 304 to any condition, as it would to a later date or an equal ETag."""

    def serve(request):
        is_conditional = request.headers.keys() & {"if-none-match", "if-modified-since"}
        return Response(b"", 304) if is_conditional else Response(body, headers={validator: value})

    return serve


@pytest.fixture
def store(monitor):
    return store_of(monitor._service)


def as_first_released(store, watch):
    """Store the watch as release 0.1 did, with no word of where its page came from."""
    store.commit([Outcome(watch=replace(watch, page=replace(watch.page, final_url=None)))])


@pytest.mark.parametrize("site_wide", [False, True])
@pytest.mark.parametrize("validator", [("ETag", '"1"'), ("Last-Modified", DATE)])
def test_a_page_that_comes_back_from_a_redirect_is_seen(monitor, site, validator, site_wide):
    site["/"] = '<h1>Shop</h1><a href="/teapot">Teapot</a>'
    site["/teapot"] = redirect("/sold-out")
    site["/sold-out"] = static_file(teapot(stock="Sold out"), *validator)
    watch = monitor.add(site.url("/" if site_wide else "/teapot"), site=site_wide)
    assert [monitor.check(watch.id)[0].status for _ in range(2)] == ["first", "unchanged"]
    assert site.hits("/sold-out")[-1].headers.keys() & {"if-none-match", "if-modified-since"}

    site["/teapot"] = static_file(teapot(), *validator)
    assert monitor.check(watch.id)[0].alert


def test_validators_of_unknown_origin_are_not_sent_but_renewed(watched, store):
    watched.serve(static_file(teapot(), "ETag", '"1"'))
    watched.start()
    as_first_released(store, watched.watch)
    assert [watched.check().status for _ in range(2)] == ["unchanged"] * 2
    assert [each.headers.get("if-none-match") for each in watched.site.hits("/teapot")[-2:]] == [None, '"1"']

import re
from html import unescape

import pytest

from sitesift.model.options import WatchOptions
from sitesift.model.url_secrets import with_secrets_of, without_secrets, without_secrets_of
from tests.gather.shop import ITEMS, index_page
from tests.shop import teapot
from tests.sites import Response
from tests.web.api.calls import API
from tests.web.helpers import check, submit, watch_through

SECRET = "s3cr3tT0ken99"
PATH_SECRET = f"{SECRET}x7Yq2"
QUERY = f"?shelf=7&api_key={SECRET}"
# Files to keep are data, arrivals are a count, and the last leaves the app.
_NOT_A_SCREEN = re.compile(r"\.(csv|xlsx|jsonl?|zip|yaml)\b|/static/|/files/|/api/|/arrivals|/open$")


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("https://ann:pw@a.example/?q=1", "https://a.example/?q=1"),
        ("https://a.example/?Access-Token=a&q=1#x", "https://a.example/?Access-Token=(hidden)&q=1#x"),
        ("https://a.example/?key=AIzaSyB4x9k2LmQ&key=kettles", "https://a.example/?key=(hidden)&key=kettles"),
        (
            "https://a.example/?X-Amz-Signature=9f&sig=a1b2c3d4e5f6",
            "https://a.example/?X-Amz-Signature=(hidden)&sig=(hidden)",
        ),
        ("https://a.example/in?next=/feed?password=x1", "https://a.example/in?next=/feed?password=(hidden)"),
        (
            "https://a.example/p;jsessionid=A1#id_token=e.y",
            "https://a.example/p;jsessionid=(hidden)#id_token=(hidden)",
        ),
        ("it moved (to https://a.example/?token=abc).", "it moved (to https://a.example/?token=(hidden))."),
        ("https://a.example/?author=annMcAllister2&keyword=1234567890&code=DE&pageToken=3", None),
        ("https://a.example/?token=(hidden)", None),
        ("https://a.example/feeds/k3x9mq2vb7wz1h5t.xml?p=2", "https://a.example/feeds/(hidden).xml?p=2"),
        ("https://a.example/ann/private-9f2c41d7e0b3a6c8/all", "https://a.example/ann/(hidden)/all"),
        (
            "at https://rss.a.example/3f2b8c1e-7a4d-4e9b-b5c6-0d1f2a3b4c5d.",
            "at https://rss.a.example/(hidden).",
        ),
        ("https://a.example/bot41:AAHk3x9Mq2vB7wz1h5t/news", "https://a.example/(hidden)/news"),
        ("https://a.example/story/3f2b8c1e-7a4d-4e9b-b5c6-0d1f2a3b4c5d", None),
        ("https://a.example/feed/top-10-kettles-of-2024/TheKettleAndTeapotShow.xml", None),
    ],
)
def test_secrets_are_told_from_other_parameters(text, shown):
    assert without_secrets(text) == (shown or text)


def test_placeholders_take_their_values_back_in_order():
    url = f"https://a.example/feed/{PATH_SECRET}/{PATH_SECRET}2.xml?token=one&p=1&token=two."
    assert with_secrets_of(without_secrets(url).replace("p=1", "p=2"), url) == url.replace("p=1", "p=2")


def test_a_link_loses_only_the_secret_of_its_watch():
    url = f"https://a.example/{QUERY}"
    assert without_secrets_of(f"/{SECRET}/7?token=its-own", url) == "/(hidden)/7?token=its-own"
    assert (
        without_secrets_of("?token=a&token=abc", "https://a.example/?token=a") == "?token=(hidden)&token=abc"
    )


def test_no_screen_and_no_feed_shows_a_secret_of_a_watchs_url(client, site, service):
    items = [item | {"link": f"{item['link']}?api_key={SECRET}"} for item in ITEMS]
    moved = Response("", 301, headers={"Location": f"/new{QUERY}"})
    site[f"/new{QUERY}"] = teapot("1.00")
    for path, pages, options in [
        ("/untitled", ['{"left": 1}', '{"left": 2}'], {"notify": site.url("/no-hook")}),
        ("/price", [teapot(), teapot("19.00")], {"price": True, "tags": "pots"}),
        ("/items", [index_page(items[:5]), index_page(items[:6])], {"items": True}),
        ("/site/", [teapot(), teapot("19.00")], {"site": True}),
        ("/moved", [teapot(), moved], {}),
        ("/loop", [Response("", 302, headers={"Location": f"/loop{QUERY}"})] * 3, {}),
        ("/gather", [Response("", 500)] * 3, {"gather": True}),
    ]:
        watch_through(service, site, *pages, path=path + QUERY, **options)
    titled = f"<title>News for {PATH_SECRET}</title><p><a href='/feed/{PATH_SECRET}/1'>Issue {{}}</a></p>"
    watch_through(service, site, *map(titled.format, ("one", "two")), path=f"/feed/{PATH_SECRET}")
    watch_through(service, site, *[Response("", 404)] * 3, path=f"/private/{PATH_SECRET}.ics")
    service.watches.add([site.url("/login").replace("//", f"//ann:{SECRET}@")], WatchOptions())

    seen, waiting = set(), ["/", "/feeds/changes.atom", "/feeds/items.atom?watch=3", "/rows?tag=pots"]
    while waiting:
        if (path := waiting.pop()) in seen or _NOT_A_SCREEN.search(path):
            continue
        seen.add(path)
        answer = client.get(path)
        assert answer.status_code == 200, path
        assert not re.findall(f".{{0,80}}{SECRET}", answer.text), path
        links = map(unescape, re.findall(r'(?:href|src|hx-get)="(/[^"#]*)', answer.text))
        waiting += [link for link in links if "sort=" not in link]
    assert all(any(part in path for path in seen) for part in ("/row?", "/edit", "/compare", "/site-change"))


def test_the_page_opens_with_its_secret_and_an_edit_keeps_that(tab, site, service):
    watch = watch_through(service, site, teapot(), path=f"/teapot{QUERY}")
    tab.goto(f"/watches/{watch.id}")
    with tab.expect_popup() as opened:
        tab.get_by_role("link", name="api_key=(hidden)").click()
    opened.value.wait_for_url(watch.url)

    tab.goto(f"/watches/{watch.id}/edit")
    address = tab.get_by_label("Address", exact=True)
    address.fill(address.input_value().replace("shelf=7", "shelf=8"))
    tab.get_by_role("button", name="Save").click()
    tab.wait_for_url(f"**/watches/{watch.id}")
    assert service.watches.get(watch).url == watch.url.replace("shelf=7", "shelf=8")


def test_an_edit_of_something_else_keeps_the_baseline_and_no_secret_goes_to_another_server(
    client, site, service
):
    watch = watch_through(service, site, teapot(), path=f"/teapot{QUERY}")
    form = client.get(f"/watches/{watch.id}/edit")
    assert submit(client, form, name="Pot").status_code == 200
    assert check(service, watch).status == "unchanged"
    refused = submit(client, form, url=without_secrets(watch.url).replace("127.0.0.1", "localhost"))
    assert (refused.status_code, "type it in full" in refused.text) == (400, True)
    assert service.watches.get(watch).url == watch.url


def test_programs_are_given_the_whole_name_and_find_the_watch_by_it(client, site, service):
    watch = watch_through(service, site, '{"left": 1}', path=f"/stock{QUERY}")
    name = client.get(f"{API}/watches/{watch.id}").json()["name"]
    assert (name, service.watches.get(name).id) == (watch.url, watch.id)


def test_an_address_that_was_copied_from_a_screen_is_refused(client, site, service):
    shown = without_secrets(site.url(f"/feed/{PATH_SECRET}"))
    refused = client.post("/add", data={"url": shown, "unseen": "yes"})
    assert (refused.status_code, "type it in full" in refused.text) == (400, True)


def test_a_preview_is_fetched_another_way_with_a_secret_that_is_never_shown(tab, site):
    site["/wall"] = (
        "<title>Just a moment...</title><h1>Checking your browser</h1><p>Verify that you are human.</p>"
    )
    tab.goto("/add")
    tab.get_by_label("Address of the page").fill(site.url(f"/wall{QUERY}"))
    tab.get_by_role("button", name="Show the page").click()
    tab.get_by_role("link", name="Fetch it another way").click()
    assert tab.get_by_label("Address of the page").input_value().endswith("api_key=(hidden)")
    assert SECRET not in tab.url + tab.content()
    site[f"/wall{QUERY}"] = teapot()
    tab.get_by_role("button", name="Show the page").click()
    tab.get_by_role("button", name="Start watching").wait_for()
    assert "This may not be the real page" not in tab.content()


@pytest.mark.parametrize("name", ["passkey", "jwt", "session_id", "key", "token"])
def test_an_export_hides_the_parameters_that_screens_hide(service, name):
    placeholders, values = service.open_placeholders(), {"url": f"https://a.example/?{name}={SECRET}.&p=1"}
    hidden = placeholders.hidden(values)
    assert SECRET not in hidden["url"]
    assert placeholders.filled(hidden, values) == values

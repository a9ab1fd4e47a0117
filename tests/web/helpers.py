"""Give a watch a history, and use the app's forms as a browser would."""

import re
from contextlib import contextmanager
from threading import Thread

import turbohtml
from fastapi.routing import iter_route_contexts

from sitesift.model.options import WatchOptions
from sitesift.web.server import prepare


def watch_through(service, site, /, *pages, path="/teapot", **options):
    """Add a watch as the owner, and check it once with each page."""
    site[path] = pages[0]
    [added] = service.watches.add([site.url(path)], WatchOptions.from_json(options))
    for page in pages:
        site[path] = page
        check(service, added.watch)
    return service.watches.get(added.watch)


def check(service, watch):
    [result] = service.check(service.to_check([watch]))
    return result


def tree_of(response):
    assert response.status_code == 200, response.text
    return turbohtml.parse(response.text)


def text_of(response, selector="main"):
    return " ".join(" ".join(element.text for element in tree_of(response).select(selector)).split())


def submit(client, response, selector="main form", **typed):
    """Send a form of the page with what it holds, but for the controls that are `typed`."""
    form = tree_of(response).select_one(selector)
    values = {}
    for name, value in form.form_data():
        values.setdefault(name, []).append(value)
    return client.post(form.attr("action"), data=values | typed)


def every_route(client):
    for route in iter_route_contexts(client.app.routes):
        for method in route.methods or ():
            yield method, re.sub(r"\{.*?\}", "1", route.path)


@contextmanager
def serving_in_background(service):
    """The app alone, in a thread, on a free port of loopback. Yields the URL that it listens on."""
    server, listener, _ = prepare(service, "127.0.0.1", 0)
    thread = Thread(target=server.run, args=([listener],), daemon=True)
    with listener:
        thread.start()
        try:
            yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        finally:
            server.should_exit = True
            thread.join()


def look_at(tab, url):
    tab.goto("/")
    tab.get_by_label("Address of the page").fill(url)
    tab.keyboard.press("Enter")
    return tab.frame_locator("iframe[data-ready]")


def start(tab, service):
    tab.get_by_role("button", name="Start watching").click()
    tab.wait_for_url("**/watches/1")
    return service.watches.get(1)

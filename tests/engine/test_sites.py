from datetime import timedelta
from types import SimpleNamespace

import pytest

import sitesift
from sitesift.engine import sites
from tests.shop import Hook
from tests.sites import Response


class Handbook:
    """A site of numbered pages, ten under each, with one footer."""

    def __init__(self, monitor, site, size):
        self.monitor, self.site, self.hook = monitor, site, Hook(site)
        self.texts = {number: f"Chapter {number} explains knot number {number}." for number in range(size)}
        self.footer = "Printed in the old mill"
        self.replies = {}
        site.fallback = self._page

    def _page(self, request):
        name = request.path.removeprefix("/book/")
        number = int(name) if name.isdigit() else 0 if not name else -1
        if number in self.replies:
            return self.replies[number]
        if number not in self.texts:
            return Response("Not found", 404)
        under = (n for n in range(10 * number + 1, 10 * number + 11) if n in self.texts)
        links = "".join(f'<a href="/book/{n}"></a>' for n in under)
        return (
            f"<title>Knots {number}</title><script src='/app.js'></script><h1>Knots</h1>"
            f"<p>{self.texts[number]}</p>{links}"
            f"<footer>{self.footer}, sheet {number}</footer>"
        )

    def url(self, number):
        return self.site.url(f"/book/{number}")

    def start(self, **options):
        self.id = self.monitor.add(self.site.url("/book/"), site=True, notify=self.hook.url, **options).id
        return self.check()

    def check(self):
        [result] = self.monitor.check(self.id)
        return result


@pytest.fixture
def book(monitor, site):
    return Handbook(monitor, site, 30)


def test_one_notification_names_exactly_what_changed_on_a_thousand_pages(monitor, site):
    book = Handbook(monitor, site, 1000)
    assert book.start().summary == "1,000 pages"
    for number in (7, 300, 800):
        book.texts[number] += " Wet the rope first."
    book.texts[1000] = "A new knot."
    del book.texts[555]
    book.footer = "Printed in the new mill"

    result = book.check()

    changed = sorted(map(book.url, (7, 300, 800)))
    assert result.pages == {"added": [book.url(1000)], "removed": [book.url(555)], "changed": changed}
    [message] = book.hook.messages
    assert all(url in message for urls in result.pages.values() for url in urls)
    assert sum("mill" in change.new for change in result.changes) == 1
    assert book.check().status == "unchanged"


@pytest.mark.parametrize("trouble", [Response("down", 500), Response("")])
def test_a_failed_page_is_neither_removed_nor_added_again(book, trouble):
    book.start()
    book.replies[1] = trouble
    assert (book.check().status, book.monitor.get(book.id).state.site["failed"]) == ("unchanged", 1)
    book.replies.clear()
    assert book.check().status == "unchanged"


def test_a_new_page_that_fails_at_first_is_added_once_it_works(book):
    book.start()
    book.texts[30], book.replies[30] = "A new knot.", Response("down", 500)
    assert not book.check().alert
    book.replies.clear()
    assert book.check().pages == {"added": [book.url(30)]}


def test_a_failing_start_page_fails_the_check(book):
    book.start()
    book.replies[0] = Response("down", 500)
    assert book.check().status == "error"
    book.replies.clear()
    assert book.check().status == "unchanged"


def test_an_interrupted_crawl_resumes_and_loses_no_news(book, clock, monkeypatch):
    monkeypatch.setattr(sites, "_SECONDS_BETWEEN_SAVES", 0)
    book.start()
    book.texts[2] = book.texts[25] = "Rewritten from scratch."
    book.replies[20] = Response("later", 429, {"Retry-After": "3600"})
    assert book.check().status == "error"
    assert book.monitor.get(book.id).state.failures == 1
    book.replies.clear()
    book.site.requests.clear()
    clock.offset = timedelta(hours=1)

    result = book.check()

    assert result.pages == {"changed": [book.url(2), book.url(25)]}
    assert book.site.hits("/book/2") == []
    assert len(book.hook.messages) == 1


def test_raising_the_limit_adds_pages_without_an_alert(book):
    assert "limit" in book.start(max_pages=10).summary
    book.monitor.edit(book.id, max_pages=100)
    result = book.check()
    assert (result.status, result.summary) == ("unchanged", "30 pages")


def test_each_page_keeps_its_own_versions(book):
    book.start()
    book.texts[12] += " Pull tight."
    book.check()
    [change] = book.monitor.diff(book.id).changes
    assert change.new == "Chapter 12 explains knot number 12. Pull tight."


def test_a_script_of_the_site_is_followed(book):
    book.site["/app.js"] = "one()"
    book.start(kinds="behavioral")
    book.site["/app.js"] = "two()"
    assert book.check().summary == "1 file changed"


def test_what_most_pages_share_is_frame_if_it_was_in_doubt_and_news_if_it_was_a_clause(monitor, site):
    offer, clause = "Back to school week", "Orders may be returned within 30 days, and we pay the postage."

    def page(request):
        name = request.path.removeprefix("/shop/")
        links = "".join(f'<a href="/shop/{number}"></a>' for number in range(5))
        own = "".join(
            f"<p>Step {n} of the guide {name} is to rinse the pot and to dry it well.</p>" for n in range(9)
        )
        return f"<main><h1>Guide {name}</h1>{own}<p>{clause}</p><div>{offer}</div></main>{links}"

    site.fallback = page
    watch = monitor.add(site.url("/shop/"), site=True, main_content=True)
    assert offer in sitesift.read(site.fallback(SimpleNamespace(path="/shop/1"))).text
    monitor.check(watch.id)
    offer = "Autumn sale week"
    assert [(result.status, result.alert) for result in monitor.check(watch.id)] == [("changed", False)]
    clause = clause.replace("30", "14")
    [result] = monitor.check(watch.id)
    assert (result.alert, result.changes[0].new) == (True, clause)

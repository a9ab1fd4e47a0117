import gzip
import json
import random
import time
from collections import Counter
from datetime import timedelta

import pytest

from sitesift.errors import FetchError
from sitesift.fetch.crawl import MAX_SITEMAP_BYTES, Crawler, CrawlStatus
from sitesift.fetch.frontier import Frontier, page_url
from sitesift.fetch.robots import MAX_CRAWL_DELAY, Robots
from sitesift.model.addresses import AddressPolicy
from sitesift.model.options import FetchOptions
from sitesift.model.pages import Validators
from tests.fetch.clients import ANYWHERE, Client, redirect
from tests.sites import Response


def linking(*targets):
    return "".join(f'<a href="{target}">link</a>' for target in targets) or "<p>A page"


def sitemap(kind, *urls):
    return f"<{kind}>{''.join(f'<url><loc>{url}</loc></url>' for url in urls)}</{kind}>"


@pytest.fixture
def crawl(clock, site):
    """Crawl the site, and give what became of each path."""

    def run(path="/", *, frontier=None, known=(), validators=None, options=None, policy=ANYWHERE, **limits):
        found = {}

        async def on_page(crawled):
            assert crawled.url not in found
            found[crawled.url] = crawled.status

        limits = {"max_depth": 5, "max_pages": 500} | limits
        frontier = frontier or Frontier.of(
            site.url(path), known={site.url(each): 1 for each in known}, **limits
        )
        options = FetchOptions(**options or {})
        crawler = Crawler(client.fetcher, site.url(path), options, policy, validators=validators)
        client.run(crawler.run(frontier, on_page))
        return {url.removeprefix(site.base): status for url, status in found.items()}

    with Client(clock) as client:
        yield run


def test_only_pages_under_the_start_are_crawled_and_each_once(crawl, site, other):
    site.fallback = linking()
    site["/docs"] = redirect("/docs/", 301)
    site["/docs/"] = linking(
        *("a", "a#top", "a?utm_source=x", "./a;jsessionid=1", "b?y=2&x=1", "b?x=1&y=2", "/docs/"),
        *(
            "/blog",
            "/docs-old/",
            "logo.png",
            "logout",
            "mailto:a@shop.test",
            "http://[",
            other.url("/docs/a"),
        ),
    )
    assert set(crawl("/docs")) == {"/docs", "/docs/a", "/docs/b?x=1&y=2"}
    assert not other.requests


def test_each_url_has_its_status_and_a_failure_is_never_gone(crawl, site, other):
    site["/robots.txt"] = "User-agent: *\nDisallow: /private"
    site["/"] = linking("/new", "/private", "/old-name", "/members")
    site["/new"] = site["/new-name"] = site["/unlinked"] = other["/"] = linking()
    site["/same"] = lambda request: Response(b"", 304) if request.headers["if-none-match"] == "1" else "new"
    site["/old-name"], site["/members"] = redirect("/new-name", 301), redirect(other.url())
    site["/down"] = Response("", 500)
    known = ["/same", "/down", "/removed", "/unlinked"]
    assert crawl(known=known, validators={site.url("/same"): Validators(site.url("/same"), "1")}) == {
        **dict.fromkeys(["/", "/new", "/new-name", "/unlinked"], CrawlStatus.FETCHED),
        **dict.fromkeys(["/down", "/members"], CrawlStatus.FAILED),
        "/same": CrawlStatus.NOT_MODIFIED,
        "/removed": CrawlStatus.GONE,
        "/old-name": CrawlStatus.MOVED,
        "/private": CrawlStatus.DISALLOWED,
    }
    assert not site.hits("/private")


def test_sitemaps_are_read_through_indexes_and_gzip(crawl, site):
    site.fallback = linking()
    site["/robots.txt"] = f"Sitemap: {site.url('/index.xml')}"
    site["/index.xml"] = sitemap("sitemapindex", site.url("/part.xml.gz"), site.url("/index.xml"))
    site["/part.xml.gz"] = gzip.compress(sitemap("urlset", site.url("/a")).encode())
    site["/sitemap.xml"] = sitemap("urlset", site.url("/b"), "http://elsewhere.test/c")
    assert set(crawl()) == {"/", "/a", "/b"}


def test_the_depth_is_limited(crawl, site):
    site.fallback = lambda request: linking(f"{request.path}x")
    assert set(crawl(max_depth=2)) == {"/", "/x", "/xx"}


def test_a_limit_cuts_at_the_same_pages_however_replies_are_timed(crawl, site):
    dice = random.Random(1)

    def page(request):
        time.sleep(dice.random() / 100)
        number = int(request.path[2:] or 0) if request.path[1:2] in "p" else 7
        links = linking(*(f"/p{(number * 31 + step) % 997}" for step in range(1, 9)))
        return Response(links, 404 if number % 10 == 7 else 200)

    site.fallback = page
    pages = [{path for path, status in crawl(max_pages=40).items() if status.is_page} for _ in range(2)]
    assert len(pages[0]) == 40
    assert pages[0] == pages[1]
    again = crawl(max_pages=40, known=pages[0])
    assert {path for path, status in again.items() if status.is_page} == pages[0]


def test_calendars_and_endless_parameters_leave_room_for_real_pages(crawl, site):
    def page(request):
        path, _, query = request.path.partition("?")
        if path == "/search":
            return linking(*(f"/search?{query}&f{number}=1" for number in range(30)))
        if path.startswith("/events/"):
            year = int(path.split("/")[2])
            return linking(
                *(f"/events/{year + 1}/{month}/{day}" for month in range(1, 13) for day in (1, 15))
            )
        return linking("again/") if path.startswith("/loop/") else linking(f"{path}x")

    site.fallback = page
    site["/"] = linking(
        "/search?q=a", "/events/2026/1/1", "/loop/", "/real", *(f"/item?id={n}" for n in range(80))
    )
    site["/item"] = linking()
    found = crawl(max_pages=220)
    assert "/realxxxx" in found
    kinds = Counter(path.replace("?", "/").split("/")[1] for path in found)
    assert (kinds["search"], kinds["events"], kinds["loop"], kinds["item"]) == (50, 50, 3, 80)


def test_endless_broken_links_run_out(crawl, site):
    site["/"] = linking(*(f"/{number}" for number in range(500)))
    assert len(crawl(max_pages=10)) == 30


def test_a_long_retry_after_ends_the_crawl_and_it_resumes_from_json(crawl, site, clock):
    site["/"], site["/a"], site["/c"] = linking("/a"), linking("/b"), linking()
    site["/b"] = Response("", 429, {"Retry-After": "3600"})
    frontier = Frontier.of(site.url(), max_depth=5, max_pages=10)
    with pytest.raises(FetchError) as raised:
        crawl(frontier=frontier)
    assert raised.value.retry_after == 3600
    site["/b"] = linking("/a", "/c")
    with pytest.raises(FetchError, match="asked for a pause"):
        crawl(frontier=frontier)
    clock.offset = timedelta(hours=1)
    assert set(crawl(frontier=Frontier.from_json(json.loads(json.dumps(frontier.to_json()))))) == {"/b", "/c"}


def test_a_short_retry_after_is_waited_out(crawl, site):
    replies = iter([Response("", 503, {"Retry-After": "0"}), linking()])
    site["/"], site["/a"] = linking("/a"), lambda request: next(replies)
    assert crawl()["/a"] is CrawlStatus.FETCHED


@pytest.mark.parametrize(
    "packed",
    [bytes, gzip.compress, lambda body: Response(gzip.compress(body), headers={"Content-Encoding": "gzip"})],
    ids=["plain", "file", "transfer"],
)
def test_a_sitemap_may_have_50_mb(crawl, site, packed):
    site["/"] = site["/listed"] = linking()
    site["/sitemap.xml"] = packed(sitemap("urlset", site.url("/listed")).encode().ljust(50 * 2**20))
    assert "/listed" in crawl()


def test_a_sitemap_past_its_limit_lists_nothing(crawl, site):
    site["/"] = linking()
    body = sitemap("urlset", site.url("/listed")).encode().ljust(MAX_SITEMAP_BYTES + 1)
    site["/sitemap.xml"] = gzip.compress(body, 1)
    assert set(crawl()) == {"/"}


def test_a_crawl_follows_refreshes_but_not_out_of_its_folder(crawl, site):
    site["/docs/"], site["/docs/new"], site["/docs/deep"] = linking("old", "out"), linking("deep"), linking()
    site["/docs/old"] = '<meta http-equiv="refresh" content="0; url=new">'
    site["/docs/out"], site["/blog"] = Response(headers={"Refresh": "0; url=/blog"}), linking()
    found = crawl("/docs/")
    assert (found["/docs/deep"], found["/docs/out"]) == (CrawlStatus.FETCHED, CrawlStatus.FAILED)


def test_a_site_in_trouble_is_left_alone_and_the_next_run_goes_further(crawl, site):
    site["/"] = linking(*(f"/{number}" for number in range(60)))
    site["/robots.txt"], site.fallback = "", Response("", 500)
    frontier = Frontier.of(site.url(), max_depth=5, max_pages=100)
    with pytest.raises(FetchError, match="HTTP 500"):
        crawl(frontier=frontier)
    assert 0 < len(frontier.batch) < 60


@pytest.mark.parametrize(
    ("robots", "message"),
    [(Response("", 503), "could not be read"), ("User-agent: sitesift\nDisallow: /", "forbids")],
)
def test_nothing_is_crawled_against_robots_or_without_knowing_them(crawl, site, robots, message):
    site["/robots.txt"] = robots
    with pytest.raises(FetchError, match=message):
        crawl()
    assert len(site.requests) == 1


def test_a_crawl_delay_is_kept_within_reason(shared_client, site):
    site["/robots.txt"] = "\ufeffUser-agent: *\r\nCrawl-delay: 86400\r\n"
    robots = Robots(shared_client.fetcher, FetchOptions(), ANYWHERE)
    assert shared_client.run(robots.delay(site.url())) == MAX_CRAWL_DELAY


def test_a_start_that_redirects_to_www_is_crawled_there(shared_client, site):
    www = f"http://www.shop.test:{site.port}"
    site.fallback = lambda request: (
        linking("/a") if "www" in request.headers["host"] else redirect(www + request.path)
    )
    url, found = f"http://shop.test:{site.port}", []

    async def on_page(crawled):
        found.append(crawled.url)

    crawler = Crawler(shared_client.fetcher, url, FetchOptions(), ANYWHERE)
    shared_client.run(crawler.run(Frontier.of(url, max_depth=5, max_pages=10), on_page))
    assert found == [f"{url}/", f"{www}/a"]


def test_a_login_serves_the_whole_site_and_no_other(crawl, site, other):
    site["/robots.txt"] = (
        f"Sitemap: {other.url('/map.xml')}\nSitemap: http://inside.test:{other.port}/inside.xml"
    )
    site["/"], site["/a"] = Response(linking("/a"), headers={"Set-Cookie": "id=7"}), linking()
    crawl(options={"auth": "ann:pw", "body": "login=1"}, policy=AddressPolicy.of("", [site.url()]))
    request = site.hits("/a")[0]
    assert (request.method, request.headers["cookie"]) == ("GET", "id=7")
    assert request.headers["authorization"] == "Basic YW5uOnB3"
    assert other.hits("/map.xml")
    assert not other.hits("/inside.xml")
    assert not any({"cookie", "authorization"} & each.headers.keys() for each in other.requests)


@pytest.mark.parametrize(
    ("link", "spelled"),
    [
        ("HTTP://Shop.test:80", "http://shop.test/"),
        ("http://shop.test?q=1", "http://shop.test/?q=1"),
        ("http://ann:pw@shop.test/a/../b c#x", "http://shop.test/b%20c"),
        ("http://shop.test/a%2Fb?q=salt%26pepper&gclid=1", "http://shop.test/a%2Fb?q=salt%26pepper"),
        ("http://shop.test:port/", None),
    ],
)
def test_a_link_has_one_spelling_that_keeps_its_meaning(link, spelled):
    assert page_url(link) == spelled

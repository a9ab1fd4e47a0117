"""Measure the CPU time of one fetch, and how much faster a parallel crawl is. All of it is on loopback."""

import argparse
import asyncio
import multiprocessing
import socket
import time
from pathlib import Path

from aiohttp import web

from sitesift.fetch.crawl import Crawler, CrawlResult
from sitesift.fetch.fetcher import Fetcher
from sitesift.fetch.frontier import Frontier
from sitesift.model.addresses import AddressPolicy
from sitesift.model.options import FetchOptions
from sitesift.settings import Settings

FETCHES, SITE_PAGES, LINKS_A_PAGE, LATENCY = 3000, 1000, 10, 0.05
OPTIONS, POLICY = FetchOptions(), AddressPolicy.of("127.0.0.1")


def serve(listener: socket.socket, pages: list[bytes]) -> None:
    async def saved(request: web.Request) -> web.Response:
        return web.Response(body=pages[int(request.match_info["n"]) % len(pages)], content_type="text/html")

    async def linked(request: web.Request) -> web.Response:
        await asyncio.sleep(LATENCY)
        first = int(request.match_info["n"]) * LINKS_A_PAGE + 1
        children = range(first, min(first + LINKS_A_PAGE, SITE_PAGES))
        links = "".join(f"<a href={number}.html>Page {number}</a>" for number in children)
        return web.Response(text=f"<h1>A page</h1>{links}", content_type="text/html")

    app = web.Application()
    app.add_routes([web.get("/saved/{n}", saved), web.get("/site/{n}.html", linked)])
    web.run_app(app, sock=listener, print=None)


async def fetch_cost(base: str) -> float:
    async def lane(first: int) -> None:
        for number in range(first, FETCHES, 16):
            await fetcher.fetch(f"{base}/saved/{number}", OPTIONS, POLICY)

    async with Fetcher(Settings(host_delay=0, host_concurrency=16)) as fetcher:
        started = time.process_time()
        await asyncio.gather(*map(lane, range(16)))
        return (time.process_time() - started) / FETCHES


async def crawl_time(base: str, at_once: int) -> float:
    url, found = f"{base}/site/0.html", []

    async def on_page(crawled: CrawlResult) -> None:
        found.append(crawled.fetched is not None)

    async with Fetcher(Settings(host_delay=0, host_concurrency=at_once)) as fetcher:
        started = time.monotonic()
        frontier = Frontier.of(url, max_depth=5, max_pages=SITE_PAGES)
        await Crawler(fetcher, url, OPTIONS, POLICY).run(frontier, on_page)
        assert sum(found) == SITE_PAGES
        return time.monotonic() - started


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="any folder of .html pages")
    parser.add_argument("--crawl", action="store_true", help="also time the crawls, which takes a minute")
    arguments = parser.parse_args()
    pages = [path.read_bytes() for path in sorted(arguments.folder.rglob("*.html"))[:FETCHES]]
    if not pages:
        parser.error("the folder holds no .html pages")
    with socket.create_server(("127.0.0.1", 0)) as listener:
        multiprocessing.Process(target=serve, args=(listener, pages), daemon=True).start()
        base = f"http://127.0.0.1:{listener.getsockname()[1]}"
        size = sum(map(len, pages)) / len(pages) / 1000
        print(f"one fetch of {size:.0f} KB: {asyncio.run(fetch_cost(base)) * 1000:.2f} ms of CPU")
        if arguments.crawl:
            one, many = (asyncio.run(crawl_time(base, at_once)) for at_once in (1, 16))
            print(f"{SITE_PAGES} pages: {one:.1f} s singly, {many:.1f} s with 16 ({one / many:.1f} times)")


if __name__ == "__main__":
    main()

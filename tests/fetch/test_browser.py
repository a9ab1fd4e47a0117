import asyncio
import os
import shutil
import signal
import subprocess
import time

import pytest

from sitesift.errors import FetchError
from sitesift.fetch.browser.chromium import FLAGS, PROGRAMS
from sitesift.fetch.browser.socks import SocksProxy
from sitesift.fetch.fetcher import browser_version
from sitesift.model.addresses import AddressPolicy
from sitesift.settings import Settings
from tests.fetch.clients import Client, redirect
from tests.sites import Response

LOGIN = """<form method=post action=/login><input name=user><input type=password name=password>
<select name=shop><option>North<option value=s>South side</select><button>Log in</button></form>"""
SHOP = """<p id=price>…</p><script>
setTimeout(async () => price.textContent = await (await fetch("/price")).text(), 900)</script>"""


def test_a_price_written_by_a_script_after_a_login_is_read_at_every_check(fetch, site, looked_up):
    site["/"] = lambda request: SHOP if "in=1" in request.headers.get("cookie", "") else LOGIN
    site["/login"] = redirect("/", 303, **{"Set-Cookie": "in=1"})
    steps = (
        "type [name=user] ann",
        "type [name=password] open sesame",
        "select select South side",
        "click button",
    )
    jar = None
    for price in ("19.99", "17.49"):
        site["/price"] = price
        reply = fetch(site.url(), browser=True, steps=steps, jar=jar)
        jar = reply.cookies
        assert f'<p id="price">{price}</p>' in reply.page.body.decode()
    assert site.hits("/login")[1].body == b"user=ann&password=open+sesame&shop=s"
    assert reply.screenshot.startswith(b"\xff\xd8")
    assert set(looked_up) == {"127.0.0.1"}, "Chromium asked for something of its own"


def test_scrolling_and_waiting_bring_in_more(fetch, site):
    site["/"] = """<div style="height: 3000px"></div><script>
    onscroll = () =>
        document.body.insertAdjacentHTML("beforeend", "<p class=more>" + location.hash)</script>"""
    reply = fetch(site.url("/#/route"), browser=True, steps=("scroll", "wait //p[@class='more']", "wait 0.1"))
    assert b'<p class="more">#/route</p>' in reply.page.body


def test_a_step_that_fails_is_named_without_its_text(fetch, site):
    site["/"] = "<p>No form here"
    with pytest.raises(FetchError) as raised:
        fetch(site.url(), browser=True, steps=("type p hunter2",))
    assert str(raised.value).startswith("step 1 (type p ***) failed")


def test_a_typed_password_is_not_kept_in_the_page(fetch, site):
    site["/"] = """<input type=password oninput="this.setAttribute('value', this.value)">"""
    assert b"hunter2" not in fetch(site.url(), browser=True, steps=("type input hunter2",)).page.body


def test_the_policy_covers_frames_workers_sockets_and_redirects(fetch, site, other):
    inside = f"inside.test:{other.port}"
    site["/away"] = redirect(f"http://{inside}/redirected")
    site["/worker.js"] = Response(
        f"fetch('http://{inside}/worker')", headers={"Content-Type": "text/javascript"}
    )
    site["/"] = f"""<img src=http://{inside}/image><img src=/away><iframe src=http://{inside}/frame></iframe>
    <script>new Worker("/worker.js"); new WebSocket("ws://{inside}/socket"); open("http://{inside}/popup");
    fetch("http://127.0.0.1:{other.port}/literal")</script>"""
    fetch(site.url(), AddressPolicy.of(f"127.0.0.1:{site.port}"), browser=True)
    assert not other.requests
    fetch(site.url(), browser=True)
    reached = {request.path for request in other.requests}
    assert reached >= {"/image", "/redirected", "/frame", "/worker", "/socket", "/popup", "/literal"}


def test_secrets_do_not_reach_the_hosts_of_a_pages_parts(fetch, site, other):
    site["/away"] = redirect(other.url("/redirected"))
    site["/"] = f"<img src=/away><img src={other.url('/image')}><iframe src=/away></iframe>"
    fetch(site.url(), browser=True, auth="ann:secret", headers={"X-Key": "secret", "Cookie": "a=secret"})
    assert {request.path for request in other.requests} == {"/image", "/redirected"}
    assert not any({"authorization", "x-key", "cookie"} & each.headers.keys() for each in other.requests)


def test_a_bad_certificate_does_not_make_the_browser_call_home(fetch, secure, looked_up, monkeypatch):
    close = SocksProxy.__aexit__

    async def close_late(proxy, *exception):  # As on a busy machine.
        await asyncio.sleep(1)
        await close(proxy, *exception)

    monkeypatch.setattr(SocksProxy, "__aexit__", close_late)
    with pytest.raises(FetchError, match="not trusted"):
        fetch(f"https://shop.test:{secure.port}/", browser=True)
    assert set(looked_up) == {"shop.test"}


def test_a_challenge_that_reloads_the_page_is_waited_out(fetch, site):
    challenge = Response(
        "<script>document.cookie = 'ok=1'; setTimeout(() => location.reload(), 700)</script>", 503
    )
    site["/"] = lambda request: "<p>Welcome" if "cookie" in request.headers else challenge
    assert b"Welcome" in fetch(site.url(), browser=True).page.body


@pytest.mark.parametrize("media_type", ["application/json", "application/pdf"])
def test_what_is_not_html_comes_back_as_it_was_sent(fetch, site, media_type):
    site["/"] = Response(b'{"price": "\xff"}', headers={"Content-Type": media_type})
    page = fetch(site.url(), browser=True).page
    assert (page.body, page.content_type) == (b'{"price": "\xff"}', media_type)


@pytest.mark.parametrize(("label", "forced"), [("windows-1251", None), ("utf-8", "windows-1251")])
def test_a_declared_or_forced_encoding_is_used(fetch, site, label, forced):
    site["/"] = Response("<p>Цена".encode("cp1251"), headers={"Content-Type": f"text/html; charset={label}"})
    assert "Цена" in fetch(site.url(), browser=True, encoding=forced).page.body.decode()


def test_one_browser_serves_many_checks_and_is_restarted_if_it_dies(shared_client, site):
    async def process_id():
        session = await (
            await shared_client.fetcher.clients.browser.renderer.chromium.running()
        ).new_browser_cdp_session()
        processes = (await session.send("SystemInfo.getProcessInfo"))["processInfo"]
        return next(process["id"] for process in processes if process["type"] == "browser")

    site["/"] = "<p>alive"
    first = shared_client.run(process_id())
    shared_client.fetch(site.url(), browser=True)
    assert shared_client.run(process_id()) == first

    site["/fatal"] = lambda request: os.kill(first, signal.SIGKILL) or "<p>too late"
    with pytest.raises(FetchError, match="browser stopped"):
        shared_client.fetch(site.url("/fatal"), browser=True)
    assert b"alive" in shared_client.fetch(site.url(), browser=True).page.body
    assert shared_client.run(process_id()) != first


def in_pieces(*pieces):
    for piece in pieces:
        yield piece.encode()
        time.sleep(0.1)  # Long enough for the browser to draw what it has.


def test_a_page_that_is_slow_to_lay_out_is_still_found_too_large(fetch, site):
    narrow = '<body style="columns: 20; overflow-wrap: anywhere">'
    site["/"] = lambda request: Response(in_pieces(narrow, *["a b " * 250_000] * 100))
    with pytest.raises(FetchError, match="larger than"):
        fetch(site.url(), browser=True)


def test_a_long_page_is_shown_to_its_scripts_and_to_steps(fetch, site):
    report = "<script>document.title += price.innerText + (price.offsetHeight > 0)</script>"
    start = "<script>var scheduler = 'ours'</script><p id=price>19.99<p>"
    site["/"] = lambda request: Response(
        in_pieces(start, "Word after word. " * 40_000, report, report, "<p id=end>End")
    )
    reply = fetch(site.url(), browser=True, steps=("click #end",))
    assert b"<title>19.99true19.99true</title>" in reply.page.body


def test_a_page_that_hangs_its_tab_runs_out_of_time(site):
    site["/"] = "<script>for (;;);</script>"
    with Client(timeout=2) as client, pytest.raises(FetchError, match="in 2 s"):
        client.fetch(site.url(), browser=True)


@pytest.fixture
def remote(tmp_path):
    flags = [*FLAGS, "--headless", "--no-sandbox", "--remote-debugging-port=0", f"--user-data-dir={tmp_path}"]
    program = next(filter(None, map(shutil.which, PROGRAMS)))
    with subprocess.Popen([program, *flags, "about:blank"], stderr=subprocess.PIPE, text=True) as process:
        yield next(line.split()[-1] for line in process.stderr if line.startswith("DevTools listening"))
        process.terminate()


def test_a_remote_browser_keeps_the_policy_and_outlives_us(remote, site, other):
    site["/"] = redirect("/shop", **{"Set-Cookie": "id=7"})
    site["/shop"], site["/price"] = f"<img src=http://inside.test:{other.port}/>{SHOP}", "19.99"
    with Client(chromium=remote) as client:
        reply = client.fetch(site.url(), AddressPolicy.of("", [site.url()]), browser=True)
    assert b">19.99<" in reply.page.body
    assert site.hits("/price")[0].headers["cookie"] == "id=7"
    assert not other.requests
    assert browser_version(Settings(chromium=remote)).startswith("Chromium 1")


def test_a_browser_that_cannot_be_found_is_explained(tmp_path):
    with pytest.raises(FetchError, match="SITESIFT_CHROMIUM names no program"):
        browser_version(Settings(chromium=str(tmp_path / "missing")))

import re
import signal
import subprocess
import sys
import time

import httpx
import pytest

from sitesift.web import server
from tests.shop import Hook, teapot


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_serve_checks_what_is_due_and_stops_cleanly(cli, site, stop):
    site["/"] = teapot()
    cli("add", site.url())
    command = [sys.executable, "-m", "sitesift", "serve", "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            url = re.search(r"http://127\.0\.0\.1:\d+/", process.stderr.readline())[0]
            deadline = time.monotonic() + 60
            while "Clay teapot" not in httpx.get(f"{url}watches", timeout=60).text:
                assert time.monotonic() < deadline
                time.sleep(0.1)
            process.send_signal(stop)
            assert (process.wait(60), process.stderr.read()) == (0, "")
        finally:
            process.kill()


def test_a_check_beside_the_server_links_to_it_for_as_long_as_it_runs(cli, site):
    def told_of(price):
        site["/"] = teapot(price)
        cli("check", "--all")
        return hook.messages[-1]

    site["/"], hook = teapot(), Hook(site)
    cli("add", site.url(), "--notify", hook.url)
    cli("check")
    command = [sys.executable, "-m", "sitesift", "serve", "--port", "0", "--no-scheduler"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            url = re.search(r"http://127\.0\.0\.1:\d+/", process.stderr.readline())[0]
            link = re.search(rf"{url}\S+", told_of("21.00"))[0]
            assert "<ins>21.00</ins>" in httpx.get(link, timeout=60).text
            process.terminate()
            process.wait(60)
        finally:
            process.kill()
    assert sys.platform == "win32" or url not in told_of("19.00")


def test_on_every_address_it_asks_for_its_public_url_and_announces_none(service, site, caplog):
    hook = Hook(site)
    service.notifications.announce_app_url("http://127.0.0.1:1")  # Left by one that was killed.
    with server._announced(service, "http://127.0.0.1:8470/", "0.0.0.0"):
        service.notifications.target(hook.url).send_test()
    assert "http" not in hook.messages[0]
    assert "SITESIFT_PUBLIC_URL" in caplog.text


def test_a_port_that_is_taken_is_named(cli, site):
    ran = cli("serve", "--port", site.port)
    assert (ran.status, ran.err.count("\n")) == (2, 1)
    assert f"port {site.port} is taken" in ran.err


def test_off_loopback_it_does_not_start_without_a_password(cli):
    ran = cli("serve", "--host", "0.0.0.0")
    assert ran.status == 2
    assert "SITESIFT_PASSWORD" in ran.err

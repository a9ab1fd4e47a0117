import re
import signal
import subprocess
import sys
import time

import httpx
import pytest

from tests.shop import teapot


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_serve_checks_what_is_due_and_stops_cleanly(cli, site, stop):
    site["/"] = teapot()
    cli("add", site.url())
    command = [sys.executable, "-m", "sitesift", "serve", "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            url = re.search(r"http://127\.0\.0\.1:\d+/", server.stderr.readline())[0]
            deadline = time.monotonic() + 60
            while "Clay teapot" not in httpx.get(f"{url}watches", timeout=60).text:
                assert time.monotonic() < deadline
                time.sleep(0.1)
            server.send_signal(stop)
            assert (server.wait(60), server.stderr.read()) == (0, "")
        finally:
            server.kill()


def test_a_port_that_is_taken_is_named(cli, site):
    ran = cli("serve", "--port", site.port)
    assert (ran.status, ran.err.count("\n")) == (2, 1)
    assert f"port {site.port} is taken" in ran.err


def test_off_loopback_it_does_not_start_without_a_password(cli):
    ran = cli("serve", "--host", "0.0.0.0")
    assert ran.status == 2
    assert "SITESIFT_PASSWORD" in ran.err

"""Which certificates are trusted. A process reads the system's store once, so those tests start their own."""

import os
import ssl
import subprocess
import sys

import pytest

from sitesift.fetch.tls import ssl_context
from tests.shop import teapot


def diff_with_itself(url, *flags, **environment):
    command = [sys.executable, "-m", "sitesift", "diff", url, url, *flags]
    ran = subprocess.run(command, env=os.environ | environment, capture_output=True, text=True)
    return ran.returncode, ran.stderr


@pytest.fixture
def store(tmp_path, authority):
    (tmp_path / "ca.pem").write_text(authority.pem)
    return tmp_path / "ca.pem"


def test_an_authority_of_the_system_is_trusted(secure, store, transport):
    secure["/"] = "<p>safe"
    flags = (f"--{name}" for name in transport)
    assert diff_with_itself(secure.url(), *flags, SSL_CERT_FILE=str(store)) == (0, "No changes.\n")


def test_a_store_that_is_not_one_file_is_read_too(secure, store):
    secure["/"] = "<p>safe"
    environment = {"SSL_CERT_FILE": str(store.with_name("none")), "SSL_CERT_DIR": str(store.parent)}
    assert "not trusted" in diff_with_itself(secure.url(), **environment)[1]
    subprocess.run(["openssl", "rehash", store.parent], check=True)
    assert diff_with_itself(secure.url(), **environment) == (0, "No changes.\n")


def test_a_private_authority_is_not_held_to_the_strict_rules(authority):
    context = ssl_context(authority.pem, False)
    assert not context.verify_flags & ssl.VERIFY_X509_STRICT
    assert (context.verify_mode, context.check_hostname) == (ssl.CERT_REQUIRED, True)


def test_a_watch_keeps_the_option_that_its_error_names_through_an_export(cli, secure, tmp_path, monkeypatch):
    secure["/"] = teapot()
    cli("add", secure.url())
    assert "--insecure" in cli("check", "--all", "--json").out
    cli("edit", 1, "--insecure")
    cli("export", "-o", tmp_path / "watches.json")
    monkeypatch.setenv("SITESIFT_DB", str(tmp_path / "other.db"))
    cli("import", tmp_path / "watches.json")
    assert '"error": null' in cli("check", "--all", "--json").out

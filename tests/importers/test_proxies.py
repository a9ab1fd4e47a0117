import socket

import pytest

from sitesift.importers import export_watches
from tests.importers.files import URL, backup, distill

HOME = {"extra_proxies": [{"proxy_name": "home", "proxy_url": "socks5://proxy.example.com:1080"}]}
UNUSABLE = {
    "unknown scheme": lambda url: f"url: {url}\nhttp_proxy: ftp://ann:hunter2@proxy.example.com\n",
    "no URL": lambda url: f"url: {url}\nproxy: {{server: proxy.example.com}}\n",
    "a switch": lambda url: f"url: {url}\nswitches: ['--proxy-server=proxy.example.com']\n",
    "not in the backup": lambda url: backup({"url": url, "proxy": "ui-0work"}, requests=HOME),
    "in an account": lambda url: distill(uri=url, proxy_id="7"),
    "in a column": lambda url: f"url,proxy\n{url},the usual one\n",
    "of the wrong type": lambda url: f"watches:\n- url: {url}\n  proxy: [a, b]\n",
    "for a site": lambda url: f"watches:\n- url: {url}\n  site: true\n  proxy: ftp://example.com\n",
    "with fields": lambda url: f"watches:\n- url: {url}\n  fields: {{a: Tea}}\n  proxy: ftp://example.com\n",
}


@pytest.fixture(autouse=True)
def no_name_resolves(monkeypatch):
    resolve = socket.getaddrinfo

    def only_loopback(host, *arguments, **options):
        if host != "127.0.0.1":
            raise socket.gaierror(socket.EAI_NONAME, "Name or service not known")
        return resolve(host, *arguments, **options)

    monkeypatch.setattr(socket, "getaddrinfo", only_loopback)


@pytest.mark.parametrize("file", UNUSABLE.values(), ids=UNUSABLE)
def test_a_watch_whose_proxy_cannot_be_used_is_paused_and_never_fetched_directly(db, site, file):
    site["/tea"] = "<h1>Tea</h1><p>Green and black.</p>"
    report = db.import_files(file(site.url("/tea")))
    why, advice = (note.reason for note in report.watches[0].notes if note.setting == "proxy")
    assert (report.summary, "set or clear --proxy" in advice) == ("1 watch added (1 paused)", True)
    assert "hunter2" not in why

    db.service.watches.pause(db.watch, False)
    assert "proxy-not-imported.invalid" in db.check().error
    assert site.requests == []

    db.service.watches.edit(db.watch, None, {"proxy": None})
    assert db.check().error is None


def test_fields_are_learned_once_the_proxy_is_dealt_with(db, site):
    site["/tea"] = "<h1>Tea</h1>"
    db.import_files(UNUSABLE["with fields"](site.url("/tea")))
    db.service.watches.pause(db.service.watches.edit(db.watch, None, {"proxy": None}), False)
    assert db.check().fields == {"a": "Tea"}


def test_an_export_does_not_free_the_watch_of_its_need(db, other_db):
    db.import_files(UNUSABLE["not in the backup"](URL))
    other_db.import_files(export_watches(db.service, secrets=True).replace("paused: true", "paused: false"))
    assert (other_db.watch.paused, other_db.watch.options) == (True, db.watch.options)


@pytest.mark.parametrize(("before", "paused"), [("", True), ("  proxy: proxy.example.com:3128\n", False)])
def test_an_update_with_a_bad_proxy_keeps_the_one_that_works_or_else_pauses(db, before, paused):
    db.import_files(f"watches:\n- url: {URL}\n{before}")
    db.import_files(f"watches:\n- url: {URL}\n  proxy: ftp://example.com\n")
    assert (db.watch.paused, db.watch.options.proxy == "proxy.example.com:3128") == (paused, not paused)


@pytest.mark.parametrize("scheme", ["socks4", "socks5", "socks5h"])
def test_a_socks_proxy_comes_as_it_is(db, scheme):
    proxy = f"{scheme}://proxy.example.com:1080"
    assert db.options(f"url: {URL}\nhttps_proxy: {proxy}\n").proxy == proxy
    assert (db.watch.paused, db.noted) == (False, [])


@pytest.mark.parametrize(("chosen", "proxy"), [(None, "socks5://proxy.example.com:1080"), ("no-proxy", None)])
def test_with_no_proxy_chosen_a_backup_means_its_first(db, chosen, proxy):
    assert db.options(backup({"proxy": chosen}, requests=HOME)).proxy == proxy


def test_a_job_that_verifies_no_certificate_goes_on_so(db):
    assert (db.options(f"url: {URL}\nssl_no_verify: true\n").insecure, db.noted) == (True, [])

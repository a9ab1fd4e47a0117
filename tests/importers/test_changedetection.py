import json

import brotli
import pytest

from sitesift.errors import InputError
from sitesift.importers import sources
from tests.importers.files import START, URL, backup, backup_members, zipped
from tests.shop import Hook, teapot

LONG = "Green tea is in stock again"


@pytest.mark.parametrize("old", [True, False])
def test_a_watch_comes_with_all_that_it_inherits(db, old):
    watch = {
        "title": "Tea",
        "tags": ["t"],
        "paused": True,
        "include_filters": ["#a", "xpath1:id('b')", "json:price", "jq:.items[] | .name"],
        "ignore_text": ["Updated", "/\\d+ online/"],
        "headers": {"X-Key": "k"},
        "method": "POST",
        "body": "q=1",
        "sort_text_alphabetically": True,
    }
    tags = {
        "t": {"title": "Shops", "ignore_text": ["Advert"], "notification_urls": ["json://example.com/tag"]},
        "u": {"title": "By URL", "url_match_pattern": "*EXAMPLE.com/t*"},
    }
    application = {
        "global_subtractive_selectors": ["footer"],
        "notification_urls": ["json://example.com/all"],
    }
    assert db.options(backup(watch, tags=tags, application=application, old=old)).to_json() == {
        "name": "Tea",
        "tags": ["By URL", "Shops"],
        "every": "3h",
        "select": ["#a", "(id('b'))", "$.price", "$.items[*].name"],
        "ignore": ["footer"],
        "ignore_text": ["Updated", "Advert"],
        "filters": ["drop:(?i:\\d+ online)", "sort"],
        "headers": {"X-Key": "k"},
        "method": "POST",
        "body": "q=1",
        "notify": ["json://example.com/tag"],
    }
    assert db.watch.paused


def test_a_watch_s_own_interval_adds_up(db):
    own = {"time_between_check_use_default": False, "time_between_check": {"days": 1, "hours": 12}}
    assert db.options(backup(own)).every == "36h"


def test_the_stale_file_of_an_upgraded_install_is_passed_over_in_a_zipped_folder_too(db):
    members = backup_members({"title": "Stale"}, old=True) | backup_members({"title": "Fresh"}, texts=["a"])
    assert db.options(zipped({f"datastore/{name}": data for name, data in members.items()})).name == "Fresh"
    assert db.report.counts["versions"] == 1


@pytest.mark.parametrize("old", [True, False])
def test_history_becomes_versions_and_events_that_are_no_alerts(db, old):
    db.import_files(backup({}, texts=["Tea 5 EUR", LONG, "Tea 5 EUR"], old=old))
    versions = db.service.history.versions(db.watch)[::-1]
    assert [db.service.history.read(one).page.body.decode() for one in versions] == [
        "Tea 5 EUR",
        LONG,
        "Tea 5 EUR",
    ]
    assert versions[0].fetched_at.timestamp() == START
    assert [(event.type, event.new_version_id, event.alert) for event in db.events] == [
        (kind, version.id, False)
        for kind, version in zip(["first", "changed", "changed"], versions, strict=True)
    ]


def test_the_first_check_is_quiet_and_the_next_change_alerts_in_the_old_words(db, site):
    site["/"], hook = teapot(), Hook(site)
    watch = {
        "url": site.url(),
        "title": "Pot",
        "include_filters": [".offer"],
        "notification_urls": [hook.url],
        "notification_title": "News: {{watch_title}}",
        "notification_body": "{{ diff_added }}",
    }
    db.import_files(backup(watch, texts=["* Now 30 EUR"]))
    assert site.requests == []
    assert (db.check().status, hook.messages) == ("first", [])
    site["/"] = teapot("19.00")
    assert db.check().alert
    assert hook.messages[0].splitlines() == ["News: Pot", site.url(), "Now 19.00 EUR"]


def test_a_template_keeps_its_tokens_filters_and_logic(db, site):
    site["/"] = teapot("24.50")
    hook = Hook(site)
    body = [
        "{{diff_url}}",
        "{{ preview_url }} {{base_url}} 'diff' {{ 'watch_url' }}",
        "{{diff_changed_from}} to {{ diff_changed_to }} on {{change_datetime|length}}",
        "{{ diff_removed(lines=1)|lower }}, {{ current_snapshot }}",
    ]
    watch = {
        "url": site.url(),
        "title": "Pot",
        "notification_urls": [hook.url],
        "notification_title": "{% if 'EUR' in diff_added %}{{watch_title|upper}}{% endif %}",
        "notification_body": "\n".join(body),
    }
    db.import_files(backup(watch))
    db.service.notifications.announce_app_url(app := "https://sift.example")
    db.check()
    site["/"] = teapot("19.00")
    db.check()
    assert db.noted == ["notification_body"]  # The snapshot gives less than it did.
    assert hook.messages[0].splitlines() == [
        *("POT", site.url(), f"{app}/watches/1/compare?old=1&new=2"),
        f"{app}/watches/1 {app}/ 'diff' watch_url",
        *("24.50 to 19.00 on 23", "now 24.50 eur, Now 19.00 EUR"),
    ]


def test_a_restock_template_keeps_its_prices_as_numbers(db, site):
    site["/"] = teapot("24.50")
    hook = Hook(site)
    body = "{{restock.price}}, {{ restock.previous_price - restock.price }} less{{ '!' if restock.in_stock }}"
    watch = {"url": site.url(), "processor": "restock_diff", "notification_urls": [hook.url]}
    db.import_files(backup(watch | {"notification_body": body}))
    db.check()
    site["/"] = teapot("19.00")
    db.check()
    assert hook.messages[0].endswith("19.0, 5.5 less!")


@pytest.mark.parametrize(
    "body",
    [
        "{{llm_summary}}",
        "{{ diff(context=2) }}",
        "{{ restock.sku }}",
        "{{ diff|regex_replace('a') }}",
        "{% now 'utc' %}",
    ],
)
def test_a_template_with_no_equivalent_is_reported_and_left_out(db, body):
    assert db.options(backup({"notification_body": body})).template is None
    assert db.noted == ["notification_body"]


def test_imported_text_is_compared_whatever_the_selectors_but_never_with_a_page(db, site):
    site["/"] = teapot()
    watch = {"url": site.url(), "include_filters": [".offer"], "ignore_text": ["seen"]}
    db.import_files(backup(watch, texts=["[1]\nSeen 1", "<p>2</p>\nSeen 2"]))
    db.check()
    archive = db.service.history
    page, new, old = archive.versions(db.watch)
    _, *documents = archive.compare(db.watch, old, new)
    assert [[block.text for block in one.blocks] for one in documents] == [["[1]"], ["<p>2</p>"]]
    with pytest.raises(InputError, match="another tool's text"):
        archive.compare(db.watch, new, page)


def test_trigger_texts_decide_what_alerts(db, site):
    site["/"] = teapot()
    rules = {"trigger_text": ['a 24" sale', "/lot \\d+/"], "text_should_not_be_present": ["sold out"]}
    db.import_files(backup({"url": site.url()} | rules))
    db.check()
    alerts = []
    for words in ("Nothing", 'A 24" SALE', "Lot 7, sold out", "Lot 8"):
        site["/"] = teapot(below=f"<p>{words}</p>")
        alerts.append(db.check().alert)
    assert alerts == [False, True, False, True]


def test_several_patterns_extract_side_by_side(db, site):
    site["/"] = teapot()
    db.import_files(backup({"url": site.url(), "extract_text": ["/now ([\\d.]+)/", "in stock"]}))
    db.check()
    site["/"] = teapot("19.00", stock="Gone", below="<p>Other news</p>")
    assert {change.old for change in db.check().changes} == {"24.50", "In stock"}


@pytest.mark.parametrize(
    ("settings", "offers"),
    [
        (
            {"in_stock_processing": "all_changes", "price_change_min": 20.0, "price_change_max": 30.125},
            [("26.00", "In stock", False), ("19.00", "In stock", True), ("19.00", "Sold out", True)],
        ),
        (
            {"in_stock_processing": "in_stock_only"},
            [("24.50", "Sold out", False), ("24.50", "In stock", True), ("22.00", "In stock", True)],
        ),
        (
            {"in_stock_processing": "all_changes", "price_change_threshold_percent": 10},
            [("24.00", "In stock", False), ("24.00", "Sold out", True), ("20.00", "Sold out", True)],
        ),
    ],
)
def test_a_price_watch_alerts_as_it_did(db, site, settings, offers):
    site["/"] = teapot()
    members = backup_members({"url": site.url(), "processor": "restock_diff"})
    db.import_files(zipped(members | {"w/restock_diff.json": {"restock_diff": settings}}))
    assert not db.check().alert
    for price, stock, alerts in offers:
        site["/"] = teapot(price, stock)
        assert db.check().alert is alerts, (price, stock)


def test_the_history_of_a_price_has_fields(db):
    texts = ["In Stock: True - Price: 39.5", "In Stock: False - Price: "]
    db.import_files(backup({"processor": "restock_diff"}, texts=texts, old=True))
    assert [event.fields for event in db.events] == [
        {"price": "39.50", "stock": "In stock"},
        {"price": None, "stock": "Out of stock"},
    ]


def test_browser_steps_and_the_proxy_are_translated(db):
    steps = [
        {"operation": "Goto site"},
        {"operation": "Enter text in field", "selector": "form #pw", "optional_value": "open sesame"},
        {"operation": "Execute JS", "optional_value": "go()"},
        {"operation": "Click element", "selector": "#go"},
        {"operation": "Press Enter"},
        {"operation": "Click element if exists", "selector": "#survey"},
        {"operation": "Click element containing text if exists", "optional_value": "Not now"},
        {"operation": "Goto URL", "optional_value": "https://example.com/orders"},
        {"operation": "Goto site"},
    ]
    watch = {"fetch_backend": "html_webdriver", "browser_steps": steps, "proxy": "ui-0home"}
    proxies = {"extra_proxies": [{"proxy_name": "home", "proxy_url": "http://proxy.example.com:3128"}]}
    options = db.options(backup(watch, requests=proxies))
    assert options.steps == (
        'type "form #pw" "open sesame"',
        "click #go",
        "press Enter",
        "click-if-present #survey",
        "click-if-present text=Not now",
        "goto https://example.com/orders",
        f"goto {URL}",
    )
    assert (options.proxy, db.noted) == ("http://proxy.example.com:3128", ["browser step 3"])


def test_a_bad_setting_costs_only_itself_and_the_report_shows_no_secret(db):
    watch = {
        "url": f"{URL}?token=hunter2".replace("://", "://ann:hunter2@"),
        "include_filters": ["p[", "#good", "jq:.a | length"],
        "headers": {"Good": "1", "Bad": "hunter2\nx", "Dated": "{% now 'utc' %}"},
        "notification_urls": ["posts://a:hunter2@example.com/", "nope://hunter2", "json://example.com"],
        "notification_body": "{{llm_summary}} hunter2",
        "conditions": [{"field": "word_count", "operator": ">", "value": "5"}],
        "llm_intent": "hunter2",
    }
    options = db.options(backup(watch))
    assert (options.select, options.headers) == (("#good",), {"Good": "1"})
    assert (options.notify, options.auth) == (("json://example.com",), "ann:hunter2")
    assert sorted(db.noted) == [
        *("conditions", "header Dated", "headers", "include_filters (jq)", "llm_intent"),
        *("notification to posts://…", "notification_body", "notify", "select"),
    ]
    assert "hunter2" not in json.dumps(db.report.to_json())


def test_a_watch_that_was_edited_since_is_not_imported_again(db):
    db.import_files(data := backup({"title": "Tea"}, texts=["a", "b"]))
    db.service.watches.edit(db.watch, None, {"every": "5m"})
    assert db.import_files(data).counts == {
        "added": 0,
        "updated": 0,
        "unchanged": 1,
        "skipped": 0,
        "versions": 0,
    }
    assert (db.watch.options.every, db.noted, len(db.events)) == ("5m", ["every"], 2)


@pytest.mark.parametrize("packed", [b"not brotli", brotli.compress(bytes(25_000_000), quality=1)], ids=len)
def test_a_damaged_or_enormous_version_is_left_out(db, packed):
    members = backup_members({}, texts=["a", LONG])
    [name] = [name for name in members if name.endswith(".br")]
    assert db.import_files(zipped(members | {name: packed})).counts["versions"] == 1
    assert db.noted == ["history"]


@pytest.mark.parametrize(
    ("limit", "words"),
    [("MAX_MEMBERS", "members"), ("MAX_TEXT_BYTES", "one member"), ("MAX_UNPACKED_BYTES", "unpacked")],
)
def test_an_archive_past_a_limit_is_refused(db, monkeypatch, limit, words):
    monkeypatch.setattr(sources, limit, 2)
    with pytest.raises(InputError, match=words):
        db.import_files(backup({}))

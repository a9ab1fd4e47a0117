from tests.importers.files import backup
from tests.shop import teapot
from tests.sites import Site
from tests.web.helpers import text_of, tree_of, watch_through


def test_files_are_imported_only_once_their_report_is_confirmed(tab, service, site, tmp_path):
    from playwright.sync_api import expect

    (jobs := tmp_path / "urls.yaml").write_text(f"name: Tea\nurl: {site.url('/tea')}\n---\ncommand: date\n")
    (listed := tmp_path / "more.txt").write_text(f"{site.url('/cake')}\r\n", "utf-16")
    tab.goto("/import")
    tab.get_by_label("Files").set_input_files(jobs)
    expect(tab.locator("#report")).to_contain_text("1 watch added, 1 skipped", timeout=15_000)
    tab.get_by_label("Files").set_input_files([jobs, listed])
    expect(tab.locator("#report")).to_contain_text("2 watches added, 1 skipped", timeout=15_000)
    assert service.watches.count() == 0
    tab.get_by_role("button", name="Import", exact=True).click()
    tab.wait_for_url("**/watches")
    assert [watch.url for watch in service.watches.search()] == [site.url("/tea"), site.url("/cake")]


def test_a_private_address_in_pasted_text_is_skipped_with_the_reason(client, service):
    with Site() as private:
        report = text_of(client.post("/import", data={"pasted": private.url()}), "body")
        client.post("/import", data={"pasted": private.url(), "confirmed": "yes"})
    assert "nothing new" in report
    assert "private address" in report
    assert service.watches.count() == 0


def test_a_page_that_is_watched_already_is_added_only_by_its_own_button(client, service, site):
    watch_through(service, site, teapot(), price=True)
    pasted = {"pasted": f"{site.url('/teapot')}\n{site.url('/jug')}"}
    report = client.post("/import", data=pasted)
    assert "1 watch added, 1 already there" in text_of(report, "h2")
    for button, count in zip(tree_of(report).select("button"), (2, 3), strict=True):
        client.post("/import", data=pasted | {"confirmed": button.attr("value")})
        assert service.watches.count() == count


def test_the_api_adds_a_page_that_is_watched_already_only_on_request(client, service, site):
    watch_through(service, site, teapot(), price=True)
    files = {"files": ("list.txt", site.url("/teapot"))}
    [item] = client.post("/api/v1/import", files=files).json()["watches"]
    assert (item["status"], item["duplicate"], item["id"]) == ("unchanged", True, 1)
    assert client.post("/api/v1/import?add_duplicates=true", files=files).json()["counts"]["added"] == 1


def test_nothing_and_an_unknown_file_are_refused_by_name(client):
    assert "nothing to import" in client.post("/import").text
    answer = client.post("/import", files={"files": ("photo.png", b"\x89PNG\r\n\x1a\n\0\0")})
    assert (answer.status_code, "photo.png" in answer.text) == (400, True)


def test_the_export_is_offered_holds_no_secret_and_changes_nothing_when_imported(client, service, site):
    watch_through(service, site, teapot(), auth="ann:sesame")
    exported = client.get(tree_of(client.get("/import")).select_one("main a.button").attr("href")).text
    assert site.url("/teapot") in exported
    assert "sesame" not in exported
    assert "nothing new" in client.post("/import", files={"files": ("watches.yaml", exported)}).text


def test_imported_text_is_compared_but_offers_no_value_to_follow(client, service):
    files = {"files": ("backup.zip", backup({"title": "Tea"}, texts=["It costs 10 EUR", "It costs 12 EUR"]))}
    client.post("/import", files=files, data={"confirmed": "yes"})
    [change] = tree_of(client.get("/watches/1/compare")).select(".changes > li")
    assert change.attr("data-followable") is None
    asked = {"number": 0, "mark": change.attr("data-mark")}
    assert (
        client.post("/watches/1/compare/1/2/follow", params=asked, data={"name": "price"}).status_code == 404
    )
    assert service.watches.get(1).options.wrapper is None

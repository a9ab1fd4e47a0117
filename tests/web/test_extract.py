import csv
import io
from threading import Event

import pytest
from python_calamine import CalamineWorkbook

import sitesift
from sitesift.web import wrapper_drafts
from sitesift.web.wrapper_drafts import MAX_DRAFT_BYTES
from tests.extract.pages import data_sheet
from tests.gather.shop import ITEMS, NAMES, index_page, item_page, stock
from tests.sites import Site
from tests.web.helpers import check, text_of, tree_of


def product(name, price, extra=""):
    return f"""<!doctype html><title>Corner shop</title>
<nav><a href="/">Home</a> <a href="/help">Help</a></nav>
<main><h1>{name}</h1><p>Price: <span class="price">{price}</span></p>{extra}
<p>Warranty: <span class="warranty">Two years</span></p><p>We post on every working day.</p></main>"""


KETTLE, LAMP = product("Steel kettle", "19.99"), product("Red lamp", "7.50")


def lay_out(client, *pages, **typed):
    files = [("files", (f"{number}.html", page)) for number, page in enumerate(pages)]
    return client.post("/extract", data=typed, files=files or None)


def table_of(client, draft):
    return list(
        csv.DictReader(io.StringIO(client.get(f"{draft.url.path}/table.csv").content.decode("utf-8-sig")))
    )


def downloaded(tab, name):
    with tab.expect_download() as download:
        tab.get_by_text(name, exact=True).click()
    return download.value.path().read_bytes()


def test_two_pages_are_compared_their_fields_adjusted_and_the_csv_downloaded(tab, site, tmp_path):
    from playwright.sync_api import expect

    site["/kettle"] = KETTLE
    (saved := tmp_path / "lamp.html").write_text(LAMP, "utf-8")
    tab.goto("/extract")
    tab.get_by_label("Addresses of two").fill(site.url("/kettle"))
    tab.get_by_label("Or saved pages").set_input_files(saved)
    tab.get_by_text("Find the fields").click()
    first, second = (tab.frame_locator(f"iframe[title='Page {number}']") for number in (1, 2))
    on, cells = "[data-sitesift-field=on]", tab.locator("#table td")
    expect(first.locator(on)).to_have_text(["Steel kettle", "19.99"], timeout=15_000)
    expect(second.locator(on)).to_have_text(["Red lamp", "7.50"], timeout=15_000)

    first.get_by_text("Steel kettle").click()
    expect(second.locator(on)).to_have_text(["7.50"])
    expect(cells).to_have_text(["19.99", "7.50"], timeout=15_000)
    second.get_by_text("Two years").click()
    expect(cells).to_have_text(["19.99", "Two years", "7.50", "Two years"], timeout=15_000)
    expect(first.locator(on)).to_have_text(["19.99", "Two years"])

    tab.get_by_label("Name of price").fill("warranty")
    expect(tab.locator("#refusal")).to_contain_text("Two fields are named", timeout=15_000)
    tab.get_by_label("Name of price").fill("cost")
    assert downloaded(tab, "CSV").decode("utf-8-sig").splitlines() == [
        "source,cost,warranty",
        f"{site.url('/kettle')},19.99,Two years",
        "lamp.html,7.50,Two years",
    ]
    wrapper = sitesift.Wrapper.loads(downloaded(tab, "Download").decode())
    assert wrapper.extract(product("Old clock", "3.20")) == [{"cost": "3.20", "warranty": "Two years"}]


def test_gathering_shows_its_progress_and_then_a_table_that_sorts_by_value(tab, site):
    from playwright.sync_api import expect

    index, released = stock(site), Event()
    site[ITEMS[-1]["link"]] = lambda _: released.wait(30) and item_page(ITEMS[-1])
    tab.goto("/extract")
    tab.get_by_label("Addresses of two").fill("\n".join(site.url(item["link"]) for item in ITEMS[:2]))
    tab.get_by_text("Find the fields").click()
    tab.wait_for_url("**/pages/*")
    tab.get_by_label("Address of the index page").fill(index)
    tab.get_by_role("button", name="Gather").click()
    expect(tab.locator("#run")).to_contain_text("9 of 10", timeout=15_000)
    released.set()
    expect(tab.locator("h1")).to_have_text("10 rows Finished", timeout=15_000)

    for order in ("ascending", "descending"):
        tab.get_by_role("link", name="price", exact=True).click()
        tab.wait_for_selector(f"[aria-sort={order}]")
    prices = sorted((item["price"] for item in ITEMS), key=lambda price: -float(price[:-2]))
    expect(tab.locator("td", has_text="€")).to_have_text(prices)
    workbook = CalamineWorkbook.from_filelike(io.BytesIO(downloaded(tab, "Excel")))
    heading, *rows = workbook.get_sheet_by_index(0).to_python()
    assert [row[heading.index("price")] for row in rows] == prices


def test_values_are_highlighted_in_json_too(tab, site):
    from playwright.sync_api import expect

    for name, stock_left in (("kettle", 4), ("lamp", 12)):
        site[f"/{name}"] = f'{{"shelf": 44, "name": "{name}", "left": {stock_left}}}'
    tab.goto("/extract")
    tab.get_by_label("Addresses of two").fill(f"{site.url('/kettle')} {site.url('/lamp')}")
    tab.get_by_text("Find the fields").click()
    marked = tab.frame_locator("iframe[title='Page 1']").locator(":has(> [data-sitesift-field=on])")
    expect(marked).to_have_text(["left: 4", "name: kettle"], timeout=15_000)


def test_intersection_keeps_what_differs_on_every_page_and_what_was_added(client):
    draft = lay_out(client, KETTLE, LAMP, product("Old clock", "19.99"))
    client.post(f"{draft.url.path}/fields", data={"page": 0, "text": "Two years"})
    assert list(table_of(client, draft)[2].values()) == ["2.html", "Old clock", "19.99", "Two years"]
    client.post(draft.url.path, data={"combine": "intersection"})
    assert list(table_of(client, draft)[2].values()) == ["2.html", "Old clock", "Two years"]


def test_one_list_page_gives_a_row_for_each_item_and_a_click_adds_a_column(client):
    draft = lay_out(client, index_page(ITEMS))
    before = table_of(client, draft)
    assert all(name in row.values() for name, row in zip(NAMES, before, strict=True))
    client.post(f"{draft.url.path}/fields", data={"page": 0, "text": ITEMS[1]["price"][:-2]})
    after = table_of(client, draft)
    assert [row.popitem()[1] for row in after] == [item["price"][:-2] for item in ITEMS]
    assert after == before


def test_pages_that_do_not_differ_are_shown_to_be_clicked(client):
    draft = lay_out(client, KETTLE, KETTLE)
    assert "No value differs" in text_of(draft)
    assert "No field is on" in client.post(f"{draft.url.path}/download", data={"file": "table.csv"}).text
    client.post(f"{draft.url.path}/fields", data={"page": 1, "text": "19.99"})
    assert [row["price"] for row in table_of(client, draft)] == ["19.99"] * 2


def test_a_saved_wrapper_is_used_again_and_never_replaced_by_accident(client):
    client.post(f"{lay_out(client, KETTLE, LAMP).url.path}/save", data={"title": "Shop"})
    assert (
        "Another wrapper"
        in client.post(f"{lay_out(client, KETTLE, LAMP).url.path}/save", data={"title": "Shop"}).text
    )
    draft = lay_out(client, product("Old clock", "3.20"), "<h2>Please log in</h2><form></form>", saved="Shop")
    assert [row["price"] for row in table_of(client, draft)] == ["3.20"]
    assert "another kind" in text_of(draft, ".pages")
    assert "Saved as" in text_of(client.post(f"{draft.url.path}/save", data={"title": "Shop"}))
    assert "price" in sitesift.Wrapper.loads(client.get("/extract/wrappers/download?name=Shop").text).fields
    assert "Saved wrappers" not in text_of(client.post("/extract/wrappers/remove", data={"wrapper": "Shop"}))


def test_the_pages_are_watched_with_the_chosen_fields_and_as_they_were_fetched(client, service, site):
    site["/kettle"], site["/lamp"] = KETTLE, LAMP
    draft = lay_out(client, urls=f"{site.url('/kettle')}\r\n\r\n {site.url('/lamp')}", auth="ann:sesame")
    keys = [each.attr("value") for each in tree_of(draft).select("[name=key]")]
    client.post(f"{draft.url.path}/watch", data={"key": keys, "name": keys, "on": "price", "every": "1d"})
    kettle, lamp = service.watches.search()
    assert (kettle.fields, lamp.options.every, lamp.options.auth) == (
        {"price": "19.99"},
        "1d",
        "ann:sesame",
    )
    site["/lamp"] = product("Red lamp", "6.00")
    assert check(service, lamp).summary == "price 7.50 → 6.00"


def test_text_from_pages_and_file_names_stays_text(client):
    pages = [
        ("files", ("<i>.html", product(f"&lt;img src=x&gt;' {word}", "1.00"))) for word in ("=A1", "=B2")
    ]
    tree = tree_of(client.post("/extract", files=pages))
    assert tree.select("main img, main i") == []
    assert [cell.text for cell in tree.select("#table tbody th")] == ["<i>.html", "<i> (2).html"]


def test_the_links_of_the_screen_stay_under_a_sub_path(client_with):
    draft = client_with(public_url="http://127.0.0.1/sift").post(
        "/sift/extract", files=[("files", ("a", KETTLE)), ("files", ("b", LAMP))]
    )
    names = ("href", "src", "action", "hx-post")
    links = [each.attr(name) for name in names for each in tree_of(draft).select(f"[{name}]")]
    assert [link for link in links if not link.startswith(("/sift/", "#"))] == []


@pytest.mark.parametrize(
    ("pages", "message"),
    [
        ([], "Give 1 to 10 pages"),
        ([KETTLE] * 11, "Give 1 to 10 pages"),
        ([b"\x89PNG\r\n\x1a\n\0\0\0"], "is no web page"),
    ],
    ids=["none", "many", "binary"],
)
def test_what_cannot_be_laid_out_is_refused_with_the_reason(client, pages, message):
    answer = lay_out(client, *pages)
    assert (answer.status_code, message in answer.text) == (400, True)


def test_an_upload_past_the_limit_is_refused(client):
    assert lay_out(client, *[b" " * (MAX_DRAFT_BYTES // 2 + 1)] * 2).status_code == 413


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_saved_pages_are_read_in_any_usual_encoding(client, encoding):
    names = ["Théière émaillée", "Crème brûlée"]
    draft = lay_out(client, *(product(name, "1.00").replace("\n", "\r\n").encode(encoding) for name in names))
    assert [list(row.values())[1] for row in table_of(client, draft)] == names


def test_a_private_address_is_refused_and_old_pages_expire(client_with, monkeypatch):
    monkeypatch.setattr(wrapper_drafts, "MAX_DRAFTS", 1)
    client = client_with()
    with Site() as private:
        assert "private address" in lay_out(client, urls=private.url()).text
    old, _ = (lay_out(client, KETTLE, LAMP) for _ in range(2))
    assert "expired" in client.get(old.url).text


def test_a_dozen_fields_start_on_and_the_rest_are_folded_away(tab, site):
    from playwright.sync_api import expect

    for number in range(3):
        site[f"/models/{number}"] = data_sheet(number)
    site["/models"] = "".join(
        f"<li><a href=/models/{number}>Model number {number}</a>" for number in range(3)
    )
    tab.goto("/extract")
    tab.get_by_label("Addresses of two").fill(f"{site.url('/models/0')} {site.url('/models/1')}")
    tab.get_by_text("Find the fields").click()
    choices, headings = tab.locator("#choices > li:visible"), tab.locator("thead th")
    expect(choices).to_have_count(12, timeout=15_000)
    expect(headings).to_have_count(13)
    tab.wait_for_load_state()
    assert downloaded(tab, "CSV").splitlines()[0].count(b",") == 12
    tab.get_by_label("Show 3 more fields").check()
    expect(choices).to_have_count(15)
    tab.get_by_role("button", name="All", exact=True).click()
    expect(headings).to_have_count(16, timeout=15_000)

    tab.get_by_label("Address of the index page").fill(site.url("/models"))
    tab.get_by_role("button", name="Gather").click()
    expect(tab.locator("h1")).to_have_text("3 rows Finished", timeout=15_000)
    expect(headings).to_have_count(13)
    tab.get_by_role("link", name="Show 3 more fields").click()
    tab.get_by_role("link", name="fact_n").click()
    tab.wait_for_selector("[aria-sort]")
    expect(headings).to_have_count(16)


def test_a_download_before_the_scripts_have_loaded_leaves_the_workbench_working(tab, site):
    from playwright.sync_api import expect

    for number in range(2):
        site[f"/models/{number}"] = data_sheet(number)
    tab.goto("/extract")
    held = []
    tab.route("**/htmx.min.js*", lambda route: held.append(route))
    tab.get_by_label("Addresses of two").fill(f"{site.url('/models/0')} {site.url('/models/1')}")
    tab.get_by_text("Find the fields").click()
    headings = tab.locator("thead th")
    expect(headings).to_have_count(13, timeout=15_000)
    assert downloaded(tab, "CSV").splitlines()[0].count(b",") == 12
    for route in held:
        route.continue_()
    tab.wait_for_load_state()
    tab.get_by_label("Show 3 more fields").check()
    tab.get_by_role("button", name="All", exact=True).click()
    expect(headings).to_have_count(16, timeout=15_000)

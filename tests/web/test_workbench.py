"""Correcting a table by pointing, choosing among lists, undoing, and what outlives a restart."""

import json
from pathlib import Path

import pytest

import sitesift
from sitesift.extract import load
from sitesift.web import wrapper_drafts
from tests.extract.test_wrapper_files import RELEASED, TRAY
from tests.web.helpers import check, serving_in_background, submit, text_of, tree_of
from tests.web.test_extract import downloaded, lay_out, table_of

expect = pytest.importorskip("playwright.sync_api").expect
expect.set_options(timeout=15_000)

BOOKS = [
    ("Salt roads", "Ann Berg", "Lena Holm"),
    ("Night ferry", "Eva Lind", "Olaf Dahl"),
    ("The long thaw", "Tom Weir", "Rita Moss"),
]


def book(title, author, translator):
    return f"""<!doctype html><title>Books</title><nav><a href="/">Home</a> <a href="/help">Help</a></nav>
<main><h1>{title}</h1><p>Author: <span class="author">{author}</span></p>
<p>Translator: <span class="translator">{translator}</span></p><p>We post on every working day.</p></main>"""


def table(heading, captions, rows):
    body = "".join("<tr>" + "".join(f"<td>{cell}</td>" for cell in row) for row in rows)
    return f"<h2>{heading}</h2><table><tr>{''.join(f'<th>{each}</th>' for each in captions)}{body}</table>"


def results(count=8):
    riders = [
        (f'<a href="/riders/{n}">Rider {n}</a>', f"Club {n % 3}", f"{10 + n} min") for n in range(count)
    ]
    climbs = [("Fell pass", "812 m"), ("Long edge", "640 m"), ("Crow hill", "455 m")]
    tables = table("Riders", ("Rider", "Club", "Time"), riders) + table("Climbs", ("Climb", "Height"), climbs)
    return f"<!doctype html><title>Results</title><main><h1>Results</h1>{tables}</main>"


def open_pages(tab, site, *pages):
    """The frames of the workbench, once each listens for clicks."""
    for number, page in enumerate(pages):
        site[f"/{number}"] = page
    tab.goto("/extract")
    tab.get_by_label("Addresses of two").fill("\n".join(site.url(f"/{n}") for n in range(len(pages))))
    tab.get_by_text("Find the fields").click()
    expect(tab.locator("iframe[data-ready]")).to_have_count(len(pages))
    return [tab.frame_locator(f"iframe[title='Page {n}']") for n in range(1, len(pages) + 1)]


def column(tab, field):
    return tab.locator(f"#table td[data-field='{field}']")


def step(client, draft, path, **data):
    answer = client.post(draft.url.path + path, data=data)
    assert answer.status_code == 200, answer.text
    return answer


def undo(client, draft):
    return step(
        client, draft, "/undo", revision=tree_of(client.get(draft.url)).select_one("#undo").attr("value")
    )


def values(client, draft, field):
    return [row[field] for row in table_of(client, draft)]


def test_a_click_on_a_later_page_corrects_the_column_for_the_download_and_the_watch(tab, site, service):
    frames = open_pages(tab, site, *(book(*each) for each in BOOKS))
    translators = [each[2] for each in BOOKS]
    column(tab, "author").first.click()
    frames[1].get_by_text("Olaf Dahl").click()
    expect(column(tab, "author")).to_have_text(translators)
    expect(tab.locator("#said")).to_have_text("Corrected “author”, and 2 other cells followed.")
    expect(column(tab, "title")).to_have_text([each[0] for each in BOOKS])

    wrapper = sitesift.Wrapper.loads(downloaded(tab, "Download").decode())
    assert [wrapper.extract(book(*each))[0]["author"] for each in BOOKS] == translators
    tab.get_by_role("button", name="Watch these pages").click()
    expect(tab.locator(".flash")).to_have_text("Added 3 watches.")
    assert sorted(watch.fields["author"] for watch in service.watches.search()) == translators


def test_a_typed_value_corrects_and_a_refused_one_changes_nothing(tab, site):
    open_pages(tab, site, *(book(*each) for each in BOOKS))
    column(tab, "author").last.press("Enter")
    tab.get_by_label("The right value").fill("Nobody")
    tab.keyboard.press("Enter")
    expect(tab.locator("#refusal")).to_contain_text("'Nobody' is not on")
    expect(tab.locator("#undo")).to_be_disabled()
    tab.get_by_label("The right value").fill("Rita Moss")
    tab.keyboard.press("Enter")
    expect(column(tab, "author")).to_have_text([each[2] for each in BOOKS])
    expect(column(tab, "author").last).to_be_focused()


def test_every_step_is_undone_in_turn(tab, site):
    first, _ = open_pages(tab, site, *(book(*each) for each in BOOKS[:2]))
    headings = tab.locator("#table thead th")
    seen = [["source", "title", "author", "translator"]]

    def took(*names):
        expect(headings).to_have_text(["source", *names])
        seen.append(["source", *names])

    tab.get_by_label("Delete translator").click()
    took("title", "author")
    tab.get_by_label("Name of author").fill("by")
    took("title", "by")
    first.get_by_text("Salt roads").click()
    took("by")
    first.get_by_text("We post on every").click()
    took("by", "value")
    for names in reversed(seen[:-1]):
        tab.get_by_role("button", name="Undo").click()
        expect(headings).to_have_text(names)
    expect(tab.locator("#undo")).to_be_disabled()


def test_a_click_switches_the_whole_value_and_not_a_fragment_of_it(tab, site):
    def offer(name, euros, cents):
        price = f"<b class=price>€<i>{euros}</i>.{cents}</b>"
        return f"<title>Shop</title><main><h1>{name}</h1><p>Price: {price}</p></main>"

    first, _ = open_pages(tab, site, offer("Steel kettle", 19, 50), offer("Red lamp", 7, 25))
    expect(tab.locator("#table thead th")).to_have_text(["source", "title", "price"])
    tab.get_by_label("A value, as the first page shows it").fill("19")
    tab.get_by_role("button", name="Add", exact=True).click()
    expect(tab.locator("#said")).to_contain_text("Added")
    first.locator("i").click()
    expect(tab.locator("#said")).to_have_text("Turned “price” off.")
    first.locator("i").click()
    expect(column(tab, "price")).to_have_text(["€19.50", "€7.25"])


def test_a_click_in_the_second_table_reads_that_and_the_first_can_be_chosen_again(tab, site):
    [frame] = open_pages(tab, site, results())
    expect(column(tab, "Rider link").first).to_have_text(site.url("/riders/0"))
    assert site.url("/riders/7") in downloaded(tab, "CSV").decode()
    frame.get_by_text("Long edge").click()
    expect(column(tab, "Height")).to_have_text(["812 m", "640 m", "455 m"])
    tab.get_by_label("Rows").select_option(label="8 items: Results")
    expect(column(tab, "Time")).to_have_count(8)


def test_the_table_and_the_frame_keep_their_scroll_position(tab, site):
    [frame] = open_pages(tab, site, results(45))
    expect(frame.locator("[data-sitesift-field=on]").first).to_be_visible()
    scroller, body = tab.locator("#table .scrolls"), frame.locator("html")
    for each in (scroller, body):
        each.evaluate("element => element.scrollTo(0, 400)")
    tab.get_by_label("Use Club").uncheck()
    expect(column(tab, "Club")).to_have_count(0)
    assert [each.evaluate("element => element.scrollTop") for each in (scroller, body)] == [400, 400]


def test_one_detail_page_asks_for_a_second_and_keeps_what_was_clicked(tab, site):
    [frame] = open_pages(tab, site, book(*BOOKS[0]))
    frame.get_by_text("Lena Holm").click()
    expect(column(tab, "translator")).to_have_text(["Lena Holm"])
    site["/second"] = book(*BOOKS[1])
    tab.get_by_role("button", name="Add a second page").click()
    tab.keyboard.type(site.url("/second") + "\n")
    expect(tab.locator("#table thead th")).to_have_text(["source", "translator", "title", "author"])
    tab.wait_for_load_state()
    tab.get_by_role("button", name="Undo").click()
    expect(tab.locator("iframe")).to_have_count(1)


def test_a_draft_with_its_corrections_and_its_undo_outlives_a_restart(tab, site, service):
    frames = open_pages(tab, site, *(book(*each) for each in BOOKS[:2]))
    column(tab, "author").first.click()
    frames[0].get_by_text("Lena Holm").click()
    expect(column(tab, "author")).to_have_text(["Lena Holm", "Olaf Dahl"])
    with serving_in_background(service) as restarted:
        tab.goto(f"{restarted}/extract")
        tab.get_by_role("link", name=site.url("/0")).click()
        expect(tab.locator("td.corrected")).to_have_text(["Lena Holm"])
        expect(frames[1].get_by_text("Night ferry")).to_have_attribute("data-sitesift-field", "on")
        tab.get_by_role("button", name="Undo").click()
        expect(column(tab, "author")).to_have_text(["Ann Berg", "Eva Lind"])


def test_pages_that_look_like_lists_say_so(client):
    draft = lay_out(client, results(8), results(9))
    assert "These pages look like lists" in text_of(draft, "#advice")
    step(client, draft, "/rows", rows=tree_of(draft).select_one("[data-rows]").attr("data-rows"))
    assert len(table_of(client, draft)) == 17


def test_a_cell_of_a_list_is_corrected_on_the_second_page(client):
    draft = lay_out(client, results(8), results(9), records="on")
    row = tree_of(draft).select("#table tbody tr")[-1].attr("data-row")
    step(client, draft, "/corrections", field="Time", page=1, row=row, text="18")
    assert values(client, draft, "Time") == [str(10 + n) for count in (8, 9) for n in range(count)]


def test_a_whole_url_may_be_typed_for_a_relative_link(client, site):
    for number, each in enumerate(BOOKS[:2]):
        site[f"/{number}"] = book(*each) + f'<a href="sample/{number}.pdf">Read a sample</a>'
    draft = lay_out(client, urls=f"{site.url('/0')} {site.url('/1')}")
    step(client, draft, "/corrections", field="author", page=1, text=site.url("/sample/1.pdf"))
    assert values(client, draft, "author") == [site.url(f"/sample/{n}.pdf") for n in (0, 1)]


def test_undo_in_a_stale_tab_takes_nothing_back(client):
    draft = lay_out(client, *(book(*each) for each in BOOKS))
    for field in ("author", "translator"):
        step(client, draft, "/fields/remove", field=field)
    assert "another tab" in client.post(f"{draft.url.path}/undo", data={"revision": 1}).text
    assert list(table_of(client, draft)[0]) == ["source", "title"]


def test_the_last_field_can_be_deleted_and_brought_back(client):
    for draft in (lay_out(client, results()), lay_out(client, *(book(*each) for each in BOOKS))):
        fields = list(table_of(client, draft)[0])[1:]
        for field in fields:
            step(client, draft, "/fields/remove", field=field)
        assert "No field is on" in text_of(client.get(draft.url))
        undo(client, draft)
        assert list(table_of(client, draft)[0]) == ["source", fields[-1]]


def test_the_draft_that_was_changed_longest_ago_makes_room(client_with, monkeypatch):
    monkeypatch.setattr(wrapper_drafts, "MAX_DRAFTS", 2)
    client, pages = client_with(), [book(*each) for each in BOOKS[:2]]
    first = lay_out(client, *pages)
    second = lay_out(client, *pages)
    step(client, first, "/fields/remove", field="author")
    lay_out(client, *pages)
    assert [client_with().get(each.url).status_code for each in (first, second)] == [200, 404]


@pytest.fixture
def watched(client, site):
    """A draft of two pages that are watched already."""
    site["/0"], site["/1"] = (book(*each) for each in BOOKS[:2])
    draft = lay_out(client, urls=f"{site.url('/0')} {site.url('/1')}")
    step(client, draft, "/watch", every="1d")
    return draft


def watch_again(client, draft):
    return text_of(submit(client, client.get(draft.url), "form[action$='/watch']"), ".flash")


def test_watching_again_updates_the_watches_and_says_what_it_did(client, client_with, service, watched):
    assert watch_again(client, watched) == "2 watches had these fields already."
    step(client, watched, "/corrections", field="author", page=0, text="Lena Holm")
    assert watch_again(client_with(), watched) == "Updated 2 watches."
    watches = sorted(service.watches.search(), key=lambda watch: watch.id)
    assert [(each.fields["author"], each.options.every) for each in watches] == [
        ("Lena Holm", "1d"),
        ("Olaf Dahl", "1d"),
    ]
    assert not any(each.changed_at or check(service, each).alert for each in watches)
    service.watches.remove(watches[:1])
    assert watch_again(client, watched) == "Added 1 watch. 1 watch had these fields already."


def test_another_draft_updates_them_too_unless_they_would_lose_a_field(client, service, site, watched):
    draft = lay_out(client, urls=f"{site.url('/0')} {site.url('/1')}")
    step(client, draft, "/fields/remove", field="author")
    assert tree_of(client.get(draft.url)).select("[name=update][checked]") == []
    undo(client, draft)
    step(client, draft, "/fields", page=0, text="Help")
    assert watch_again(client, draft) == "Updated 2 watches."
    assert [len(json.loads(each.options.wrapper)["fields"]) for each in service.watches.search()] == [4, 4]


def test_a_corrected_list_updates_its_watch_with_no_false_alert(client, service, site):
    site["/results"] = results()
    draft = lay_out(client, results(9), urls=site.url("/results"), records="on")
    assert watch_again(client, draft) == "Added 1 watch. Left out 1 page: a file cannot be watched."
    row = tree_of(draft).select_one("#table tbody tr").attr("data-row")
    step(client, draft, "/corrections", field="Time", page=0, row=row, text="10")
    assert watch_again(client, draft).startswith("Updated 1 watch.")
    assert "Rider" not in text_of(client.get("/"))


def test_json_is_corrected_by_a_line_and_a_list_of_it_is_read(client):
    jugs = [{"name": f"Jug {n}", "left": 4 + n, "ordered": 20 + n} for n in range(4)]
    draft = lay_out(client, *map(json.dumps, jugs[:2]))
    step(client, draft, "/corrections", field="left", page=1, text="ordered: 21")
    assert values(client, draft, "left") == ["20", "21"]
    draft = lay_out(client, json.dumps(jugs))
    row = tree_of(draft).select_one("#table tbody tr").attr("data-row")
    step(client, draft, "/corrections", field="left", page=0, row=row, text="20")
    assert values(client, draft, "left") == ["20", "21", "22", "23"]


def test_a_click_takes_the_form_of_its_column(client, service):
    def offer(number):
        tags = "".join(f"<li>{word} {number}</li>" for word in ("Blue", "Tall"))
        uses = "".join(f"<li>{word} {number}</li>" for word in ("Soup", "Tea", "Milk"))
        return f"""<title>Shop</title><main><h1>Jug {number}</h1><p id=old>Price: €{20 + number}.00 each</p>
<p id=new>Price: €{10 + number}.00 each</p><h2>Tags</h2><ul class=tags>{tags}</ul>
<h2>Uses</h2><ol class=uses>{uses}</ol>
<a id=one href=/a/{number}>Manual</a> <a id=two href=/b/{number}>Leaflet</a>"""

    wrapper = sitesift.learn([offer(1)], {"price": "€21.00", "tags": ["Blue 1", "Tall 1"], "file": "/a/1"})
    service.wrappers.put("Shop", load(wrapper.dumps()))
    draft = lay_out(client, offer(1), offer(2), saved="Shop")
    for field, text, selector in (
        ("price", "Price: €12.00 each", "#new"),
        ("tags", "Tea 2", ".uses > li:nth-child(2)"),
        ("file", "Leaflet", "#two"),
    ):
        step(client, draft, "/corrections", field=field, page=1, text=text, selector=selector)
    assert list(table_of(client, draft)[0].values()) == ["0.html", "€11.00", "Soup 1; Tea 1; Milk 1", "/b/1"]


@pytest.mark.parametrize(
    "data",
    [{"field": "gone"}, {"page": 7}, {"row": 5}, {"selector": "p >> ["}, {"selector": "h6", "text": ""}],
    ids=["field", "page", "row", "selector", "no text"],
)
def test_a_bad_correction_is_refused_and_changes_nothing(client, data):
    draft = lay_out(client, *(book(*each) for each in BOOKS))
    before, sent = table_of(client, draft), {"field": "author", "page": 0, "text": "Lena Holm"} | data
    assert client.post(f"{draft.url.path}/corrections", data=sent).status_code == 400
    assert table_of(client, draft) == before


def test_wrappers_of_the_first_release_open_as_they_were(client, service):
    folder = Path(__file__).parent.parent / "extract" / "records" / "fixtures"
    menu, of_menu = ((folder / name).read_text("utf-8") for name in ("menu.html", "menu-v1.json"))
    for page, text in ((menu, of_menu), (TRAY, RELEASED)):
        service.wrappers.put("Old", load(text))
        draft = lay_out(client, page, saved="Old")
        opened = sitesift.Wrapper.loads(client.get(f"{draft.url.path}/wrapper.json").text)
        assert opened.extract(page) == sitesift.Wrapper.loads(text).extract(page) != []
        assert list(table_of(client, draft)[0]) == ["source", *opened.fields]


def test_a_click_on_a_picture_adds_its_address(tab, site):
    photo = "<img src=/photo.png width=80 height=80>"
    first, _ = open_pages(tab, site, *(book(*each).replace("<h1>", photo + "<h1>") for each in BOOKS[:2]))
    first.locator("img").click()
    expect(column(tab, "image")).to_have_text([site.url("/photo.png")] * 2)


def test_a_refusal_does_not_use_a_field_s_old_name(client):
    draft = lay_out(client, *(book(*each) for each in BOOKS))
    step(client, draft, "", key="author", name="by", on="author")
    refusal = client.post(
        f"{draft.url.path}/corrections", data={"field": "author", "page": 0, "text": "Nobody"}
    )
    assert "is not on" in refusal.text
    assert "author" not in refusal.text


def saved_draft(client, service, pages, example):
    service.wrappers.put("Shop", load(sitesift.learn(pages[:1], example).dumps()))
    return lay_out(client, *pages, saved="Shop")


def test_a_click_on_a_linked_picture_or_text_means_what_its_column_holds(client, service):
    pages = [
        f"""<title>Shop</title><main><h1>Jug {n}</h1><a href=/a/{n}>Manual</a><img src=/logo{n}.png>
<a href=/b/{n}><img id=photo src=/photo{n}.png></a><p><a id=maker href=/makers/{n}>Maker {n}</a>"""
        for n in (1, 2)
    ]
    draft = saved_draft(client, service, pages, {"link": "/a/1", "picture": "/logo1.png"})
    for field, text, selector, meant in (
        ("link", "", "#photo", "/b/2"),
        ("picture", "", "#photo", "/photo2.png"),
        ("picture", "Maker 1", "#maker", "Maker 2"),
    ):
        step(client, draft, "/corrections", field=field, page=0, text=text, selector=selector)
        assert values(client, draft, field)[1] == meant


def test_a_click_on_one_of_several_labelled_facts_takes_no_other(client, service):
    pages = [
        f"""<title>Jobs</title><main><h1>Job {n}</h1><ul><li>Early {n}<li>Late {n}</ul>
<dl><dt>Firm<dd id=firm>Holm {n}<dt>Place<dd>Town {n}<dt>Hours<dd>3{n} a week</dl>"""
        for n in (1, 2)
    ]
    draft = saved_draft(client, service, pages, {"notes": ["Early 1", "Late 1"]})
    step(client, draft, "/corrections", field="notes", page=0, text="Holm 1", selector="#firm")
    assert values(client, draft, "notes")[0] == "Holm 1"


def programme(*days):
    def rows(day):
        shows = (f"<tr><td>Play of {day[:3]} {n}<td>Stage {n}<td>1{n}:00" for n in range(5))
        return f"<tr><th colspan=3>{day}{''.join(shows)}"

    return f"<title>Shows</title><main><h1>Shows</h1><table>{''.join(map(rows, days))}</table></main>"


def test_a_heading_that_is_clicked_on_another_page_goes_to_the_rows_under_it(tab, site):
    frames = open_pages(tab, site, programme("Monday", "Tuesday"), programme("Friday", "Sunday"))
    tab.get_by_label("Rows").select_option(index=1)
    tab.get_by_role("gridcell", name="Stage 0").first.click()
    frames[1].get_by_text("Sunday").click()
    expect(tab.locator("td.corrected")).to_have_text(["Sunday"])
    expect(tab.locator("tr:has(td.corrected)")).to_contain_text("Play of Sun 0")


def test_a_click_between_the_items_does_not_wipe_the_column(client):
    shows = [f"<li class=show><b>Play {n}</b> <i>Stage {n}</i> <u>1{n}:00</u></li>" for n in range(8)]
    shows.insert(7, "<p id=advert>Buy a season ticket</p>")
    draft = lay_out(client, f"<title>Shows</title><main><ul>{''.join(shows)}</ul></main>", records="on")
    before, row = table_of(client, draft), tree_of(draft).select("#table tbody tr")[-1]
    sent = {"field": row.select_one("td").attr("data-field"), "page": 0, "row": row.attr("data-row")}
    sent |= {"text": "Buy a season ticket", "selector": "#advert"}
    assert "in no row" in client.post(f"{draft.url.path}/corrections", data=sent).text
    assert table_of(client, draft) == before


def test_a_rule_follows_a_renamed_field_and_keeps_a_needed_one(client, service, site, watched):
    for watch in service.watches.search():
        service.watches.edit(watch, None, {"when": "not (author contains author) or title changes"})
    for name in ("by", "written by"):
        step(client, watched, "", key="author", name=name, on="author")
        assert watch_again(client, watched) == "Updated 2 watches."
    rule = 'not ( "written by" contains author ) or title changes'
    assert [watch.options.when for watch in service.watches.search()] == [rule, rule]
    assert not any(watch.changed_at for watch in service.watches.search())
    step(client, watched, "/fields/remove", field="author")
    assert "rule needs “written by”" in client.post(f"{watched.url.path}/watch").text


def test_a_change_since_the_last_check_is_not_lost_in_an_update(client, service, site, watched):
    site["/0"] = book("Salt roads, revised", *BOOKS[0][1:])
    step(client, watched, "/corrections", field="author", page=0, text="Lena Holm")
    assert watch_again(client, watched) == "Updated 2 watches."
    inbox = text_of(client.get("/"))
    assert "Salt roads, revised" in inbox
    assert "Ann Berg" not in inbox


def test_tabs_that_were_opened_before_the_watches_neither_double_nor_reset_them(client, service, site):
    site["/0"], site["/1"] = (book(*each) for each in BOOKS[:2])
    first, second = (lay_out(client, urls=f"{site.url('/0')} {site.url('/1')}") for _ in range(2))
    step(client, first, "/watch", every="1d")
    step(client, second, "/fields", page=0, text="Help")
    for stale in (first, second):
        submit(client, stale, "form[action$='/watch']")
        assert [watch.options.every for watch in service.watches.search()] == ["1d", "1d"]


def test_an_unticked_box_adds_watches_beside_the_others(client, service, site, watched):
    draft = lay_out(client, urls=f"{site.url('/0')} {site.url('/1')}")
    step(client, draft, "/fields", page=0, text="Help")
    submit(client, draft, "form[action$='/watch']", update="")
    assert len(service.watches.search()) == 4


def test_a_new_item_since_the_last_check_is_not_lost_in_an_update(client, site):
    site["/results"] = results()
    draft = lay_out(client, urls=site.url("/results"))
    watch_again(client, draft)
    site["/results"] = results(9)
    row = tree_of(draft).select_one("#table tbody tr").attr("data-row")
    step(client, draft, "/corrections", field="Time", page=0, row=row, text="10")
    assert watch_again(client, draft) == "Updated 1 watch."
    inbox = text_of(client.get("/"))
    assert "Rider 8" in inbox
    assert "Rider 7" not in inbox


def test_a_click_in_the_second_of_two_like_tables_reads_its_rows(client):
    def sprint(name):
        riders = [(f"{name} rider {n}", f"Club {n % 3}", f"{10 + n} points") for n in range(5)]
        return table(f"Sprint at {name}", ("Rider", "Club", "Points"), riders)

    page = results(20).replace("</main>", f"<div>{sprint('Fell')}{sprint('Crow')}</div></main>")
    draft = lay_out(client, page)
    for name, place in (("Crow", "last-of-type"), ("Fell", "first-of-type")):
        selector = f"div > table:{place} tr:nth-child(2) > td"
        answer = step(client, draft, "/fields", page=0, text=f"{name} rider 0", selector=selector)
        assert f"{name} rider 4" in values(client, draft, "Rider")
        assert "Rider 0" not in values(client, draft, "Rider")
    assert text_of(answer, "option[selected]").startswith(f"{len(table_of(client, draft))} rows")

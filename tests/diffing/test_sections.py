"""A move is a change of content only where it puts a block under another title."""

import pytest

from sitesift import diff
from sitesift.render.summary import summarize

LAYOUTS = {
    "headings": ("<h2>{}</h2><ul>{}</ul>", "<li>{}"),
    "paragraphs": ("<h2>{}</h2>{}", "<p>{} is on this list for now."),
    "short paragraphs": ("<section><h2>{}</h2>{}</section>", "<p>{}"),
    "bold lines": ("<p><b>{}</b></p><ul>{}</ul>", "<li>{}"),
    "summaries": ("<details><summary>{}</summary><ul>{}</ul></details>", "<li>{}"),
    "captions": ("<table><caption>{}</caption>{}</table>", "<tr><td>{}<td>Europe"),
    "spanning rows": ("<table><tr><th colspan=2>{}{}</table>", "<tr><td>{}<td>Europe"),
    "subsections": ("<h2>{}</h2><h3>Europe</h3><ul>{}</ul>", "<li>{}"),
    "bold lines over paragraphs": ("<p><strong>{}</strong></p>{}", "<p>{} is on this list for now."),
    "boxes": ("<div><div class=box-title>{}</div>{}</div>", "<div>{} is on this list for now.</div>"),
    "legends": ("<fieldset><legend>{}</legend>{}</fieldset>", "<p>{} is on this list for now."),
    "nested lists": ("<ul><li>{}<ul>{}</ul></ul>", "<li>{}"),
}
CARD = "<article><span>{0} desk</span><h3>News from {0}</h3><p>All about {0}.</p><p>Read more</p></article>"


def page(green, red, layout="headings", titles=("Green list", "Red list")):
    section, item = LAYOUTS[layout]
    lists = ("".join(map(item.format, names.split())) for names in (green, red))
    return f"<h1>Travel</h1>{''.join(map(section.format, titles, lists))}<footer>Town hall</footer>"


def content(old, new):
    return [change for change in diff(old, new).changes if change.kind == "content"]


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize(
    ("old", "new"),
    [
        (
            ("Iceland Portugal Spain", "Brazil India Turkey"),
            ("Iceland Spain", "Brazil India Portugal Turkey"),
        ),
        (("Iceland Malta Portugal", "Turkey Uganda"), ("Iceland Malta", "Portugal Turkey Uganda")),
        (("Portugal Spain", "Brazil India"), ("Spain", "Brazil India Portugal")),
    ],
    ids=["middle", "across the title", "first to last"],
)
def test_an_item_that_goes_to_another_list_names_both(layout, old, new):
    for before, after, titles in [
        (old, new, "“Green list” to “Red list”"),
        (new, old, "“Red list” to “Green list”"),
    ]:
        summary = summarize(content(page(*before, layout), page(*after, layout)))
        assert summary.startswith("Portugal")
        assert summary.endswith(f": moved from {titles}")


def test_items_that_go_together_are_told_together():
    changes = content(page("Chad Mali Peru", "Oman"), page("", "Oman Chad Mali Peru"))
    assert summarize(changes) == "Chad, Mali, Peru: moved from “Green list” to “Red list”"
    assert changes[0].to_json()["old_heading"] == "Green list"


def test_a_card_that_goes_to_another_section_is_a_change():
    hull, bath, york = map(CARD.format, ["Hull", "Bath", "York"])
    old, new = (
        f"<h2>Open</h2>{hull}{bath}<h2>Closed</h2>{york}",
        f"<h2>Open</h2>{bath}<h2>Closed</h2>{york}{hull}",
    )
    assert summarize(content(old, new)).endswith("moved from “Open” to “Closed”")


@pytest.mark.parametrize("title", ["## {}", "{}:"])
def test_a_line_that_goes_under_another_title_of_a_text_is_a_change(title, tmp_path):
    green, red = title.format("Green"), title.format("Red")
    (old := tmp_path / "old.txt").write_text(f"{green}\n- Malta\n- Peru\n{red}\n- Chad\n- Oman\n")
    (new := tmp_path / "new.txt").write_text(f"{green}\n- Peru\n{red}\n- Chad\n- Oman\n- Malta\n")
    assert [(change.new, change.old_heading) for change in content(old, new)] == [("- Malta", green)]


def test_titles_that_swap_are_a_change():
    lists = "Iceland Malta Spain", "Brazil India Turkey"
    assert content(page(*lists), page(*lists, titles=("Red list", "Green list")))


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_new_order_within_a_list_or_of_whole_lists_is_none(layout):
    old = page("Iceland Malta Spain", "Brazil India", layout)
    assert not content(old, page("Iceland Spain Malta", "Brazil India", layout))
    assert not content(old, page("Brazil India", "Iceland Malta Spain", layout, ("Red list", "Green list")))


@pytest.mark.parametrize("order", ["Bath Hull York Ely", "Ely Bath Hull York", "York Hull Ely Bath"])
def test_cards_in_a_new_order_are_none(order):
    old, new = (
        "<h1>News</h1>" + "".join(map(CARD.format, names.split())) for names in ("Hull Bath Ely York", order)
    )
    assert not content(f"{old}<p>Older news", f"{new}<p>Older news")


def test_a_menu_that_moves_whole_is_none():
    menu, text = "<ul><li>Home<li>Help</ul>", "<h1>Tea</h1><p>Hot, and in a pot.<p>Town hall"
    assert not content(f"<p>Welcome{menu}{text}", f"<p>Welcome{text}{menu}")


def test_a_sorted_block_keeps_its_heading():
    [change] = diff("<h2>Tea</h2><p>Assam costs 4", "<h2>Tea</h2><p>Assam costs 5", filters="sort").changes
    assert change.heading == "Tea"

"""Text that a class or a style sheet hides, shows or strikes out."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sitesift import diff


def content(old, new, **scope):
    return [(c.op, c.old, c.new) for c in diff(old, new, **scope).changes if c.kind == "content"]


def toggled(css, name, markup="<p class='note {}'>Sold out</p>"):
    return (f"<style>{css}</style><h1>Jug</h1>{markup.format(classes)}" for classes in ("", name))


@pytest.mark.parametrize(
    ("css", "name"),
    [
        *(
            ("", name)
            for name in ("hidden", "d-none", "is-hidden", "hide", "invisible", "hidden hover:underline")
        ),
        (".off { display: none }", "off"),
        ("/* a { } */ p.note.off, a::after { DISPLAY: none !important }", "off"),
        (".off { visibility: hidden }", "off"),
        ("@media screen { .off { display: none } }", "off"),
        (".off:where(.note) { display: none }", "off"),
        ("body > .off { display: none }", "off"),
        (".note { display: block } .off { display: none }", "off"),
        (".off { display: none !important } p.note.off { display: block }", "off"),
        (".off { display: none } @media print { .off { display: block } }", "off"),
    ],
)
def test_a_class_that_hides_a_block_removes_it(css, name):
    shown, hidden = toggled(css, name)
    assert content(shown, hidden) == [("removed", "Sold out", None)]
    assert content(hidden, shown) == [("added", None, "Sold out")]


@pytest.mark.parametrize(
    ("css", "name"),
    [
        ("", "hidden md:block"),
        ("", "d-none d-md-block"),
        ("", "sr-only"),
        ("@media (max-width: 600px) { .off { display: none } }", "off"),
        (".off { display: none } @media (min-width: 600px) { .off { display: block } }", "off"),
        (".off { display: none } .note.off { display: block }", "off"),
        (".off:hover, .off::before { display: none }", "off"),
        (".off { display: none; } }{ .off[ { display: none }", "other"),
    ],
)
def test_a_class_that_hides_it_only_at_times_is_cosmetic(css, name):
    assert diff(*toggled(css, name)).kinds == ["cosmetic"]


@pytest.mark.parametrize("sheet", ["<style media=print>{}</style>", "<noscript><style>{}</style></noscript>"])
def test_a_sheet_for_other_readers_is_not_applied(sheet):
    sheet = sheet.format(".off { display: none }")
    assert not content(f"{sheet}<p>Sold out", f"{sheet}<p class=off>Sold out")


def test_a_state_on_a_parent_decides_which_child_shows():
    css = ".sold { display: none } .gone .sold { display: block } .gone .buy { display: none }"
    pages = toggled(css, "gone", "<div class='{}'><p class=buy>Buy now<p class=sold>Sold out</div>")
    assert content(*pages) == [("removed", "Buy now", None), ("added", None, "Sold out")]


def test_an_edit_of_the_sheet_alone_is_seen_in_a_selected_part():
    old, new = (f"<style>.{name} {{ display: none }}</style><div class=a><p>Closed</div>" for name in "ab")
    assert content(old, new, select="p") == [("added", None, "Closed")]


def test_a_sheet_that_moves_between_the_page_and_a_file_shows_and_hides_nothing():
    sheet = ".off { display: none }" + "".join(f".c{n} {{ margin: {n}px }}" for n in range(200))
    heads = f"<style>{sheet}</style>", "<link rel=stylesheet href=/site.css>"
    assert not content(*(f"{head}<p class=off>Choose a language" for head in heads))


def test_a_sheet_may_undo_a_utility_class():
    pages = toggled(".on .hide { display: block }", "on", "<div class='{}'><p class=hide>Sold out</div>")
    assert content(*pages) == [("added", None, "Sold out")]


def test_a_dialog_may_have_a_first_level_heading_of_its_own():
    pages = toggled("", "hidden", "<div class='{}'><h1>Recall</h1></div>")
    assert content(*pages) == [("removed", "Recall", None)]


def test_hidden_words_are_told_from_the_same_words_beside_them():
    old, new = (
        f"<p>Size 10 <b class='{name}'>1</b> left<br><br>Or <b class='{name}'>1</b>" for name in ("", "hide")
    )
    assert content(old, new) == [("changed", "Size 10 1 left", "Size 10 left"), ("changed", "Or 1", "Or")]


def test_words_within_a_block_are_told_as_an_edit():
    row = "<p>The pool is <b class={}>open</b><b class={}>closed</b> today"
    assert content(row.format("on", "hide"), row.format("hide", "on")) == [
        ("changed", "The pool is open today", "The pool is closed today")
    ]


def test_an_edit_under_a_class_still_counts_since_another_sheet_may_show_it():
    assert content("<p class=hidden>19.99", "<p class=hidden>17.49")


def test_a_page_that_is_hidden_until_it_has_loaded_is_read_as_shown():
    assert not content(
        *(f"<div class='{name}'><h1>Jug</h1><p>Sold out</div>" for name in ("app", "app hidden"))
    )


@pytest.mark.parametrize(
    "struck",
    [
        "<p><s>Concert on 5 May</s></p>",
        "<p><del>Concert <b>on</b> 5 May</del></p>",
        "<del><p>Concert on 5 May</p></del>",
        "<p style='text-decoration: line-through'>Concert on 5 May</p>",
        "<p class=line-through>Concert on 5 May</p>",
        "<style>.x { text-decoration: red line-through }</style><p class=x>Concert on 5 May</p>",
    ],
)
def test_a_block_that_is_struck_out_says_so(struck):
    expected = ("Concert on 5 May", "Concert on 5 May [struck out]")
    assert content("<p>Concert on 5 May", struck) == [("changed", *expected)]
    assert content(struck, "<p>Concert on 5 May") == [("changed", *expected[::-1])]


def test_a_stroke_that_moves_to_other_words_names_them():
    assert content("<p>Sizes <s>S</s> M <img src=a.png> L", "<p>Sizes S M <img src=a.png> <s>L</s>") == [
        ("changed", "Sizes S M L [struck out: S]", "Sizes S M L [struck out: L]")
    ]


def test_one_way_of_striking_out_for_another_is_no_change_of_content():
    assert not content("<p>Was <s>20</s>", "<p>Was <span style='text-decoration:line-through'>20</span>")


CELLS = st.sampled_from(["", "X", "7 views", "<s>X</s>", "<b class=hidden>X</b>"])
TABLES = st.lists(st.lists(CELLS, min_size=3, max_size=3), max_size=3).map(
    lambda rows: "<table>" + "".join("<tr><td>Batch" + "".join(f"<td>{cell}" for cell in row) for row in rows)
)


@given(TABLES, TABLES, st.sampled_from(["ignore", "ignore_text", "ignore_regex"]))
def test_an_ignore_that_matches_nothing_hides_nothing(old, new, option):
    assert diff(old, new, **{option: "zzz"}).changes == diff(old, new).changes


@pytest.mark.parametrize(
    "scope", [{"ignore_regex": r"\d+ views"}, {"filters": "sort"}, {"filters": "keep:Batch"}], ids=str
)
def test_a_mark_that_changes_column_is_seen_in_a_row_that_a_pattern_touches(scope):
    row = "<table><tr><td>Batch 7<td>{}<td>{}<td>9 views</table>"
    assert content(row.format("X", ""), row.format("", "X"), **scope)

import json
from collections import Counter
from html import escape

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sitesift.api.diffs import diff
from sitesift.diffing import compare, word_spans
from sitesift.document import read
from sitesift.model.changes import Kind
from sitesift.model.pages import Page
from sitesift.render.pages import highlighted
from sitesift.render.summary import summarize, summarize_fields

REFUNDS = "Refunds are paid within {} days of the return reaching our warehouse"
words = st.sampled_from(["oak", "ash", "5", "19.99", "é", "<", "&", "the", "sold out"])
sentences = st.lists(words, min_size=1, max_size=6).map(" ".join)
elements = st.lists(st.tuples(st.sampled_from(["p", "h2", "div", "blockquote"]), sentences), max_size=8)
PIECES = "<p> </p> <div> </div> <b> </b> <table><tr><td> <td> <tr> </table> <ol><li> <li> </ol> <h2>"
PIECES += " <pre> <br> <svg> <a/href=x> </a> <i/hidden>"
PIECES += " <style> <script> </script> <!-- --> <template> <select><option> <title> <xmp>"
PIECES += " <p/class=c> <img/src=x> <?x> <x<y> <textarea> <frameset> &amp; &#5; one two 5"
soups = st.lists(st.sampled_from([*PIECES.split(), " ", "\n"]), max_size=25).map(
    lambda parts: "<html>" + "".join(parts)
)


def told(old, new):
    return [(change.kind, change.op, change.old, change.new) for change in diff(old, new).changes]


@given(st.text("ab 1,.月"), st.text("ab 1,.月"))
def test_word_spans_spell_both_texts(old, new):
    spans = word_spans(old, new)
    assert "".join(text for op, text in spans if op != "added") == old
    assert "".join(text for op, text in spans if op != "removed") == new


@given(elements, elements)
def test_the_changes_rebuild_the_new_page_from_the_old(old, new):
    pages = (
        "<body>" + "".join(f"<{name}>{escape(text)}</{name}>" for name, text in page) for page in (old, new)
    )
    content = [change for change in diff(*pages).changes if change.kind is Kind.CONTENT]
    rebuilt = Counter(" ".join(text for _, text in old).split())
    for change in content:
        rebuilt.subtract((change.old or "").split())
        rebuilt.update((change.new or "").split())
    assert rebuilt == Counter(" ".join(text for _, text in new).split())


@given(elements, st.randoms(use_true_random=False))
def test_a_page_equals_itself_however_it_is_spelled(page, source):
    def spelled():
        markup = ""
        for name, text in page:
            attributes = source.sample(["class=a", source.choice(["title='t'", 'TITLE="t"'])], 2)
            letters = (source.choice([escape(letter), f"&#{ord(letter)};"]) for letter in text)
            body = "".join(letter + source.choice(["", "", "<!-- c -->", "\u200b"]) for letter in letters)
            body = body.replace("> ", ">" + source.choice(["\n", "&nbsp;", "  "]))
            markup += f"<{source.choice([name, name.upper()])} {' '.join(attributes)}>{body}</{name}>"
            markup += source.choice(["", "\r\n\t"])
        return read(Page(f"<body>{markup}".encode(source.choice(["utf-8", "utf-8-sig", "utf-16"]))))

    assert spelled().same_as(spelled())


@given(soups, soups)
def test_any_tag_soup_is_compared_and_shown(old, new):
    old, new = read(Page.of_markup(old)), read(Page.of_markup(new))
    found = compare(old, new)
    assert not compare(old, old)
    assert found or old.hashes["structural"] == new.hashes["structural"]
    assert "<script" not in highlighted(old, new, found.changes).merged


def test_an_added_element_is_one_structural_change_whatever_it_holds():
    assert told("<table><tr><td>a</table>", "<table><tr class=new><td><b>b</b><td>c<tr><td>a</table>") == [
        ("content", "added", None, "b c"),
        ("structural", "added", None, "<tr>"),
    ]


def test_a_block_that_moved_and_was_edited_is_both():
    old, new = REFUNDS.format(30), REFUNDS.format(14)
    assert told(f"<p>{old}<p>a<p>b", f"<p>a<p>b<p>{new}") == [
        ("content", "changed", old, new),
        ("structural", "moved", old, new),
    ]


def test_one_more_of_the_same_block_is_added():
    assert told("a\nb", "a\nb\na") == [("content", "added", None, "a")]


def test_unlike_blocks_are_removed_and_added_but_figures_are_changed():
    assert [op for _, op, _, _ in told("<p>In stock<hr>19.99", "<p>Sold out<hr>17.49")] == [
        "removed",
        "added",
        "changed",
    ]


def test_a_hidden_block_is_removed_and_a_shown_one_added():
    text = REFUNDS.format(30)
    assert told(f"<p>{text}", f"<p hidden>{text}") == [("content", "removed", text, None)]
    assert told(f"<p hidden>{text}", f"<p>{text}") == [("content", "added", None, text)]


def test_a_json_value_is_followed_by_its_record_and_key():
    oak, ash = {"name": "Oak", "state": "in stock"}, {"name": "Ash", "state": "in stock"}
    changes = diff(json.dumps([oak, ash]), json.dumps([ash, oak | {"state": "gone"}])).changes
    assert [(c.op, c.new, c.heading) for c in changes if c.kind == "content"] == [
        ("changed", "state: gone", "Oak")
    ]


def test_a_place_counts_the_segments_of_its_kind():
    markup = "<h1>a</h1><p class={0}><a href=/{0}>Item {0}</a><script>go({0})</script>"
    old, new = (read(Page.of_markup(markup.format(number))) for number in (1, 2))
    found = compare(old, new)
    assert found.kinds == list(Kind)
    for change in found.changes:
        assert old.segments(change.kind)[change.place.old_index] == change.old
        assert new.segments(change.kind)[change.place.new_index] == change.new


@pytest.mark.parametrize(
    ("old", "new", "summary"),
    [
        ("<p>Price: 19.99 EUR", "<p>Price: 17.49 EUR", "Price: 19.99 → 17.49 EUR"),
        ("<p>In stock", "<p>Sold out", "In stock → Sold out"),
        ("<ul><li>a", "<ul><li>a<li>b<li>c<li>d", "Added “b”, “c”, “d”"),
        ("<p>We share data", "<p>We never share data", "We share data → We never share data"),
        (
            "<p>We can ship to any address abroad",
            "<p>We can't ship to any address abroad",
            "We “can” → “can't” ship to any address abroad",
        ),
        (
            "<p>Write to us at any time of day.",
            "<p>Write to us at any time of day or night.",
            "Added “or night” in “Write to us at any time of day or night.”",
        ),
        (
            "<p>We never pass on your address",
            "<p>We pass on your address",
            "We never pass on your address → We pass on your address",
        ),
        ("<h1>Teapot</h1><p>Now 24.50 EUR", "<h1>Teapot</h1><p>Now 21.00 EUR", "Now 24.50 → 21.00 EUR"),
        ("<ul><li><h2>Jug</h2><p>9.75 EUR", "<ul><li><h2>Jug</h2><p>8.50 EUR", "Jug: 9.75 → 8.50 EUR"),
        ("<img src=/a.png alt=Menu>", "<img src=/b.png alt=Menu>", "Image changed: Menu"),
        (
            "<ul><li>Kept<li>Old story</ul>",
            "<ul><li>The harbour reopens<li>Kept</ul>",
            "Added “The harbour reopens” (and 1 more)",
        ),
        (
            "<p>We never share your address.",
            "<p>We may share your address with partners.",
            "We “never” → “may” share your address with partners.",
        ),
        ("<p>a", "<p class=b>a", "1 cosmetic change"),
        (
            REFUNDS.format(30),
            REFUNDS.format(14),
            "Refunds are paid within 30 → 14 days of the return reaching our warehouse",
        ),
    ],
)
def test_a_summary_says_the_change(old, new, summary):
    assert summarize(diff(old, new).changes) == summary


def test_a_summary_of_fields_names_those_that_changed():
    assert (
        summarize_fields({"price": "19.99", "a": "x"}, {"price": "17.49", "a": "x"}) == "price 19.99 → 17.49"
    )

"""The two ways round a full reading must never change what it would find."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sitesift.compare.differences import compare
from sitesift.document import read
from sitesift.document.html.blanking import without_tokens
from sitesift.document.retouching import read_like
from sitesift.model.pages import Page

PLACES = [
    "<title>{}</title>",
    "<h2>{}</h2><p>4.00</p>",
    "<p>From <b>{}</b> a week</p>",
    "<p><span>Tea</span><span>{}</span></p>",
    "<table><tr><td>Rent</td><td>{}</td></tr></table>",
    "<table>{}<tr><td>Stray</td></tr></table>",
    "<ul><li>{}</li><li>Lamp</li></ul>",
    "<pre>{}</pre>",
    "<p>Shown <span hidden>{}</span></p>",
    "<script>say('{}')</script>",
    "<textarea>{}</textarea>",
    '<img alt="a > {}">',
    "<!-- {} -->",
    '<input type="hidden" value="{}">',
]
TEXTS = st.sampled_from(
    ["19.99", "17.49", "Tea", "tea", " pot ", "", " ", "a\nb", "R&amp;D", "茶", "- x", "Lamp"]
)


@given(st.lists(st.tuples(st.sampled_from(PLACES), TEXTS, TEXTS), min_size=1, max_size=3))
def test_a_patched_reading_gives_the_same_changes_as_a_full_one(parts):
    old, new = (
        Page.of_markup("<body>" + "".join(part[0].format(part[side]) for part in parts)) for side in (1, 2)
    )
    twin = read(new)
    assert compare(read_like(old, twin), twin).changes == compare(read(old), twin).changes


def test_an_edited_figure_is_not_parsed_again():
    old, new = (Page.of_markup(f"<h1>Rooms</h1><p>From <b>{price}</b> a week</p>") for price in (80, 95))
    twin = read(new)
    patched = read_like(old, twin)

    assert patched.marks is twin.marks
    assert patched.hashes == read(old).hashes


@pytest.mark.parametrize(
    "markup",
    [
        "<p>Hello<!-- built in {} ms -->",
        '<input name="csrf" type="hidden" value="{}">',
        "<INPUT TYPE=hidden VALUE={}>",
        '<meta name="csrf-token" content="{}">',
        '<script nonce="{}">go()</script>',
    ],
)
def test_a_token_is_blanked(markup):
    assert without_tokens(markup.format(1).encode()) == without_tokens(markup.format(2).encode())


@pytest.mark.parametrize(
    "markup",
    [
        "<script><!-- go({}) --></script>",
        '<textarea><input type="hidden" value="{}"></textarea>',
        '<input data-type="hidden" value="{}">',
        '<input title="type=hidden " value="{}">',
        '<code>&lt;script nonce="{}"&gt;</code>',
        '<meta name="description" content="{}">',
    ],
)
def test_what_only_looks_like_a_token_is_kept(markup):
    assert without_tokens(markup.format(1).encode()) != without_tokens(markup.format(2).encode())

from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sitesift import extract
from sitesift.document import read
from sitesift.document.html.tokens import RAW_TEXT_ELEMENTS
from sitesift.document.parsed import ParsedPage
from sitesift.extract.products import find_offer
from sitesift.model.pages import Page


def tree_of(markup):
    return ParsedPage(Page.of_markup(f"<!doctype html>{markup}")).tree


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("<p>a<b>b</b>c", "\nabc"),
        ("<p>a <b>b</b><i> c</i>", "\na b c"),
        ("<p><b>a</b> <img><b>b</b>", "\na b"),
        ("<p>a<br>b", "\na\nb"),
        ("<div><p><b>a</b></p>b<p><b>c</b></div>", "\na\nb\nc"),
        ("<span>a<b><div></div></b></span>b", "\na\nb"),
        ("<p>a<script>x</script><!-- y --><svg><title>z</title></svg>b", "\nab"),
        ("<p>a<svg><desc>z</desc><text>b<tspan>c</tspan></text></svg>", "\na\nbc"),
        ("<p>a<b>\u200b</b>b", "\na b"),
    ],
)
def test_text_runs_are_parted_as_a_browser_parts_them(markup, text):
    assert "".join(each.gap + each.text for each in tree_of(markup).text_runs) == text


def test_a_node_is_the_same_however_it_is_reached():
    tree = tree_of("<div><p>a</p><o:p class=x>b<i>c</i></o:p><hr></div>d")
    (node,) = tree.at("/html/body/div/o:p")
    assert (node.start, node.end) == (1, 3)
    assert tree.named(".x", 5) == [node] == [tree.text_runs[1].node] == node.parent.children[1:2]
    assert [tree.text_of(each) for each in tree.nodes[3:]] == ["a bc", "a", "bc", "c", ""]


def test_linked_data_follows_the_page():
    tree = tree_of('<script type="application/ld+json">{"@type": "Book", "title": "b"}</script><p>a')
    assert [each.node.path for each in tree.text_runs] == ["/html/body/p", "/json/Book/title"]
    assert tree.text_of(tree.at("/html")[0]) == "a"
    assert tree.paths_to("title") == ["/json/Book/title"]


def test_sloppy_linked_data_is_read_as_the_price_finder_reads_it():
    tree = tree_of('<script type="application/ld+json">{"@type": "Book", /* sic */ "price": 9.50,};</script>')
    assert [(each.node.path, each.text) for each in tree.text_runs] == [("/json/Book/price", "9.50")]


def test_what_is_never_seen_has_no_node_and_stays_in_the_dom():
    markup = "<h1>Tea</h1><p class=x>$4<script>x</script><svg><a class=x>y</a></svg><template><p>z</template>"
    page = ParsedPage(Page.of_markup(markup))
    before = page.dom.html
    assert [node.tag for node in page.tree.nodes] == ["html", "head", "body", "h1", "p"]
    assert page.tree.named(".x", 5) == page.tree.select("p")
    assert find_offer(page)["price"] == "4.00"
    assert page.dom.html == before


@pytest.mark.parametrize(
    "markup",
    [
        "<p>a<p hidden>b<p style='DISPLAY: none'>c<p style='visibility: hidden'>d",
        "<p hidden style='display: block'>a<dialog>b</dialog><dialog open>c</dialog>",
        "<div hidden><p>a<div class=accordion hidden><p>b<p hidden>c</div></div>",
        "<body style='display: none'><p>a<p class=d-none>b",
    ],
)
def test_the_tree_hides_what_the_diff_ignores(markup):
    tree = tree_of(markup)
    shown = [each.text for index, each in enumerate(tree.text_runs) if index not in tree.hidden]
    assert shown == [block.text for block in read(Page.of_markup(f"<!doctype html>{markup}")).blocks]


WRAPPINGS = [
    *(f"<{name}>{{}}</{name}>" for name in ["div", "p", "b", "dialog", "noscript", "template", "details"]),
    *(f"<{name}> code </{name}>{{}}" for name in (*RAW_TEXT_ELEMENTS[:-1], "title", "textarea")),
    "<div hidden>{}</div>",
    "<div hidden class=accordion>{}</div>",
    "<span style='display: none'>{}</span>",
    "<div><template shadowrootmode=open>{}</template></div>",
    "<svg><style> code </style><text> drawn </text></svg>{}",
    "<svg><foreignObject>{}</foreignObject></svg>",
]


@st.composite
def markups(draw, depth=4):
    if not depth or not draw(st.integers(0, 3)):
        return f" w{draw(st.integers(0, 99))} "
    wrapping = draw(st.sampled_from(WRAPPINGS))
    return wrapping.format(draw(markups(depth - 1))) + draw(markups(depth - 1))


@settings(derandomize=True, max_examples=300, deadline=None)
@given(markups())
def test_the_tree_shows_the_words_that_the_diff_shows(markup):
    page = Page.of_markup(f"<!doctype html><body>{markup}")
    tree = ParsedPage(page).tree
    words = tree.without_hidden.text_of(tree.root).split()
    blocks = read(page).blocks
    shown = Counter(word for block in blocks if not block.hidden for word in block.text.split())
    folded_or_hidden = Counter(word for block in blocks if block.hidden for word in block.text.split())
    assert shown <= Counter(words) <= shown + folded_or_hidden
    if "accordion" not in markup:  # The diff marks folded text as hidden, and the tree as shown.
        assert shown + folded_or_hidden <= Counter(tree.text_of(tree.root).split())
        assert words == [word for block in blocks if not block.hidden for word in block.text.split()]


@settings(derandomize=True, max_examples=200, deadline=None)
@given(markups(), st.integers(0, 9))
def test_nodes_made_in_one_pass_are_those_made_one_by_one(markup, first):
    def outline(node):
        return node.path, node.start, node.end, [outline(child) for child in node.children]

    def described(tree):
        return outline(tree.root), [(each.gap, each.text, outline(each.node)) for each in tree.text_runs]

    at_once = tree_of(markup := markup.replace("> w", ">w"))
    early = [each.node for each in at_once.text_runs[first:][:1]]
    assert set(early) <= set(at_once.nodes)
    assert described(at_once) == described(tree_of(markup))


@settings(derandomize=True, max_examples=200, deadline=None)
@given(markups())
def test_a_path_finds_the_nodes_that_have_it(markup):
    nodes = tree_of(markup).nodes
    for path in {node.path for node in nodes}:
        found = tree_of(markup).at(path)
        assert [(each.start, each.end) for each in found] == [
            (n.start, n.end) for n in nodes if n.path == path
        ]


def test_prose_for_browsers_without_scripts_is_hidden_text():
    tree = tree_of("<p>Tea</p><noscript>This shop needs scripts.</noscript><noscript><img src=a></noscript>")
    assert [tree.text_runs[index].text for index in tree.hidden] == ["This shop needs scripts."]
    assert not tree.select("img")


def test_reading_a_shadow_root_leaves_the_shared_dom_alone():
    page = ParsedPage(Page.of_markup("<div><template shadowrootmode=open><p>Tea</template></div>"))
    before = list(page.dom.descendants)
    assert [each.node.path for each in page.tree.text_runs] == ["/html/body/div/template/p"]
    assert list(page.dom.descendants) == before


@pytest.mark.parametrize("opening", ["<div>", "<b><div>"])
def test_a_value_is_read_at_the_greatest_depth(opening):
    def page(price):
        return ParsedPage(
            Page(f"<html><h1>Tea</h1>{opening * (600 // opening.count('<'))}<p>Price: {price}".encode())
        )

    wrapper = extract.learn([page("4.50")], [{"price": "4.50"}])
    assert wrapper.read(page("7.25"))[0]["price"].value == "7.25"

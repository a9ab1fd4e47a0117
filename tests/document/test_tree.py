import pytest

from sitesift import extract
from sitesift.document import read
from sitesift.document.parsed import ParsedPage
from sitesift.extract.offers import find_offer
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
        ("<p>a<script>x</script><!-- y --><svg><text>z</text></svg>b", "\nab"),
        ("<p>a<b>\u200b</b>b", "\na b"),
    ],
)
def test_segments_are_parted_as_a_browser_parts_them(markup, text):
    assert "".join(each.gap + each.text for each in tree_of(markup).segments) == text


def test_a_node_is_the_same_however_it_is_reached():
    tree = tree_of("<div><p>a</p><o:p class=x>b<i>c</i></o:p><hr></div>d")
    (node,) = tree.at("/html/body/div/o:p")
    assert (node.start, node.end) == (1, 3)
    assert tree.named(".x", 5) == [node] == [tree.segments[1].node] == node.parent.children[1:2]
    assert [tree.text_of(each) for each in tree.nodes[3:]] == ["a bc", "a", "bc", "c", ""]


def test_linked_data_follows_the_page():
    tree = tree_of('<script type="application/ld+json">{"@type": "Book", "title": "b"}</script><p>a')
    assert [each.node.path for each in tree.segments] == ["/html/body/p", "/json/Book/title"]
    assert tree.text_of(tree.at("/html")[0]) == "a"
    assert tree.paths_to("title") == ["/json/Book/title"]


def test_sloppy_linked_data_is_read_as_the_price_finder_reads_it():
    tree = tree_of('<script type="application/ld+json">{"@type": "Book", /* sic */ "price": 9.50,};</script>')
    assert [(each.node.path, each.text) for each in tree.segments] == [("/json/Book/price", "9.50")]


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
    shown = [each.text for index, each in enumerate(tree.segments) if index not in tree.hidden]
    assert shown == [block.text for block in read(Page.of_markup(f"<!doctype html>{markup}")).blocks]


@pytest.mark.parametrize("opening", ["<div>", "<b><div>"])
def test_a_value_is_read_at_the_greatest_depth(opening):
    def page(price):
        return ParsedPage(
            Page(f"<html><h1>Tea</h1>{opening * (600 // opening.count('<'))}<p>Price: {price}".encode())
        )

    wrapper = extract.learn([page("4.50")], [{"price": "4.50"}])
    assert wrapper.read(page("7.25"))[0]["price"].value == "7.25"

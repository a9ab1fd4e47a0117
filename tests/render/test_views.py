from dataclasses import replace

import pytest
import turbohtml

from sitesift.diffing import compare, word_spans
from sitesift.document import read
from sitesift.model.options import Scope
from sitesift.model.pages import Page
from sitesift.render.pages import highlighted, safe_page, selector_of
from sitesift.render.report import redline_of, report_of

ACTIVE = """<title>&lt;/title>&lt;script>a()</title><base href="/shop/">
<meta http-equiv=refresh content="0;url=/x">
<link rel=stylesheet href=a.css><link rel=prefetch href=/x>
<style>@import "b.css"; p { background: URL( 'c.png' ) }</style><script>a()</script>
<body onload=a() style="background: url(d.png)"><a href="javascript:a()" data-sitesift-change=0>Go</a>
<img src=e.png srcset="f.png 2x" onerror=a()><iframe src=/x></iframe>
<form action=/x><button>Send</button></form>
<svg><script>a()</script><image href=/x /></svg><object data=/x></object><video poster=/x></video>"""


def document(markup, **scope):
    return read(Page.of_markup(markup, "https://example.com/page"), Scope.from_json(scope))


def views(old, new, **scope):
    old, new = document(old, **scope), document(new, **scope)
    return highlighted(old, new, compare(old, new).changes)


def marks(page):
    return [(mark.tag, mark.text) for mark in turbohtml.parse(page).select("[data-sitesift-change]")]


def test_a_safe_page_runs_nothing_and_loads_nothing():
    page = safe_page(document(ACTIVE))
    assert not [word for word in ("a()", "/x", ".png", ".css", "example.com") if word in page]
    assert not marks(page)
    assert "default-src 'none'" in page


def test_every_address_that_would_load_goes_through_the_hook():
    asked = []
    page = safe_page(document(ACTIVE), load=lambda url: asked.append(url) or f"/proxy/{url[-5:]}")
    names = ["a.css", "b.css", "c.png", "d.png", "e.png", "f.png"]
    assert sorted(asked) == [f"https://example.com/shop/{name}" for name in names]
    assert all(f"/proxy/{name}" in page for name in names)


def test_each_element_can_carry_its_selector_in_the_original_page():
    original = document(
        "<script></script><div><iframe></iframe><p>a</p><my-box><p>b</p></my-box><p>c</p></div>"
    )
    shown = turbohtml.parse(safe_page(original, selectors=True)).select("p")
    picked = [[found.text for found in original.dom.select(p.attr("data-sitesift-selector"))] for p in shown]
    assert picked == [["a"], ["b"], ["c"]]


def test_changed_words_are_highlighted_in_place_across_tags():
    shown = views("<p>Tea &amp; <b>cake</b> 5 EUR", "<p>Tea &amp; <b>cake</b> 6 EUR <i>or</i> less")
    assert marks(shown.old) == [("del", "5")]
    assert [text for tag, text in marks(shown.new) if tag == "ins"] == ["6", "or", "less"]
    assert turbohtml.parse(shown.merged).select_one("p").text == "Tea & cake 56 EUR or less"


@pytest.mark.parametrize(
    "shape", ["<table>{}</table>|<tr><td>{}", "<ul>{}</ul>|<li>{}", "{}|{}\n", "<pre>{}</pre>|{}\n"]
)
def test_a_removed_block_is_merged_in_where_it_stood(shape):
    outer, row = shape.split("|")
    old, new = (
        outer.format("".join(map(row.format, names))) for names in (["Oak", "Ash", "Elm"], ["Oak", "Elm"])
    )
    assert "".join(turbohtml.parse(views(old, new).merged).select_one("body").text.split()) == "OakAshElm"


def test_highlights_follow_filtered_and_rewritten_changes():
    old, new = (
        document("<p>Seen 1 times<p>At 10:00 it is 5 EUR"),
        document("<p>Seen 2 times<p>At 11:00 it is 6 EUR"),
    )
    change = compare(old, new).changes[1]
    change = replace(change, words=word_spans("At 11:00 it is 5 EUR", change.new))
    shown = highlighted(old, new, [change])
    assert (marks(shown.old), marks(shown.new)) == ([("del", "5")], [("ins", "6")])
    assert 'data-sitesift-change="0" data-sitesift-kind="content"' in shown.new


def test_highlights_keep_their_place_under_a_scope():
    markup = "<p>5<div class=x><p>At 1{0}:00 it is {0}</div>"
    assert marks(views(markup.format(5), markup.format(6), select=".x", ignore_regex=r"\d+:00").new) == [
        ("ins", "6")
    ]


def test_a_change_in_folded_text_is_unfolded():
    assert "<details open" in views("<details>5</details>", "<details>6</details>").new


def test_a_change_has_a_selector_for_its_element():
    old, new = (document(f"<p>a<p>Seen <span id=count>{number}</span> times") for number in (1, 2))
    assert selector_of(old, new, compare(old, new).changes[0]) == "#count"


def test_a_changed_image_is_shown_before_and_after():
    old, new = (read(Page(b"GIF89a" + pixels)) for pixels in (b"one", b"two"))
    shown = highlighted(old, new, compare(old, new).changes)
    assert "data:image/gif;base64,R0lGODlhb25l" in shown.old
    assert "data:image/gif;base64,R0lGODlhdHdv" in shown.new


def test_a_report_keeps_pages_in_frames_that_run_no_script():
    old, new = document(ACTIVE), document(ACTIVE + "<p>&lt;script>b()</p><script>c()</script>")
    report = turbohtml.parse(report_of(old, new, compare(old, new).changes))
    assert [frame.attr("sandbox") for frame in report.select("iframe")] == ["allow-same-origin"] * 3
    assert len(report.select("script")) == 1
    assert report.select_one("li.content ins").text == "<script>b()"


def test_a_redline_has_the_whole_text_and_both_checksums():
    old, new = document("<p>Hello<p>Fee: 5 EUR<p>Bye"), document("<p>Hello<p>Fee: 6 EUR")
    redline = redline_of(old, new, compare(old, new).changes)
    assert marks(redline) == [("del", "5"), ("ins", "6"), ("del", "Bye")]
    assert all(text in redline for text in ("Hello", old.hashes["bytes"], new.hashes["bytes"]))

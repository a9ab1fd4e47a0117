"""Each shortcut in the reading of markup gives what the plain way gives."""

from contextlib import suppress
from unittest.mock import patch

from hypothesis import given, settings
from hypothesis import strategies as st
from turbohtml import SelectorSyntaxError

from sitesift.document.dom import parse_dom
from sitesift.document.html import tags, vocabulary
from sitesift.document.html.styles import ElementFinder
from sitesift.document.html.tokens import tokenize

CLASSES = st.lists(st.sampled_from(["a", "A", "b", "a.b", "md:a", "a→b", "é", "a\xa0b", "a\tb"]), max_size=2)
HOLDERS = st.sampled_from(["{}", "<template>{}</template>", "<svg>{}</svg>", "<div class=b>{}</div>"])
SELECTOR_PARTS = [
    *(".a", ".A", ".b", ".c", r".a\.b", r".md\:a", r".\61 ", ".a→b", ".é", "a", "#a"),
    *(" ", ">", "+", ":not(.c)", ":is(.a)", "[href='a.c']", "[href$='.c' i]", "["),
]
ATTRIBUTES = [
    *("", "class=faq", "hidden", "open", "disabled", "aria-disabled=true", "value=3", "start=2", "src=a.png"),
    *("style='color: red'", "style='DISPLAY: NONE'", "style='visibility: hidden'", "style='display: block'"),
    *(
        "style='text-decoration: Line-Through'",
        "data-sitesift-style=struck",
        "data-cfemail=0061",
        "label=Tea",
    ),
]


@settings(max_examples=500)
@given(
    st.sampled_from(["", "<!doctype html>"]),
    st.lists(st.tuples(HOLDERS, CLASSES), max_size=3),
    st.lists(st.sampled_from(SELECTOR_PARTS), min_size=1, max_size=3).map("".join),
)
def test_a_selector_that_is_not_run_would_have_matched_nothing(doctype, elements, selector):
    links = (holder.format(f"<a id=a href=a.c class='{' '.join(names)}'></a>") for holder, names in elements)
    dom, matched = parse_dom(doctype + "".join(links)), []
    with suppress(SelectorSyntaxError):
        matched = dom.select(selector)
    assert ElementFinder(dom).select(selector) == matched


@settings(max_examples=100)
@given(st.lists(st.sampled_from(ATTRIBUTES), max_size=2).map(" ".join))
def test_attributes_that_are_not_read_have_no_bearing_on_a_role(attributes):
    markup = "".join(
        f"<table><tr {attributes}></table><{name} {attributes}></{name}>"
        for name in sorted(vocabulary.ELEMENTS)
    )
    sources = set(tokenize(parse_dom(markup)).tags)
    with patch.object(tags, "_is_notable", return_value=True):
        plain = list(map(tags._role, sources))
    assert list(map(tags.role_of, sources)) == plain

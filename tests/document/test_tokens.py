"""Splitting the serialised tree must give what a walk of the tree gives."""

import pytest
from hypothesis import given, settings
from turbohtml import Comment, Element, ProcessingInstruction, Text, unescape

from sitesift.document.dom import parse_dom
from sitesift.document.html.tokens import RAW_TEXT_ELEMENTS, is_comment, tokenize, tokenize_large
from tests.document.soup import PIECES, tag_soup

IN_SCRIPTS = [
    "<!--",
    "-->",
    "<!-->",
    "<script>",
    "<SCRIPT ",
    "</script>",
    "</scripts>",
    "<b>",
    "-",
    "<",
    "Tea",
]


def walked_text(node):
    if isinstance(node, Text):
        return node.data
    is_raw = isinstance(node, Element) and node.tag in RAW_TEXT_ELEMENTS
    return "" if is_raw else "".join(map(walked_text, node.children))


def check(markup):
    dom = parse_dom(markup)
    texts, tags = tokenize(dom)
    assert tokenize_large(dom.root, {}) == (texts, tags)
    assert unescape("".join(texts)) == walked_text(dom.root)
    comments = [node for node in dom.root.descendants if isinstance(node, Comment | ProcessingInstruction)]
    assert sum(map(is_comment, tags)) == len(comments)


@settings(max_examples=500)
@given(tag_soup(8, IN_SCRIPTS))
def test_a_script_ends_where_the_parser_ends_it(code):
    check(f"<p>Before<script>{code}--></script></script><p>After")


@settings(max_examples=500)
@given(tag_soup(8, [piece for piece in PIECES if piece not in ("<svg>", "<math>")]))
def test_no_text_is_taken_for_a_tag_nor_a_tag_for_text(markup):
    check(markup)


@pytest.mark.parametrize(
    "part", ["<script>a('</p>')</script>", "<svg><style>a{}</style></svg>", "<!--</p>-->"]
)
def test_a_page_of_many_slices_is_cut_between_tokens(part):
    check("".join(f"<p>{'Tea ' * (number % 7)}{part}" for number in range(20_000)))

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from turbohtml import Comment

from sitesift.document.html.blanking import without_tokens
from sitesift.document.parsed import ParsedPage
from sitesift.model.pages import Page
from tests.document.soup import tag_soup


@pytest.mark.parametrize(
    "markup",
    [
        "<p>Hello<!-- built in {} ms -->",
        '<input name="csrf" type="hidden" value="{}">',
        "<INPUT TYPE=hidden VALUE={}>",
        '<meta name="csrf-token" content="{}">',
        '<script nonce="{}">go()</script>',
        "<!DOCTYPE html><svg><title>Logo</title><path/></svg><script>a<b</script>1 < 2<!-- {} -->",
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
        '<img alt="<!-- {} -->">',
        "<img alt='a > <input type=hidden value={}>'>",
        '<input type="text" type="hidden" value="{}">',
        "<script><!-- <script></script><!-- go({}) --></script>",
        '<svg><title><a href="</title><!-- {} -->">',
    ],
)
def test_what_only_looks_like_a_token_is_kept(markup):
    assert without_tokens(markup.format(1).encode()) != without_tokens(markup.format(2).encode())


# `{}` stands where the two pages differ.
TOKENS = [
    *("<!-- {} -->", "<!--{}--!>", "<!-->{}-->", "<style nonce={}>", "<script nonce='{}'>"),
    *('<input type="hidden" value="{}">', "<input type=hidden value={}>", "<meta name=csrf content='{}'>"),
]


@settings(max_examples=1500)
@given(tag_soup(5), st.sampled_from(TOKENS), tag_soup(5), st.sampled_from(["utf-8", "utf-16"]))
def test_pages_that_blank_alike_are_the_same_to_the_parser(before, token, after, encoding):
    markup = f"<html>{before}{token}{after}\"'>"
    old, new = (markup.format(value).encode(encoding) for value in ("old", "new"))
    if without_tokens(old) == without_tokens(new):
        assert parsed_without_tokens(old) == parsed_without_tokens(new)


def parsed_without_tokens(markup):
    tokens = {"input[type=hidden]": "value", "meta[name=csrf]": "content", "[nonce]": "nonce"}
    dom = ParsedPage(Page(markup)).dom
    for selector, attribute in tokens.items():
        for element in dom.select(selector):
            element.attrs[attribute] = ""
    for comment in [node for node in dom.descendants if isinstance(node, Comment)]:
        comment.extract()
    return dom.html

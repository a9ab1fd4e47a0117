import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from turbohtml import Comment

from sitesift.document.html.blanking import without_tokens
from sitesift.document.parsed import ParsedPage
from sitesift.model.pages import Page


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


# `{}` stands where the two pages differ. The rest opens and closes each state of the HTML tokenizer.
TOKENS = [
    "<!-- {} -->",
    '<input type="hidden" value="{}">',
    "<input type=hidden value={}>",
    "<style nonce={}>",
]
TOKENS += ["<meta name=csrf content='{}'>", "<script nonce='{}'>", "<!--{}--!>", "<!-->{}-->"]
CONTEXTS = [
    '<img alt="',
    "<img alt='",
    "<img alt=",
    "<a ",
    '<a ="',
    '"',
    "'",
    ">",
    "<",
    "</",
    "<!",
    "<?",
    "=",
    " ",
]
CONTEXTS += ["<!--", "-->", "<![CDATA[", "]]>", "<p>Tea", "<svg/>", "<plaintext>", "<frameset>"]
NAMES = "script style title textarea xmp iframe noscript template select table svg math desc foreignObject"
CONTEXTS += [tag for name in NAMES.split() for tag in (f"<{name}>", f"</{name}>")]
SURROUNDINGS = st.lists(st.sampled_from(CONTEXTS), max_size=5).map("".join)


@settings(max_examples=1500)
@given(SURROUNDINGS, st.sampled_from(TOKENS), SURROUNDINGS, st.sampled_from(["utf-8", "utf-16"]))
def test_pages_that_blank_alike_are_the_same_to_the_parser(before, token, after, encoding):
    markup = f"<html>{before}{token}{after}\"'>"
    old, new = (markup.format(value).encode(encoding) for value in ("old", "new"))
    assert without_tokens(old) != without_tokens(new) or parsed_without_tokens(old) == parsed_without_tokens(
        new
    )


def parsed_without_tokens(markup):
    tokens = {"input[type=hidden]": "value", "meta[name=csrf]": "content", "[nonce]": "nonce"}
    dom = ParsedPage(Page(markup)).dom
    for selector, attribute in tokens.items():
        for element in dom.select(selector):
            element.attrs[attribute] = ""
    for comment in [node for node in dom.descendants if isinstance(node, Comment)]:
        comment.extract()
    return dom.html

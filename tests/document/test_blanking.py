import pytest

from sitesift.document.html.blanking import without_tokens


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

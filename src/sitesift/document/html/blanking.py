"""Blank the commonest tokens in a page's bytes, so that a page that differs only in them is not read.

Two pages that blank alike must read alike. So the parser's own tokenizer finds the tokens, in one pass that
builds no tree. Whatever is left in is still found to mean nothing when the page is read.
"""

import re
from functools import partial

from turbohtml.rewrite import Element, rewrite

# Selectors of elements, each with the attributes that hold its token.
_TOKENS = {
    "input[type=hidden i]": ("name", "value"),
    "meta:is([name*=csrf i], [name*=xsrf i]):not([rel], [name*=stylesheet i], [name*=icon i])": ("content",),
    ":is(script, style, link)[nonce]": ("nonce",),
}
# The rewriter reads this element's content as text, as browsers that run scripts do. The parser does not.
_NOSCRIPT = re.compile(rb"(</?(?i:noscript))")


def without_tokens(markup: bytes) -> bytes:
    """Less its comments, its nonces, and the values of its hidden inputs and CSRF tags."""
    if b"\0" in markup or b"\x1b" in markup:  # In UTF-16 and ISO-2022, other characters use ASCII's bytes.
        return markup
    handlers = [(selector, partial(_blank_attributes, names)) for selector, names in _TOKENS.items()]
    text = _NOSCRIPT.sub(rb"\1-", markup).decode("latin-1")
    return rewrite(text, elements=handlers, comments=_blank_comment).encode("latin-1")


def _blank_attributes(names: tuple[str, ...], element: Element) -> None:
    # An edited tag is spelled anew, and that could turn an entity into a byte of the same number.
    if all(_is_inert(value or "") for _, value in element.attrs):
        for name in names:
            element.set_attribute(name, "")


def _blank_comment(comment: Element) -> None:
    if _is_inert(comment.text or ""):
        comment.set_text("")


def _is_inert(text: str) -> bool:
    """Whether it has no bearing on which encoding the page is found to have."""
    return text.isascii() and "charset" not in text.lower()

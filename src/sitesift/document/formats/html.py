"""HTML, as a browser shows it."""

from copy import copy

import turbohtml

from sitesift.document.html.blocks import blocks_of
from sitesift.document.html.scope import flag_parts, narrow, narrows
from sitesift.document.html.tags import parse_tag, role_of
from sitesift.document.html.tokens import Tokens, tokenize, tokenize_large
from sitesift.document.parsed import ParsedPage
from sitesift.document.segments import Segments
from sitesift.document.text import normalise
from sitesift.model.options import Scope


def read(source: ParsedPage, scope: Scope) -> Segments:
    tokens, matched = tokens_of(source, scope)
    title = _title(tokens)
    roles = narrow(tokens, everything=not scope.select) if narrows(scope) else map(role_of, tokens.tags)
    return Segments(blocks_of(tokens, roles, source.text_cache), tokens.tags, title, matched, parse_tag)


def tokens_of(source: ParsedPage, scope: Scope) -> tuple[Tokens, bool]:
    """The whole page's tokens, to which the blocks' indexes refer, and whether the scope found its part."""
    dom = copy(source.dom) if narrows(scope) else source.dom  # Flagging changes it.
    matched = flag_parts(dom, scope)
    if source.page.is_large and dom.root:
        return tokenize_large(dom.root, source.text_cache.tags), matched
    return tokenize(dom), matched


def _title(tokens: Tokens) -> str | None:
    try:
        end = tokens.tags.index("/title")
    except ValueError:
        return None
    in_drawing = any(tag.startswith("svg") for tag in tokens.tags[:end])
    return None if in_drawing else normalise(turbohtml.unescape(tokens.texts[end])) or None

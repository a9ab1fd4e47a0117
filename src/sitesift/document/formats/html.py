"""HTML, as a browser shows it."""

import turbohtml

from sitesift.document.dom import parse_markup
from sitesift.document.html.blocks import BlockBuilder
from sitesift.document.html.scope import flag_parts, narrowed, narrows
from sitesift.document.html.tags import meaning_of
from sitesift.document.html.tokens import Tokens, tokenize
from sitesift.document.parsed import ParsedPage
from sitesift.document.segments import Segments
from sitesift.document.text import normalise
from sitesift.model.options import Scope


def read(source: ParsedPage, scope: Scope) -> Segments:
    tokens, matched = tokens_of(source, scope)
    if not narrows(scope):
        return segments_of(tokens)
    texts, tags = narrowed(tokens, everything=not scope.select)
    return Segments(BlockBuilder(texts, tags).blocks(), tags, _title(tokens), matched)


def segments_of(tokens: Tokens) -> Segments:
    title, tags = _title(tokens), list(map(meaning_of, tokens.tags))
    return Segments(BlockBuilder(tokens.texts, tags).blocks(), tags, title)


def tokens_of(source: ParsedPage, scope: Scope) -> tuple[Tokens, bool]:
    """The whole page's tokens, to which the blocks' indexes refer, and whether the scope found its part."""
    if not narrows(scope):
        return tokenize(source.dom), True
    tree = parse_markup(source.text, source.page)  # A tree of its own, since flagging changes it.
    matched = flag_parts(tree, scope)
    return tokenize(tree), matched


def _title(tokens: Tokens) -> str | None:
    try:
        end = tokens.tags.index("/title")
    except ValueError:
        return None
    in_drawing = any(tag.startswith("svg") for tag in tokens.tags[:end])
    return None if in_drawing else normalise(turbohtml.unescape(tokens.texts[end])) or None

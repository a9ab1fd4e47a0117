"""HTML, as a browser shows it."""

from collections.abc import Iterable
from copy import copy
from itertools import chain
from typing import NamedTuple

import turbohtml

from sitesift.document.dom import Dom
from sitesift.document.html.blocks import BlockBuilder, blocks_of
from sitesift.document.html.head import title_of
from sitesift.document.html.scope import flag_parts, narrow
from sitesift.document.html.styles import style_source
from sitesift.document.html.tags import TagRole, parse_tag, role_of
from sitesift.document.html.tokens import Tokens, tokenize, tokenize_large
from sitesift.document.parsed import ParsedPage
from sitesift.document.segments import Block, Segments
from sitesift.document.selectors import has_json_path, is_json_path
from sitesift.model.options import Scope


class ScopedTokens(NamedTuple):
    tokens: Tokens  # Of the whole page. The blocks' indexes refer to them.
    matched: bool  # Whether the scope found its part.
    data_blocks: list[Block]  # What a JSONPath selected from the page's scripts.


def read(source: ParsedPage, scope: Scope) -> Segments:
    tokens, matched, data_blocks = tokens_of(source, scope)
    segments = Segments((), tokens.tags, title_of(tokens), matched, parse_tag, style_source(source.dom))
    if scope.main_content:
        from sitesift.document.main_content import MainContent

        main = MainContent(tokens, source.text_cache, source.page.address)
        part = (
            BlockBuilder(tokens, list(_roles(tokens, scope)), source.text_cache)
            if scope.names_parts
            else None
        )
        segments.blocks, segments.frame = main.blocks(part, is_selected=scope.selects), main.frame
        segments.tag_sources = main.without_frame(tokens.tags)
    else:
        segments.blocks = blocks_of(tokens, _roles(tokens, scope), source.text_cache)
    segments.blocks = chain(segments.blocks, data_blocks)
    return segments


def _roles(tokens: Tokens, scope: Scope) -> Iterable[TagRole]:
    return narrow(tokens, everything=not scope.selects) if scope.names_parts else map(role_of, tokens.tags)


def tokens_of(source: ParsedPage, scope: Scope) -> ScopedTokens:
    dom = copy(source.dom) if scope.names_parts else source.dom  # Flagging changes it.
    matched = flag_parts(dom, scope)
    selected = _apply_json_paths(source, dom, scope) if has_json_path(scope) else None
    is_large = source.page.is_large
    tokens = tokenize_large(dom.root, source.text_cache.tags) if is_large and dom.root else tokenize(dom)
    data_blocks = [_appended(tokens, block) for block in selected or ()]
    return ScopedTokens(tokens, matched or selected is not None, data_blocks)


def _apply_json_paths(source: ParsedPage, dom: Dom, scope: Scope) -> list[Block] | None:
    """Take what is ignored out of the scripts of `dom`, and return the blocks that are selected, if any."""
    from sitesift.document.formats.script import drop_ignored, selected_blocks

    selects = sum(map(is_json_path, scope.select))
    shows_markup = bool(scope.regions) or not scope.select or selects < len(scope.select)
    if shows_markup and any(map(is_json_path, scope.ignore)):
        drop_ignored(dom, scope)
    return selected_blocks(source.script_data, scope.select, scope.ignore) if selects else None


def _appended(tokens: Tokens, block: Block) -> Block:
    """Give a value a paragraph at the end of the page, where a view of the page can highlight it."""
    start = len(tokens.tags)
    tokens.texts.extend(("", turbohtml.escape(block.text)))
    tokens.tags.extend(("p", "/p"))
    return block._replace(start=start, end=start + 1)

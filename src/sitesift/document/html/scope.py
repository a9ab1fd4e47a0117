"""Narrow a page's tokens to the part that counts, leaving each token at its index."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

import turbohtml
from turbohtml import Element, Node, Text, escape

from sitesift.document.html.blocks import depths_of, end_of
from sitesift.document.html.tags import BLOCK_EDGE, TagRole, parse_tag, role_of
from sitesift.document.html.tokens import Tokens
from sitesift.document.html.visibility import Visibility
from sitesift.document.selectors import select_nodes
from sitesift.model.options import Scope

_FLAG_PREFIX = "data-sitesift-"
_SELECTED, _IGNORED = f"{_FLAG_PREFIX}selected", f"{_FLAG_PREFIX}ignored"
_TEXT_HOLDER = "span"
_BLANKS = {depth_change: TagRole(depth_change=depth_change) for depth_change in (-1, 0, 1)}


def parts_of(tree: turbohtml.Document, scope: Scope) -> tuple[list[Node | str], list[Node | str]]:
    """What `scope` selects, and what it leaves out."""
    selected, ignored = select_nodes(tree, scope.select), select_nodes(tree, scope.ignore)
    if scope.regions or scope.ignore_regions:
        from sitesift.document.anchors import RegionFinder

        finder = RegionFinder(tree)
        selected += [each for each in map(finder.to_watch, scope.regions) if each is not None]
        ignored += [each for each in map(finder.to_ignore, scope.ignore_regions) if each is not None]
    return selected, ignored


def flag_parts(tree: turbohtml.Document, scope: Scope) -> bool:
    """Put an attribute on each element that `scope` names. False if nothing was selected."""
    selected, ignored = parts_of(tree, scope)
    for found, flag in ((ignored, _IGNORED), (selected, _SELECTED)):
        for node in found:
            if element := _element_for(node, tree, flag):
                element.attrs[flag] = ""
    return bool(selected) or not scope.selects


def _element_for(node: Node | str, tree: turbohtml.Document, flag: str) -> Element | None:
    if isinstance(node, str):  # An attribute's value, or the like, is set at the end of the page.
        if flag == _IGNORED or not tree.root:
            return None
        tree.root.append(holder := Element("p", children=[Text(node)]))
        return holder
    if isinstance(node, Text):
        parent = node.parent
        if isinstance(parent, Element) and parent.tag in ("script", "style", "title", "textarea"):
            return parent
        return node.wrap(Element(_TEXT_HOLDER))
    return tree.root if node == tree else node if isinstance(node, Element) else None


def narrow(tokens: Tokens, *, everything: bool) -> list[TagRole]:
    """Blank what is ignored and, unless `everything` counts, what is not selected. Return each tag's role."""
    texts, sources = tokens
    roles = list(map(role_of, sources))
    depths = depths_of(roles)
    flagged = [at for at, source in enumerate(sources) if _FLAG_PREFIX in source]
    selected, ignored = (
        list(_outermost([at for at in flagged if f' {flag}=""' in sources[at]], roles, depths))
        for flag in (_SELECTED, _IGNORED)
    )
    if not everything:
        for (_, start), (stop, _) in pairwise([(0, 0), *selected, (len(roles), 0)]):
            texts[start : stop + 1] = [""] * len(texts[start : stop + 1])
            sources[start:stop] = [""] * (stop - start)
            roles[start:stop] = map(_outside_selection, roles[start:stop])
        for at, _ in selected:
            roles[at] = _as_root(roles[at], parse_tag(sources[at]).code)
    for start, stop in ignored:
        texts[start + 1 : stop] = [""] * (stop - start - 1)
        sources[start:stop] = [""] * (stop - start)
        roles[start:stop] = [_BLANKS[0]] * (stop - start)
    return roles


def _outermost(starts: list[int], roles: list[TagRole], depths: list[int]) -> Iterator[tuple[int, int]]:
    """The start and stop, among the tags, of each of these elements that no other of them holds."""
    stop = 0
    for start in starts:
        if start >= stop:
            stop = end_of(start, roles, depths) + 1
            yield start, stop


def _outside_selection(role: TagRole) -> TagRole:
    if role.container in ("ol", "ul"):  # Selected items are still its items.
        return TagRole(depth_change=role.depth_change, is_notable=True, container=role.container)
    if role.style:  # It applies to a selected part inside it.
        return TagRole(depth_change=role.depth_change, is_notable=True, style=role.style)
    return _BLANKS[role.depth_change]


def _as_root(role: TagRole, code: str) -> TagRole:
    """A selected element begins a block. If it is a script or hidden, its text was still asked for."""
    stand_in = BLOCK_EDGE + role.stand_in.removeprefix(BLOCK_EDGE) + escape(code)
    is_hidden = role.visibility is Visibility.HIDDEN
    return replace(role, stand_in=stand_in, visibility=Visibility.FOLDED if is_hidden else role.visibility)

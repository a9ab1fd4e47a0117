"""Narrow a page's tokens to the part that counts, leaving each token at its index."""

from dataclasses import replace

import turbohtml
from turbohtml import Element, Node, Text, escape

from sitesift.document.html.tags import BLOCK_EDGE, TagRole, meaning_of
from sitesift.document.html.tokens import Tokens
from sitesift.document.html.visibility import Visibility
from sitesift.document.selectors import select_nodes
from sitesift.model.options import Scope

_SELECTED, _IGNORED = "data-sitesift-selected", "data-sitesift-ignored"
_TEXT_HOLDER = "span"
_BLANKS = {step: TagRole(step=step) for step in (-1, 0, 1)}


def narrows(scope: Scope) -> bool:
    return bool(scope.select or scope.ignore or scope.main_content)


def flag_parts(tree: turbohtml.Document, scope: Scope) -> bool:
    """Put an attribute on each element that `scope` names. False if nothing was selected."""
    selected, ignored = select_nodes(tree, scope.select), select_nodes(tree, scope.ignore)
    if scope.main_content:
        from sitesift.document.main_content import clutter

        ignored += clutter(tree)
    for found, flag in ((ignored, _IGNORED), (selected, _SELECTED)):
        for node in found:
            if element := _element_for(node, tree, flag):
                element.attrs[flag] = ""
    return bool(selected) or not scope.select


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


def narrowed(tokens: Tokens, *, everything: bool) -> tuple[list[str], list[TagRole]]:
    """Blank all that is ignored, and unless `everything` counts, all that is not selected."""
    texts, tags = [], []
    inside = [(everything, False)]  # For each open element: is it selected, and is it ignored?
    for text, source in zip(*tokens, strict=True):
        tag = meaning_of(source)
        selected, ignored = outer = inside[-1]
        texts.append(text if selected and not ignored else "")
        if "data-sitesift-" in source:
            selected, ignored = (
                selected or f' {_SELECTED}=""' in source,
                ignored or f' {_IGNORED}=""' in source,
            )
        if tag.step > 0:
            inside.append((selected, ignored))
        elif tag.step < 0 and len(inside) > 1:
            inside.pop()
        if ignored or not selected:
            is_list = not ignored and tag.zone in ("ol", "ul")  # Selected items are still its items.
            tags.append(
                TagRole(step=tag.step, is_notable=True, zone=tag.zone) if is_list else _BLANKS[tag.step]
            )
        else:
            tags.append(tag if outer[0] else _as_root(tag))
    return texts, tags


def _as_root(tag: TagRole) -> TagRole:
    """A selected element begins a block. If it is a script or hidden, its text was still asked for."""
    flow = BLOCK_EDGE + tag.flow.removeprefix(BLOCK_EDGE) + escape(tag.code)
    return replace(
        tag,
        flow=flow,
        visibility=Visibility.FOLDED if tag.visibility is Visibility.HIDDEN else tag.visibility,
    )

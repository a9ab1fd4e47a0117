"""Whole pages as safe HTML: on their own, or with their changes highlighted in place.

Show each in a sandboxed frame. A highlight has the attributes `data-sitesift-change` (the indexes of its
changes), `data-sitesift-kind` and `data-sitesift-op`. The class `sitesift-no-KIND` on the root element
turns a kind's highlights off.
"""

from collections.abc import Sequence
from typing import NamedTuple

from sitesift.align import align, gaps
from sitesift.document import Document
from sitesift.document.dom import Dom, Element, element_attributes, lineage, parse_dom, parse_markup
from sitesift.document.html.visibility import Visibility, visibility_of
from sitesift.document.parsed import ParsedPage
from sitesift.document.segments import ASPECTS
from sitesift.model.changes import Change, Kind, Op
from sitesift.render.canvas import Canvas, Highlight, without_reserved_attributes, wrapped
from sitesift.render.excerpts import spans_of
from sitesift.render.sanitising import Load, sanitised

SELECTOR_ATTRIBUTE = "data-sitesift-selector"
_SHOWN = "display:revert!important;visibility:visible!important"


class RenderedPages(NamedTuple):
    old: str
    new: str
    merged: str


def safe_page(document: Document, *, load: Load | None = None, selectors: bool = False) -> str:
    """Nothing loads but through `load`. With `selectors`, each element has `data-sitesift-selector`."""
    if document.format != "html":
        return _safe_html(Canvas(document), document, load)
    tree = pickable_dom(document.source) if selectors else _own_dom(document.source)
    return sanitised(tree, document.page.address, load)


def pickable_dom(page: ParsedPage) -> Dom:
    """A copy of the page in which each element carries its own selector."""
    tree = _own_dom(page)
    for element in list(tree.iter_elements()):
        element.attrs[SELECTOR_ATTRIBUTE] = element.css_path()
    return tree


def _own_dom(page: ParsedPage) -> Dom:
    """A copy, since others share the page's own, with any attribute that could pass for ours renamed."""
    tree = parse_markup(page.text, page.page)
    for element in list(tree.iter_elements()):
        for name in [name for name in element.attrs if name.startswith("data-sitesift")]:
            element.attrs[without_reserved_attributes(f" {name}").strip()] = element.attr(name) or ""
            del element.attrs[name]
    return tree


def highlighted(
    old: Document, new: Document, changes: Sequence[Change], *, load: Load | None = None
) -> RenderedPages:
    """`changes` are some or all of `compare(old, new)`, with their places."""
    was, now, merged = Canvas(old), Canvas(new), Canvas(new)
    _draw(was, old, changes, "removed")
    _draw(now, new, changes, "added")
    draw_merged(merged, old, new, changes)
    sides = (was, old), (now, new), (merged, new)
    return RenderedPages(*(_safe_html(canvas, document, load) for canvas, document in sides))


def selector_of(old: Document, new: Document, change: Change) -> str | None:
    """A CSS selector for the element that holds a change: in the new page, or the old if it was removed."""
    document, own = (old, "removed") if change.place.new_index is None else (new, "added")
    if document.format != "html":
        return None
    # Words that were only taken out of a block leave nothing in the new page to mark.
    only_lost_words = change.op is Op.CHANGED and all(op != own for op, _ in spans_of(change))
    _draw(canvas := Canvas(document), document, [change], own, merged=only_lost_words)
    marked = parse_dom(canvas.markup()).select_one("[data-sitesift-change]")
    if marked and marked.tag in ("ins", "del") and isinstance(marked.parent, Element):
        return marked.parent.css_path()
    return marked.css_path() if marked else None


def draw_merged(canvas: Canvas, old: Document, new: Document, changes: Sequence[Change]) -> None:
    """Draw the changes on the new page, and insert removed text where it stood."""
    runs = align(old.identities, new.identities)
    gap_at = {i: gap for gap in gaps(runs, len(old.blocks), len(new.blocks)) for i in gap.old}
    passed = 0  # The blocks of the new page that earlier changes have dealt with.
    for number, change in enumerate(changes):
        i, j = change.place.old_index, change.place.new_index
        if change.kind is not Kind.CONTENT:
            continue
        if j is not None:
            passed = j + 1
        elif i in gap_at:
            successor = min(max(gap_at[i].new.start, passed), gap_at[i].new.stop)
            canvas.insert_before(successor, wrapped(change.old or "", "removed", Highlight(number, change)))
    _draw(canvas, new, changes, "added", merged=True)


def _draw(
    canvas: Canvas, document: Document, changes: Sequence[Change], own: str, *, merged: bool = False
) -> None:
    positions = {kind: document.positions(kind) for kind in ASPECTS}
    for number, change in enumerate(changes):
        highlight = Highlight(number, change)
        index, text = (
            (change.place.new_index, change.new) if own == "added" else (change.place.old_index, change.old)
        )
        if index is None:
            continue
        is_block = index < len(document.blocks) and (
            change.kind is Kind.CONTENT or document.blocks[index].text == text
        )
        if is_block and change.op is Op.MOVED:
            canvas.outline_block(index, highlight)
        elif is_block:
            spans = [span for span in spans_of(change) if merged or span[0] in ("kept", own)]
            if any(op != "kept" for op, _ in spans):
                canvas.paint(index, spans, highlight, own=own)
        elif canvas.has_tags and index < len(positions.get(change.kind, ())):
            canvas.outline(positions[change.kind][index], highlight)


def _safe_html(canvas: Canvas, document: Document, load: Load | None) -> str:
    tree = parse_dom(canvas.markup())
    for highlight in tree.select('[data-sitesift-kind~="content"]'):
        _unfold(highlight)
    return sanitised(tree, document.page.address, load)


def _unfold(highlight: Element) -> None:
    """Open whatever hides a highlight."""
    for element in lineage(highlight)[1:]:
        if element.tag in ("details", "dialog"):
            element.attrs["open"] = ""
        # Asked as of a <div>, since a hidden <body> counts as shown only because scripts would show it.
        if visibility_of("div", element_attributes(element)) > Visibility.SHOWN:
            element.attrs.pop("hidden", None)
            element.attrs["style"] = f"{element.attr('style', '')};{_SHOWN}"

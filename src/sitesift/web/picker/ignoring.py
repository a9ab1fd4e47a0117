"""The edits of a watch that would ignore one change, and the one of them to advise."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any
from zlib import crc32

from sitesift.document import Document
from sitesift.document.anchors import anchor_of, can_be_anchored
from sitesift.document.dom import Dom, Element
from sitesift.document.parsed import ParsedPage
from sitesift.document.patterns import compiled
from sitesift.document.selectors import is_json_path
from sitesift.document.text import shorten
from sitesift.model.changes import Change, Kind, Op
from sitesift.model.watches import Watch
from sitesift.render.pages import selector_of
from sitesift.service import Service
from sitesift.web.comparisons import VersionComparison
from sitesift.web.picker.boxes import boxes_around, changing_box
from sitesift.web.picker.scope_texts import MAX_SHOWN_CHARACTERS, shown_text, text_in
from sitesift.web.picker.selectors import lasting_selector
from sitesift.web.picker.word_edits import edits_in, in_place

_MAX_EDITS_OFFERED = 3
_MAX_VERSIONS_SEARCHED = 200


@dataclass(frozen=True, slots=True)
class Ignore:
    label: str
    shown: str  # What it leaves out, in the page's words.
    option: str
    value: str
    is_advised: bool = False  # It should silence the next change here too. Of several, take the narrowest.

    @property
    def key(self) -> str:
        """What names it in a form. An anchor is too long for a URL."""
        return f"{crc32(self.value.encode()):x}" if self.option == "ignore_regions" else self.value

    def edit_of(self, watch: Watch) -> dict[str, Any]:
        return {self.option: list(dict.fromkeys([*getattr(watch.options, self.option), self.value]))}


def ignores_for(
    service: Service, comparison: VersionComparison, change: Change, pointed_at: str = ""
) -> list[Ignore]:
    """The ignores that remove this change, or a part of it, and add no other. The narrowest is first.

    No box is offered that would leave the watch nothing to read.
    """
    watch, before = comparison.watch, comparison.changes
    places = list(_by_place(service, comparison, change))
    texts = _by_text(comparison, change, advise=not any(each.is_advised for each in places))
    # A number's next change is another number, but only the place of other words can be foreseen.
    is_alone = not any(each.is_advised for each in places[1:])
    text_left: dict[Ignore, int] = {}
    words = _by_words(comparison, change, pointed_at, advise=is_alone)
    for ignore in dict.fromkeys([*words, *places, *texts]):
        edited = replace(watch, options=watch.options.changed(ignore.edit_of(watch)))
        diff, old, new = service.history.compare(edited, comparison.old_version, comparison.new_version)
        is_partial = ignore.option == "ignore_regex" and len(edits_in(change)) > 1
        if len(diff.changes) < len(before) + is_partial and diff.changes.count(change) < before.count(change):
            text_left[ignore] = _length_of(old) + _length_of(new)
    return sorted(
        (ignore for ignore, left in text_left.items() if left or ignore.option != "ignore_regions"),
        key=lambda ignore: -math.inf if ignore.option == "ignore_regex" else -text_left[ignore],
    )


def preselected(ignores: list[Ignore], watch: Watch) -> Ignore | None:
    """The advised one, or else the narrowest. In a watch of items, a place would hide the items to come."""
    harmless = [
        each for each in ignores if each.option != "ignore_regions" or not watch.options.follows_items
    ]
    return next((each for each in ignores if each.is_advised), harmless[0] if harmless else None)


def _length_of(document: Document) -> int:
    return sum(len(block.text) for block in document.blocks)


def _by_words(
    comparison: VersionComparison, change: Change, pointed_at: str, *, advise: bool
) -> Iterator[Ignore]:
    edits = edits_in(change, pointed_at) if change.kind is Kind.CONTENT else []
    advise = advise and all(edit.is_number for edit in edits)
    for edit in edits[:_MAX_EDITS_OFFERED]:
        pattern = compiled(edit.pattern, 0)
        # Context as thin as a currency sign would hide every price on the page.
        if sum(len(pattern.findall(block.text)) for block in comparison.new.blocks) == 1:
            words = shorten((edit.new or edit.old).strip(), MAX_SHOWN_CHARACTERS // 2)
            place = in_place(edit.before, edit.after)
            yield Ignore(f"Only where it says “{words}”", place, "ignore_regex", edit.pattern, advise)


def _by_place(service: Service, comparison: VersionComparison, change: Change) -> Iterator[Ignore]:
    came = change.place.new_index is not None
    document = comparison.new if came else comparison.old
    text = (change.new if came else change.old) or ""
    index = change.place.new_index if came else change.place.old_index
    slot = document.blocks[index or 0].field_key if change.kind is Kind.CONTENT and document.blocks else ""
    selector = selector_of(comparison.old, comparison.new, change) if document.dom else None
    if is_json_path(slot):
        path = slot.replace("[]", "[*]")
        yield Ignore("This value, in every record", shown_text(text), "ignore", path, is_advised=True)
    elif document.dom and selector and (element := document.dom.select_one(selector)):
        if can_be_anchored(element):
            yield from _by_box(service, comparison, change, element, document.dom)
        else:
            selector = lasting_selector(element, document.dom)
            yield Ignore("This part of the page", shown_text(text), "ignore", selector, is_advised=True)


def _by_text(comparison: VersionComparison, change: Change, *, advise: bool) -> Iterator[Ignore]:
    if change.kind is Kind.CONTENT and change.op is not Op.CHANGED:
        text, other = change.new or change.old or "", comparison.old if change.new else comparison.new
        # It drops whatever holds the text, and the other items may say "Read more" too.
        advise = advise and not any(text.casefold() in block.text.casefold() for block in other.blocks)
        yield Ignore("This text, wherever it stands", shown_text(text), "ignore_text", text, advise)


def _by_box(
    service: Service, comparison: VersionComparison, change: Change, element: Element, dom: Dom
) -> Iterator[Ignore]:
    """The element, the box around it, and the one that changes as a whole."""
    boxes, advised = boxes_around(element), None
    if not comparison.watch.options.follows_items:  # There, the next change in a box is the next alert.
        advised = changing_box(
            boxes,
            _versions_around(service, comparison),
            came_or_went=change.op is not Op.CHANGED,
            watched_length=max(_length_of(comparison.old), _length_of(comparison.new)),
        )
    for level, box in enumerate(boxes):
        if level < 2 or box == advised:
            label = ("This part of the page", "The section around it", "The whole box")[min(level, 2)]
            length = len(text_in(box))
            extent = f" ({length:,} characters)" if length > MAX_SHOWN_CHARACTERS else ""
            shown = shown_text(text_in(box))
            yield Ignore(label + extent, shown, "ignore_regions", anchor_of(box, dom), box == advised)


def _versions_around(service: Service, comparison: VersionComparison) -> list[ParsedPage]:
    """The two that are compared, with the one before and the one after."""
    history, old, new = service.history, comparison.old_version, comparison.new_version
    kept = history.versions(comparison.watch, page_url=new.page_url, limit=_MAX_VERSIONS_SEARCHED)
    near = [each for each in kept if each.id > new.id][-1:] + [each for each in kept if each.id < old.id][:1]
    others = (ParsedPage(history.read(version).page) for version in near)
    return [comparison.old.source, comparison.new.source, *(page for page in others if page.is_html)]

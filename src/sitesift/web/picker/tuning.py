"""The edits of a watch that would ignore one change, or follow its value."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from itertools import groupby
from typing import Any, NamedTuple

from sitesift.document.dom import Dom, lineage
from sitesift.document.imported import is_imported
from sitesift.document.patterns import compiled
from sitesift.document.selectors import is_json_path
from sitesift.document.text import normalise, shorten
from sitesift.errors import InputError
from sitesift.lexicon.values import FIGURE
from sitesift.model.changes import Change, Kind, Op
from sitesift.model.history import Event, EventType
from sitesift.model.watches import Watch
from sitesift.render.pages import selector_of
from sitesift.service import Service, field_names, follows_records
from sitesift.web.comparisons import VersionComparison
from sitesift.web.picker.following import wrapper_for
from sitesift.web.picker.picking import Pick, lasting_selector, pick_value

_MIN_FREQUENT_ALERTS = 5  # In a day.
_MAX_EDITS_OFFERED = 3
_MAX_SHOWN_CHARACTERS = 70
_CONTEXT_CHARACTERS = 40


@dataclass(frozen=True, slots=True)
class Ignore:
    label: str
    shown: str  # What it leaves out, in the page's words.
    option: str
    value: str

    def edit_of(self, watch: Watch) -> dict[str, Any]:
        return {self.option: list(dict.fromkeys([*getattr(watch.options, self.option), self.value]))}


def ignores_for(
    service: Service, comparison: VersionComparison, change: Change, pointed_at: str = ""
) -> list[Ignore]:
    """The ignores that remove this change, or a part of it, and add no other. The narrowest is first."""
    watch, before = comparison.watch, comparison.changes
    text_left: dict[Ignore, int] = {}
    for ignore in dict.fromkeys([*_by_words(comparison, change, pointed_at), *_by_place(comparison, change)]):
        edited = replace(watch, options=watch.options.changed(ignore.edit_of(watch)))
        diff, old, new = service.history.compare(edited, comparison.old_version, comparison.new_version)
        is_partial = ignore.option == "ignore_regex" and len(edits_in(change)) > 1
        if len(diff.changes) < len(before) + is_partial and diff.changes.count(change) < before.count(change):
            text_left[ignore] = sum(len(block.text) for block in (*old.blocks, *new.blocks))
    return sorted(
        text_left, key=lambda ignore: -math.inf if ignore.option == "ignore_regex" else -text_left[ignore]
    )


def value_to_follow(comparison: VersionComparison, change: Change, pointed_at: str = "") -> Pick | None:
    """The change's new value, if a watch can follow it as a field."""
    options = comparison.watch.options
    has_no_fields = options.site or options.follows_items or follows_records(options)
    if change.kind is not Kind.CONTENT or not change.new or has_no_fields:
        return None
    if is_imported(comparison.new_version.content_type):  # A wrapper of that text would fit no page.
        return None
    # In "Out of stock" to "In stock", the value is the line. A number stands by itself.
    numbers = (edit.new for edit in edits_in(change, pointed_at) if any(map(str.isdigit, edit.new)))
    selector = selector_of(comparison.old, comparison.new, change) or ""
    try:
        return pick_value(comparison.new, next(numbers, change.new), selector, field_names(options))
    except InputError:
        return None


def edit_to_follow(comparison: VersionComparison, pick: Pick) -> dict[str, Any]:
    return {"wrapper": wrapper_for(comparison.new.page, [pick], comparison.watch.options.wrapper)}


def alerts_often(watch: Watch, newest_events: Sequence[Event], now: datetime) -> bool:
    """Whether a page alerts so often that a part of it may be noise. The screen only advises."""
    alerts = [event.at for event in newest_events if event.alert and event.type is EventType.CHANGED]
    often = len(alerts) >= _MIN_FREQUENT_ALERTS and now - alerts[_MIN_FREQUENT_ALERTS - 1] < timedelta(days=1)
    return often and watch.options.follows_text and not watch.options.site


def _by_words(comparison: VersionComparison, change: Change, pointed_at: str) -> Iterator[Ignore]:
    for edit in edits_in(change, pointed_at)[:_MAX_EDITS_OFFERED] if change.kind is Kind.CONTENT else ():
        pattern = compiled(edit.pattern, 0)
        # Context as thin as a currency sign would hide every price on the page.
        if sum(len(pattern.findall(block.text)) for block in comparison.new.blocks) == 1:
            words = shorten((edit.new or edit.old).strip(), _MAX_SHOWN_CHARACTERS // 2)
            yield Ignore(f"Only where it says “{words}”", edit.in_place, "ignore_regex", edit.pattern)


def _by_place(comparison: VersionComparison, change: Change) -> Iterator[Ignore]:
    came = change.place.new_index is not None
    document = comparison.new if came else comparison.old
    text = (change.new if came else change.old) or ""
    index = change.place.new_index if came else change.place.old_index
    slot = document.blocks[index or 0].field_key if change.kind is Kind.CONTENT and document.blocks else ""
    if is_json_path(slot):
        yield Ignore("This value, in every record", slot, "ignore", slot.replace("[]", "[*]"))
    elif document.dom and (selector := selector_of(comparison.old, comparison.new, change)):
        yield from _by_element(document.dom, selector)
    if change.kind is Kind.CONTENT and change.op is not Op.CHANGED:
        yield Ignore(
            "This text, wherever it stands", shorten(text, _MAX_SHOWN_CHARACTERS), "ignore_text", text
        )


def _by_element(tree: Dom, selector: str) -> Iterator[Ignore]:
    if not (element := tree.select_one(selector)):
        return
    parts = [part for part in lineage(element) if part.tag not in ("html", "head", "body", "main")]
    wider = [part for part in parts if normalise(part.text) != normalise(element.text)]
    labels = ("This part of the page", "The section around it")
    for label, part in zip(labels, parts[:1] + wider[:1], strict=False):
        selector, text = lasting_selector(part, tree), normalise(part.to_text())
        extent = f" ({len(text):,} characters)" if len(text) > _MAX_SHOWN_CHARACTERS else ""
        yield Ignore(label + extent, shorten(text, _MAX_SHOWN_CHARACTERS) or selector, "ignore", selector)


class WordEdit(NamedTuple):
    old: str
    new: str
    before: str  # The text that both versions have on each side of it.
    after: str
    starts_block: bool  # Nothing stands in front of `before`.
    ends_block: bool

    @property
    def in_place(self) -> str:
        return f"{self.before[-_CONTEXT_CHARACTERS:]}[…]{self.after[:_CONTEXT_CHARACTERS]}"

    @property
    def pattern(self) -> str:
        """A regex for this edit, whatever the numbers near it. If a number changed, it matches only one."""
        lead, tail = self.before[-_CONTEXT_CHARACTERS:], self.after[:_CONTEXT_CHARACTERS]
        start = "^" * (self.starts_block and lead == self.before) + _loosely(lead)
        end = _loosely(tail) + "$" * (self.ends_block and tail == self.after)
        is_number = all(re.fullmatch(FIGURE, text) for text in (self.old, self.new))
        return f"(?<={start}){FIGURE if is_number else '.*?'}(?={end})"


def edits_in(change: Change, pointed_at: str = "") -> list[WordEdit]:
    """The change's edits in order, except that the one with the words `pointed_at` comes first."""
    runs = [list(spans) for _, spans in groupby(change.words or (), lambda span: span[0] == "kept")]

    def text(at: int, wanted: str) -> str:
        return "".join(piece for op, piece in runs[at] if op == wanted) if 0 <= at < len(runs) else ""

    def edit_at(at: int) -> WordEdit:
        before, after = text(at - 1, "kept"), text(at + 1, "kept")
        return WordEdit(text(at, "removed"), text(at, "added"), before, after, at <= 1, at >= len(runs) - 2)

    edits = [edit_at(at) for at, run in enumerate(runs) if run[0][0] != "kept"]
    if words := pointed_at.strip():
        edits.sort(key=lambda edit: words not in edit.old + edit.new)
        edits.sort(key=lambda edit: words not in (edit.old.strip(), edit.new.strip()))
    return edits


def _loosely(text: str) -> str:
    return FIGURE.join(re.escape(piece).replace(r"\ ", " ") for piece in re.split(FIGURE, text))

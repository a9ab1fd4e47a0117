"""The edits of a watch that would follow the value of one change, and when to advise an ignore."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import Any

from sitesift.document.imported import is_imported
from sitesift.errors import InputError
from sitesift.model.changes import Change, Kind
from sitesift.model.history import Event, EventType
from sitesift.model.watches import Watch
from sitesift.render.pages import selector_of
from sitesift.service import field_names, follows_records
from sitesift.web.comparisons import VersionComparison
from sitesift.web.picker.following import wrapper_for
from sitesift.web.picker.picking import Pick, pick_value
from sitesift.web.picker.word_edits import edits_in

_MIN_FREQUENT_ALERTS = 5  # In a day.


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

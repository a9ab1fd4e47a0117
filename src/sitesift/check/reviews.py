"""Decide what a language model is to read of a change alert. No I/O."""

from collections.abc import Iterator, Sequence

from sitesift.model.changes import Change, Kind, Op
from sitesift.model.history import Event, EventType
from sitesift.model.options import WatchOptions
from sitesift.model.reviews import ReviewRequest
from sitesift.render.fields import field_movements


def review_request(
    url: str, options: WatchOptions, event: Event, news: Sequence[Change]
) -> ReviewRequest | None:
    """None unless it is a change alert of a watch that asks for a review."""
    if not (event.alert and event.type is EventType.CHANGED and options.uses_llm):
        return None
    # Of a site's pages, those that came or went have no text here, and nor have the last of many changed.
    # Nor has a change of the screenshot.
    quoted = {change.heading for change in news}
    return ReviewRequest(
        watch_id=event.watch_id,
        at=event.at,
        url=url,
        about=options.about,
        summarize=options.summarize,
        changes=(*_field_changes(event), *news),
        is_whole=not event.visual and all(quoted.issuperset(urls) for urls in event.pages.values()),
    )


def _field_changes(event: Event) -> Iterator[Change]:
    """That a field is gone is told by a note, which no model can set aside."""
    for name, was, now, _ in field_movements(event.previous_fields, event.fields):
        if event.fields[name] is not None:
            yield Change(Op.CHANGED, Kind.CONTENT, was, now, heading=name)

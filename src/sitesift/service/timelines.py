"""A watch's timeline for people, in which the versions that changed only markup are folded away."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

from sitesift.model.changes import Kind
from sitesift.model.history import Event, EventType


class Fold(NamedTuple):
    """Events in a row that changed only markup."""

    newest: Event
    oldest: Event
    length: int
    offset: int  # How many of the watch's events are newer.


def folded(events: Iterable[Event]) -> Iterator[Event | Fold]:
    """`events` are all of a watch's, newest first."""
    offset = 0
    for is_folded, run in groupby(events, is_markup_only):
        if is_folded:
            hidden = list(run)
            yield Fold(hidden[0], hidden[-1], len(hidden), offset)
            offset += len(hidden)
        else:
            for event in run:
                yield event
                offset += 1


def is_markup_only(event: Event) -> bool:
    """A change that raised an alert was asked for, whatever its kind."""
    is_notable = event.alert or event.items or event.visual or Kind.CONTENT in event.kinds
    return event.type is EventType.CHANGED and not is_notable

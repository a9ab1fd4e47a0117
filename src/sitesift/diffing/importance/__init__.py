"""Say how much each change matters, in which section it is, and whether it is in the site's frame.

`edits` cuts a change up, `trivia` sets aside what says nothing new, and `wording` weighs the rest.
"""

from collections.abc import Iterable
from dataclasses import replace

from sitesift.document import Document
from sitesift.model.changes import Change, Importance, Kind


def rated(
    changes: Iterable[Change], old: Document, new: Document, *, frame: bool = True
) -> tuple[Change, ...]:
    """The changes between two documents, in their order. Without `frame`, none is taken to be in it."""
    changes = tuple(changes)
    rate = _as_markup
    if content := [change for change in changes if change.kind is Kind.CONTENT]:
        from sitesift.diffing.importance.rater import Rater  # Most checks find none, and start sooner.

        rate = Rater(content, old, new, frame=frame).rate
    return tuple(rate(change) if change.kind is Kind.CONTENT else _as_markup(change) for change in changes)


def _as_markup(change: Change) -> Change:
    return replace(change, importance=Importance.MINOR, section=change.heading)

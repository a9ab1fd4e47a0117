"""Say how much each change matters, in which section it is, and whether it is in the site's frame.

`edits` cuts a change up, `trivia` sets aside what says nothing new, and `wording` weighs the rest. Most
checks find no change of content, so those modules are imported on first use.
"""

from collections.abc import Iterable
from dataclasses import replace

from sitesift.document import Document
from sitesift.model.changes import Change, Importance, Kind


def rated(changes: Iterable[Change], old: Document, new: Document) -> tuple[Change, ...]:
    """The changes between two documents, in their order."""
    changes = tuple(changes)
    if content := [change for change in changes if change.kind is Kind.CONTENT]:
        from sitesift.diffing.importance.rater import Rater

        content = Rater(content, old, new).rate_all()
    of_content = iter(content)
    return tuple(
        next(of_content) if change.kind is Kind.CONTENT else _as_markup(change) for change in changes
    )


def _as_markup(change: Change) -> Change:
    return replace(change, importance=Importance.MINOR, section=change.heading)

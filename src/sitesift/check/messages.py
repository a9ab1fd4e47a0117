"""The notifications that an event sets off."""

from collections.abc import Sequence
from dataclasses import replace

from sitesift.check.options import Terms
from sitesift.model.changes import Change, Kind
from sitesift.model.history import Event
from sitesift.model.notices import Letter, Notice
from sitesift.model.watches import Watch
from sitesift.render.excerpts import excerpt
from sitesift.rules.quiet import held_until

_MOST_CHANGES_TOLD = 50


def letters_for(watch: Watch, terms: Terms, event: Event, news: Sequence[Change]) -> list[Letter]:
    options = terms.options
    notice = Notice(
        type=event.type,
        watch_id=watch.id,
        name=watch.name,
        url=watch.url,
        at=event.at,
        summary=event.summary,
        changes=tuple(map(tellable, news[:_MOST_CHANGES_TOLD])),
        changes_left_out=len(news[_MOST_CHANGES_TOLD:]),
        fields=event.fields,
        previous_fields=event.previous_fields,
        pages=event.pages,
        template=options.template,
        quiet_hours=options.quiet_hours,
        timezone=options.timezone,
    )
    return [
        Letter(
            notice=notice,
            target=target,
            trusted=target in terms.trusted_targets,
            digest=options.digest is not None,
            held_until=held_until(options, event.at),
        )
        for target in options.notify
    ]


def tellable(change: Change) -> Change:
    """An edited script comes with all its code, which no message has room for."""
    if change.kind == Kind.CONTENT:
        return change
    spans = excerpt(change)
    old, new = ("".join(text for op, text in spans if op != other) or None for other in ("added", "removed"))
    return replace(change, old=old, new=new, words=tuple(spans) if change.words else None)

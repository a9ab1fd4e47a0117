"""Turn an alert into messages for the outbox, one for each target. No I/O."""

from collections.abc import Sequence
from dataclasses import replace

from sitesift.check.options import EffectiveOptions
from sitesift.model.changes import Change, Kind
from sitesift.model.history import Event
from sitesift.model.notices import Notice, OutboxMessage
from sitesift.model.watches import Watch
from sitesift.render.excerpts import excerpt
from sitesift.rules.quiet import held_until

_MAX_CHANGES_TOLD = 50


def messages_for(
    watch: Watch, effective: EffectiveOptions, event: Event, news: Sequence[Change]
) -> list[OutboxMessage]:
    options = effective.options
    notice = Notice(
        type=event.type,
        watch_id=watch.id,
        name=watch.name,
        url=watch.url,
        at=event.at,
        summary=event.summary,
        changes=tuple(map(abbreviated, news[:_MAX_CHANGES_TOLD])),
        changes_left_out=len(news[_MAX_CHANGES_TOLD:]),
        fields=event.fields,
        previous_fields=event.previous_fields,
        pages=event.pages,
        template=options.template,
        quiet_hours=options.quiet_hours,
        timezone=options.timezone,
    )
    return [
        OutboxMessage(
            notice=notice,
            target=target,
            trusted=target in effective.trusted_targets,
            digest=options.digest is not None,
            held_until=held_until(options, event.at),
        )
        for target in options.notify
    ]


def abbreviated(change: Change) -> Change:
    """An edited script comes with all its code, which no message has room for."""
    if change.kind == Kind.CONTENT:
        return change
    spans = excerpt(change)
    old, new = ("".join(text for op, text in spans if op != other) or None for other in ("added", "removed"))
    return replace(change, old=old, new=new, words=tuple(spans) if change.words else None)

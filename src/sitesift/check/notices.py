"""Turn an alert into messages for the outbox, one for each target. No I/O."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime

from sitesift.check.options import EffectiveOptions
from sitesift.model.changes import Change, Kind
from sitesift.model.history import Event
from sitesift.model.notices import Notice, OutboxMessage
from sitesift.model.watches import Watch
from sitesift.notify.secrets import without_password
from sitesift.render.excerpts import excerpt
from sitesift.rules.quiet import held_until

_MAX_CHANGES_TOLD = 50


def messages_for(
    watch: Watch, effective: EffectiveOptions, event: Event, news: Sequence[Change]
) -> list[OutboxMessage]:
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
        items=event.items,
    )
    messages = (OutboxMessage(notice=notice, target=target) for target in effective.options.notify)
    return list(filter(None, (routed(message, effective, event.at) for message in messages)))


def routed(message: OutboxMessage, effective: EffectiveOptions, now: datetime) -> OutboxMessage | None:
    """The message as these options would have it sent. None if they do not have its target."""
    options, notice = effective.options, message.notice
    # Messages pile up while a password is wrong, and correcting it must not lose them.
    same = (
        target for target in options.notify if without_password(target) == without_password(message.target)
    )
    if not (target := message.target if message.target in options.notify else next(same, None)):
        return None
    return replace(
        message,
        target=target,
        notice=replace(
            notice, template=options.template, quiet_hours=options.quiet_hours, timezone=options.timezone
        ),
        trusted=target in effective.trusted_targets,
        digest=options.digest is not None,
        held_until=held_until(options, now, notice.at),
    )


def abbreviated(change: Change) -> Change:
    """An edited script comes with all its code, which no message has room for."""
    if change.kind == Kind.CONTENT:
        return change
    spans = excerpt(change)
    old, new = ("".join(text for op, text in spans if op != other) or None for other in ("added", "removed"))
    return replace(change, old=old, new=new, words=tuple(spans) if change.words else None)

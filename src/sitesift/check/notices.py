"""Turn an alert into messages for the outbox, one for each target. No I/O."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime

from sitesift.check.options import EffectiveOptions
from sitesift.model.changes import Change, Kind, sides_of
from sitesift.model.history import Event, EventType
from sitesift.model.items import ItemChanges
from sitesift.model.notices import ColumnUse, Notice, OutboxMessage
from sitesift.model.options import WatchOptions
from sitesift.model.reviews import Review
from sitesift.model.watches import Watch
from sitesift.notify.secrets import without_password
from sitesift.render.excerpts import excerpt
from sitesift.render.sections import by_section, rank
from sitesift.rules.quiet import held_until

_MAX_CHANGES_TOLD = 50
_MAX_ITEMS_TOLD = 1000  # Of those added, of those changed, and of those removed.


def messages_for(
    watch: Watch, effective: EffectiveOptions, event: Event, news: Sequence[Change]
) -> list[OutboxMessage]:
    if not effective.options.notify:
        return []
    told = _most_important(news)
    items, items_left_out = _first_items(event.items) if event.items else (event.items, 0)
    notice = Notice(
        type=event.type,
        watch_id=watch.id,
        name=watch.name,
        url=watch.url,
        tags=watch.options.tags,
        at=event.at,
        summary=event.summary,
        changes=tuple(map(abbreviated, told)),
        changes_left_out=len(news) - len(told),
        fields=event.fields,
        previous_fields=event.previous_fields,
        pages=event.pages,
        items=items,
        items_left_out=items_left_out,
        columns=_column_uses(items, effective.options) if items else {},
        visual=event.visual,
        old_version_id=event.old_version_id,
    )
    messages = (OutboxMessage(notice=notice, target=target) for target in effective.options.notify)
    return list(filter(None, (routed(message, effective, event.at) for message in messages)))


def with_notes_folded(messages: Sequence[OutboxMessage]) -> tuple[OutboxMessage, ...]:
    """One check's messages, with its notes in the message of its change, or else of its first note."""
    folded: list[OutboxMessage] = []
    carriers: dict[str, int] = {}  # By target.
    for message in messages:
        if message.notice.type is EventType.NOTE and (at := carriers.get(message.target)) is not None:
            notice = folded[at].notice
            folded[at] = replace(
                folded[at], notice=replace(notice, notes=(*notice.notes, message.notice.summary))
            )
            continue
        if message.notice.type in (EventType.CHANGED, EventType.NOTE):
            carriers[message.target] = len(folded)
        folded.append(message)
    return tuple(folded)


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
            notice,
            template=options.template,
            attach_redline=options.attach_redline,
            quiet_hours=options.quiet_hours,
            timezone=options.timezone,
        ),
        trusted=target in effective.trusted_targets,
        digest=options.digest is not None,
        held_until=held_until(options, now, notice.at),
    )


def reviewed(message: OutboxMessage, review: Review) -> OutboxMessage | None:
    """A change's message with a language model's review. If that sets it aside, only its notes are left."""
    notice = message.notice
    if not review.set_aside:
        return replace(message, notice=replace(notice, llm=review))
    if not notice.notes:
        return None
    return replace(message, notice=replace(notice.as_note(notice.notes[0]), notes=notice.notes[1:]))


def abbreviated(change: Change) -> Change:
    """An edited script comes with all its code, which no message has room for."""
    if change.kind == Kind.CONTENT:
        return change
    spans = excerpt(change)
    old, new = (side or None for side in sides_of(spans))
    return replace(change, old=old, new=new, words=tuple(spans) if change.words else None)


def _most_important(changes: Sequence[Change]) -> list[Change]:
    """Those that a notice has room for, in the order in which they are told."""
    ranked = sorted(range(len(changes)), key=lambda at: rank(changes[at]), reverse=True)
    chosen = (changes[at] for at in sorted(ranked[:_MAX_CHANGES_TOLD]))
    return [change for section in by_section(chosen) for change in section.changes]


def _first_items(items: ItemChanges) -> tuple[ItemChanges, int]:
    """With the number of the others."""
    most = _MAX_ITEMS_TOLD
    others = sum(len(group[most:]) for group in (items.added, items.changed, items.removed))
    first = replace(
        items, added=items.added[:most], changed=items.changed[:most], removed=items.removed[:most]
    )
    return first, others


def _column_uses(items: ItemChanges, options: WatchOptions) -> dict[str, ColumnUse]:
    from sitesift.check.items.columns import ColumnRole, ListColumns  # Slow to import.

    uses: dict[ColumnRole, ColumnUse] = {
        **dict.fromkeys((ColumnRole.PRICE, ColumnRole.STOCK, ColumnRole.DATE), "obvious"),
        ColumnRole.LINK: "link",
        ColumnRole.TEASER: "loose",
        ColumnRole.PASSING: "passing",
    }
    records = [*items.added, *(item.data for item in items.changed), *items.removed]
    records += (item.previous for item in items.changed)  # They may have had other columns.
    columns = ListColumns(records, is_found=not options.wrapper)
    found = {
        name: uses.get(columns.role(name), "named") if columns.is_steady(name) else "loose"
        for name in columns.having(*ColumnRole)
    }
    if columns.is_found and "image" in found:
        found["image"] = "passing"
    return found | {name: "title" for name in columns.naming[:1] if name != columns.link}

"""Keep queued messages in step with the options that say where and when they go."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import datetime
from typing import TypeAlias

from sitesift.check.notices import routed
from sitesift.check.options import effective_options
from sitesift.model.history import Event, EventType
from sitesift.model.notices import OutboxMessage
from sitesift.notify.targets import all_recipients_in
from sitesift.render.summary import counted
from sitesift.service.target_names import TargetNames
from sitesift.settings import Settings
from sitesift.store import Store

# Is handed a sentence, if an edit has dropped messages.
Report: TypeAlias = Callable[[str], object]


def no_report(sentence: str) -> None:
    pass


def reroute(store: Store, settings: Settings, watch_ids: Sequence[int], now: datetime) -> list[OutboxMessage]:
    """Returns the messages whose target is gone. They are dropped, and their watches' histories say so."""
    defaults = store.defaults.all()
    effective = {
        watch.id: effective_options(watch, defaults, settings) for watch in store.watches.get_many(watch_ids)
    }
    dropped = store.outbox.revise(
        list(effective), lambda message: routed(message, effective[message.notice.watch_id], now)
    )
    by_watch = defaultdict(list)
    for message in dropped:
        by_watch[message.notice.watch_id].append(message)
    store.events.add(
        [
            Event(
                watch_id=watch_id,
                at=now,
                type=EventType.NOTE,
                summary=f"dropped {_described(store, messages)}",
            )
            for watch_id, messages in by_watch.items()
        ]
    )
    return dropped


def retarget(store: Store, watch_ids: Sequence[int], old: str, new: str) -> None:
    """Hand a target's messages to its corrected URL, but for those of recipients that were only taken off."""
    recipients = all_recipients_in(new)
    added = set(recipients) - set(all_recipients_in(old))

    def revised(message: OutboxMessage) -> OutboxMessage:
        has_left = message.recipient and message.recipient not in recipients
        if message.target != old or (has_left and recipients and not added):
            return message
        successor = min(added) if len(added) == 1 else ""  # In doubt, they all get it.
        return replace(
            message, target=new, recipient=successor if has_left else message.recipient, retry_at=None
        )

    store.outbox.revise(watch_ids, revised)


def report_dropped(store: Store, dropped: Sequence[OutboxMessage], report: Report) -> None:
    if dropped:
        report(f"Dropped {_described(store, dropped)}.")


def _described(store: Store, dropped: Sequence[OutboxMessage]) -> str:
    targets = ", ".join(sorted(set(map(TargetNames(store).mention, {message.target for message in dropped}))))
    return f"{counted(len(dropped), 'undelivered notification')} for a removed target ({targets})"

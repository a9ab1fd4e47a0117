"""Act on several watches at once, and say what came of it and no more."""

import time
from collections.abc import Sequence
from typing import Literal, NamedTuple

from sitesift.errors import InputError
from sitesift.model.options import WatchOptions
from sitesift.model.watches import Watch
from sitesift.render.quoting import quoted
from sitesift.render.summary import counted
from sitesift.service import BulkEdit, Service, tidied
from sitesift.web.templating import Tone

Action = Literal["check", "pause", "resume", "mute", "unmute", "tag", "untag", "delete"]

_BATCH_SIZE = 200  # Watches in one transaction.
_SECONDS_BETWEEN_BATCHES = 0.12  # On SQLite, a check that waits to be written tries every 0.1 seconds.


class Flash(NamedTuple):
    text: str
    tone: Tone


class _Wording(NamedTuple):
    done: str
    needless_for_one: str
    needless_for_many: str


_WORDINGS = {
    "pause": _Wording("Paused", "was paused already", "were paused already"),
    "resume": _Wording("Resumed", "was not paused", "were not paused"),
    "mute": _Wording("Muted", "was muted already", "were muted already"),
    "unmute": _Wording("Unmuted", "was not muted", "were not muted"),
    "tag": _Wording("Tagged", "had that tag already", "had that tag already"),
    "untag": _Wording("Untagged", "did not have that tag", "did not have that tag"),
}


def act_on(service: Service, watches: Sequence[Watch], action: Action, tag: str) -> Flash:
    if action == "check":
        return _checked(service, watches)
    if action == "delete":
        return _deleted(service, watches)
    tags = tidied(WatchOptions(tags=(tag,))).tags
    if action in ("tag", "untag") and not tags:
        raise InputError("there is no tag: type one beside the button")
    edit = {
        "pause": BulkEdit(paused=True),
        "resume": BulkEdit(paused=False),
        "mute": BulkEdit(muted=True),
        "unmute": BulkEdit(muted=False),
        "tag": BulkEdit(add_tags=tags),
        "untag": BulkEdit(remove_tags=tags),
    }[action]
    return _edited(service, watches, action, edit)


def _checked(service: Service, watches: Sequence[Watch]) -> Flash:
    statuses = [result.status for result in service.check_now(watches)]
    found = f"{statuses.count('changed'):,} changed, {statuses.count('error'):,} failed"
    sentences = [f"Checked {counted(len(statuses), 'watch', 'watches')}: {found}."] if statuses else []
    if pending := len(watches) - len(statuses):
        sentences.append(f"Still checking {counted(pending, 'watch', 'watches')}.")
    return Flash(" ".join(sentences), "warn" if "error" in statuses else "info" if pending else "good")


def _deleted(service: Service, watches: Sequence[Watch]) -> Flash:
    service.watches.remove(watches)
    return Flash(f"Deleted {_which(watches)}.", "good")


def _edited(service: Service, watches: Sequence[Watch], action: Action, edit: BulkEdit) -> Flash:
    """One that cannot be edited, as when it would become a copy of another, does not hold up the rest."""
    outcomes: dict[int, InputError | None] = {}
    remarks: list[str] = []
    for start in range(0, len(watches), _BATCH_SIZE):
        if start:
            time.sleep(_SECONDS_BETWEEN_BATCHES)
        outcomes |= service.watches.edit_many(watches[start : start + _BATCH_SIZE], edit, remarks.append)

    refused = [watch for watch in watches if outcomes.get(watch.id)]
    others = [watch for watch in watches if not outcomes.get(watch.id)]
    mutes = service.defaults.mutes(others) if action == "unmute" else {}
    causes = {watch_id: mute.inherited_from for watch_id, mute in mutes.items() if mute.inherited_from}
    still_muted = [watch for watch in others if watch.id in causes]
    changed = [watch for watch in others if watch.id in outcomes and watch.id not in causes]
    needless = [watch for watch in others if not (watch.id in outcomes or watch.id in causes)]

    wording = _WORDINGS[action]
    sentences = [f"{wording.done} {_which(changed)}."] if changed else []
    if needless:
        sentences.append(
            f"{_which(needless)} {wording.needless_for_many if needless[1:] else wording.needless_for_one}."
        )
    if still_muted:
        by = " or ".join(dict.fromkeys(causes.values()))
        sentences.append(f"{_which(still_muted)} {'stay' if still_muted[1:] else 'stays'} muted by {by}.")
    if refused:
        sentences.append(f"{_which(refused)} could not be changed: {outcomes[refused[0].id]}.")
    tone: Tone = "warn" if refused or still_muted else "good" if changed else "info"
    return Flash(" ".join([*sentences, *remarks]), tone)


def _which(watches: Sequence[Watch]) -> str:
    return counted(len(watches), "watch", "watches") if watches[1:] else quoted(watches[0].shown_name)

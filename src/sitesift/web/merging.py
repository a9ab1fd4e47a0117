"""A three-way merge of a posted form, so that one that was left open does not undo newer changes.

A form carries a snapshot of what it showed. Only what the user changed from that is applied.
"""

import json
from collections.abc import Collection, Mapping
from dataclasses import asdict, dataclass, field
from hashlib import sha256
from typing import Any, Self

from pydantic import TypeAdapter
from starlette.datastructures import ImmutableMultiDict

from sitesift.document.text import shorten
from sitesift.errors import InputError
from sitesift.web.formatting import label_of

_MAX_QUOTED_CHARACTERS = 80


class ConflictError(InputError):
    """The user and someone else have changed the same thing. `ticket` goes back with the user's choice."""

    def __init__(self, message: str, ticket: str) -> None:
        super().__init__(message)
        self.ticket = ticket


@dataclass(frozen=True, slots=True)
class FormSnapshot:
    """What a form's controls show, by name."""

    values: dict[str, Any] = field(default_factory=dict)
    # Lists whose items come and go one by one, so that two changes never conflict.
    sets: dict[str, list[str]] = field(default_factory=dict)
    # Of the values for which the form shows a placeholder.
    fingerprints: dict[str, str] = field(default_factory=dict)

    def __str__(self) -> str:
        return json.dumps(asdict(self))

    def as_opened(self, form: ImmutableMultiDict[str, str]) -> Self:
        """The snapshot in a posted form. A program sends none, and means the present state."""
        try:
            return TypeAdapter(type(self)).validate_python(json.loads(form.get("opened") or str(self)))
        except (ValueError, RecursionError):
            raise InputError("this form is damaged: reload the page") from None

    def state_of(self, name: str) -> list[Any]:
        return [self.values.get(name), self.fingerprints.get(name)]


def merged(
    form: ImmutableMultiDict[str, str], posted: Mapping[str, Any], now: FormSnapshot, *, ask: bool = True
) -> dict[str, Any]:
    """The changes that bring the user's edits to the present state. Without `ask`, the user's always win."""
    opened = now.as_opened(form)
    changes = {
        name: value
        for name, value in posted.items()
        if name in now.values and value != opened.values.get(name)
    }
    conflicts = [
        name
        for name, value in changes.items()
        if opened.state_of(name) != now.state_of(name) and value != now.values[name]
    ]
    # It names the newer values too, so that a choice holds only for those that the user was told of.
    ticket = sha256(json.dumps({name: now.state_of(name) for name in conflicts}).encode()).hexdigest()
    if form.get("keep_newer") == ticket:
        changes = {name: value for name, value in changes.items() if name not in conflicts}
    elif ask and conflicts and form.get("use_mine") != ticket:
        raise ConflictError(_described(conflicts, now), ticket)
    for name in now.sets.keys() & posted.keys():
        items = _merged_set(opened.sets.get(name, []), posted[name], now.sets[name])
        if items != now.sets[name]:
            changes[name] = items
    return changes


def _merged_set(opened: list[str], posted: list[str], now: list[str]) -> list[str]:
    if opened == now:
        return posted
    kept = [item for item in now if item in posted or item not in opened]
    return [*kept, *(item for item in posted if item not in opened and item not in now)]


def _described(conflicts: Collection[str], now: FormSnapshot) -> str:
    changes = (f"“{label_of(name)}” was {_outcome(name, now)}" for name in conflicts)
    return f"since you opened this form, {', and '.join(changes)}. Nothing is saved yet"


def _outcome(name: str, now: FormSnapshot) -> str:
    if not (value := now.values[name]):
        return "cleared"
    if name in now.fingerprints:
        return "changed"
    text = ", ".join(map(str, value)) if isinstance(value, list) else str(value)
    return f"changed to “{shorten(text, _MAX_QUOTED_CHARACTERS)}”"

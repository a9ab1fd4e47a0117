"""What a rule is evaluated on, and its three-valued logic: true, false, or unknown."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import TypeAlias

from sitesift.model.changes import Change, Record


@dataclass(frozen=True, slots=True)
class Facts:
    """All that a rule can refer to: the fields, the text and the changes of one check."""

    fields: Record = field(default_factory=dict)
    alerted_fields: Record = field(default_factory=dict)  # As of the last alert, or else the first check.
    text: str = ""  # The new page, a block a line.
    changes: Sequence[Change] = ()
    changes_since_alert: Callable[[], Sequence[Change]] = tuple  # Lazy: it costs a read and a diff.
    # Of a wrapper of records: each added or changed row, as it was at the last alert and as it is.
    records: Sequence[tuple[Record, Record]] = ()


# None is "unknown". It stays so through `not`, and a rule whose result is unknown alerts.
Verdict: TypeAlias = bool | None
Condition: TypeAlias = Callable[[Facts], Verdict]


def any_of(verdicts: Iterable[Verdict]) -> Verdict:
    result: Verdict = False
    for verdict in verdicts:
        if verdict:
            return True
        if verdict is None:
            result = None
    return result


def all_of(verdicts: Iterable[Verdict]) -> Verdict:
    return opposite(any_of(map(opposite, verdicts)))


def opposite(verdict: Verdict) -> Verdict:
    return None if verdict is None else not verdict


def negated(condition: Condition) -> Condition:
    return lambda facts: opposite(condition(facts))

"""Find relative times and countdowns in a text."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto

from sitesift.noise.clocks.duration_words import (
    AMOUNTS,
    DAY,
    HOUR,
    MINUTE,
    PARTICLES,
    PHRASES,
    SHORT_UNITS,
    UNITS,
)
from sitesift.noise.clocks.tagging import WordTagger


class Tense(Enum):
    PAST = auto()
    FUTURE = auto()
    UNSTATED = auto()


@dataclass(frozen=True, slots=True)
class RelativeTime:
    """How far from now something is. Lengths are in seconds."""

    start: int
    end: int
    tense: Tense
    stated: float
    least: float  # Sites round down, up or to the nearest, so the true length is only known within bounds.
    most: float
    unit: int  # The largest one used.
    parts: int = 1  # "2d 4h" has two.


def _marked(mark: str) -> list[str]:
    return [word for word, its_mark in PARTICLES.items() if its_mark == mark]


# "An" is both one and a French year, and so on: a later mark wins, and the patterns allow for either.
_outline = WordTagger(
    {mark: _marked(mark) for mark in "CQPAFLW"}
    | {"N": AMOUNTS, "U": UNITS, "X": AMOUNTS.keys() & UNITS.keys(), "J": PHRASES}
    | {"G": AMOUNTS.keys() & _marked("F"), "K": AMOUNTS.keys() & _marked("C"), "V": ["y"]}
)
_AMOUNT = r"(?:(?<![\d.,])\d{1,4}(?:[.,]\d)?\+?|(?<![NXGK])(?:N+|X+|G+|K+))"
_PART = re.compile(rf"({_AMOUNT}) ?(?:C+ )?(U+|X+|V)(?![UX])")
_DIGITS = re.compile(r"(?<![\d:])(\d{1,3}):([0-5]\d)(?::([0-5]\d))?(?::([0-5]\d))?(?![\d:])")
_DURATION = (
    rf"{_PART.pattern}(?:\.?[,:]? ?(?:: |[CKV]+ )?(?:{_PART.pattern}|{_DIGITS.pattern})){{0,5}}"
    rf"|{_DIGITS.pattern}|(?<!U)U+"
)
_AGE = re.compile(
    rf"(?P<phrase>J+)|(?:(?<!Q)Q+\.? ?)?(?:(?<![PFGW])(?P<before>P+|F+|G+|W+):? ?)?(?:(?<!Q)Q+\.? ?)?"
    rf"(?P<duration>{_DURATION})(?:\.? ?(?P<after>A+|L+))?"
)


def find_relative_times(text: str) -> Iterator[RelativeTime]:
    """The durations of a folded text, in order."""
    outline = _outline(text)
    for match in _AGE.finditer(outline):
        if match["phrase"]:
            unit, least, most = PHRASES.get(text[slice(*match.span())], (1, 0, 0))
            stated = 0 if unit == 1 else (least + most) / 2 * unit
            yield RelativeTime(*match.span(), Tense.PAST, stated, least * unit, most * unit, unit)
        elif age := _age(text, match):
            yield age


def _age(text: str, match: re.Match[str]) -> RelativeTime | None:
    tense = _tense(match["before"] or "", match["after"] or "", text[slice(*match.span("before"))])
    start, end = match.span("duration")
    parts = list(_parts(text, match.string, start, end))
    is_window, word = (match["before"] or "").startswith("W"), text[start:end]
    if word in UNITS and word not in SHORT_UNITS and (match["after"] or is_window):
        parts = [(1, UNITS[word])]  # "Час назад", "in the last hour".
    if not parts:
        return None
    stated, grain = sum(amount * unit for amount, unit in parts), min(unit for _, unit in parts)
    # Days and longer are often counted by the calendar, and a countdown may round up.
    least = stated - (grain if grain >= DAY or tense is not Tense.PAST else grain / 2)
    most = stated + grain
    if grain == 1 and tense is Tense.PAST:
        most = max(most, MINUTE)  # "A few seconds ago".
    if is_window:
        least = 0
    span = (start, end) if tense is Tense.UNSTATED else match.span()
    return RelativeTime(*span, tense, stated, max(least, 0), most, max(unit for _, unit in parts), len(parts))


def _tense(before: str, after: str, word_before: str) -> Tense:
    if after:
        return Tense.PAST if after[0] == "A" else Tense.FUTURE
    if not before or word_before in ("for", "för"):  # These mean "ago" only with "siden" or "sedan".
        return Tense.UNSTATED
    return Tense.PAST if before[0] in "PW" else Tense.FUTURE


def _parts(text: str, outline: str, start: int, end: int) -> Iterator[tuple[float, int]]:
    """Each amount, and its unit."""
    for part in _PART.finditer(outline, start, end):
        amount, unit = text[slice(*part.span(1))], UNITS.get(text[slice(*part.span(2))])
        if unit and amount[0].isdigit():
            yield float(amount.rstrip("+").replace(",", ".")), unit
        elif unit and amount in AMOUNTS:
            yield AMOUNTS[amount], unit
    if digits := _DIGITS.search(outline, start, end):
        amounts = [int(amount) for amount in digits.groups() if amount]
        yield from zip(amounts, (DAY, HOUR, MINUTE, 1)[len(amounts) < 4 :], strict=False)

"""Find relative times, durations and countdowns in a text."""

import re
from collections import defaultdict
from collections.abc import Iterator
from enum import Enum, auto
from functools import cache
from string import ascii_uppercase, digits
from typing import NamedTuple

from sitesift import lexicon
from sitesift.lexicon.folding import LETTER
from sitesift.noise.clocks.tagging import TOKEN, TokenizedText, WordTagger, is_whole

MINUTE, HOUR, DAY = 60, 3600, 86_400
WEEK, MONTH, YEAR = 7 * DAY, 2_629_800, 31_557_600


class Tense(Enum):
    PAST = auto()
    FUTURE = auto()
    UNSTATED = auto()


class RelativeTime(NamedTuple):
    """A span of text that says how far from now something is. Lengths are in seconds."""

    start: int
    end: int
    tense: Tense
    stated: float
    shortest: float  # Sites round down, up or to the nearest, so the true length is only known within bounds.
    longest: float
    unit: int  # The largest one used.
    parts: int = 1  # "2d 4h" has two.
    is_window: bool = False  # "In the last 48 hours", which is an age only after a word such as "updated".


_SECONDS = {
    "second": 1,
    "minute": MINUTE,
    "hour": HOUR,
    "day": DAY,
    "week": WEEK,
    "month": MONTH,
    "year": YEAR,
}
# For each phrase that holds no number: its unit, and the least and the most of it that have passed.
_PHRASE_BOUNDS = {
    "now": (1, 0, 300),
    "half_hour_ago": (MINUTE, 20, 45),
    "this_week": (WEEK, 0, 1),
    "last_week": (WEEK, 0, 2),
    "this_month": (MONTH, 0, 1),
    "last_month": (MONTH, 0, 2),
    "last_year": (YEAR, 0, 2),
}


def _units(group: str) -> dict[str, int]:
    return {word: _SECONDS[unit] for word, unit in lexicon.meanings(f"time.{group}").items()}


def _particles(role: str) -> set[str]:
    return set(lexicon.words(f"time.particle.{role}"))


SHORT_UNITS = _units("short_unit")
_UNITS = SHORT_UNITS | _units("unit")
_COUNTED = {
    word: (count, unit) for count, group in ((1, "one"), (2, "two")) for word, unit in _units(group).items()
}
_AMOUNTS = lexicon.meanings("time.amount")
_PHRASES = lexicon.meanings("time.phrase")
_OPENERS = _particles("ago_opener")

_tag = WordTagger(
    {
        "C": _particles("conjunction"),
        "Q": _particles("qualifier"),
        "P": _particles("ago_before") | _OPENERS,
        "A": _particles("ago_after"),
        "F": _particles("from_now_before"),
        "L": _particles("from_now_after"),
        "W": _particles("within_last"),
        "N": _AMOUNTS,
        "U": _UNITS | _COUNTED,
        "J": _PHRASES,
        # These have two roles, and the patterns allow for either: "an" is both one and a French year.
        "X": _AMOUNTS.keys() & _UNITS,
        "G": _AMOUNTS.keys() & _particles("from_now_before"),
        "K": _AMOUNTS.keys() & _particles("conjunction"),
        "V": _UNITS.keys() & _particles("conjunction"),
    }
)
_AMOUNT = r"(?:(?<![\d.,])\d{1,4}(?:[.,]\d)?\+?|(?<![NXGK])(?:N+|X+|G+|K+))"
_PART = re.compile(rf"({_AMOUNT}) ?(?:C+ )?(U+|X+|V)(?![UX])")
_DIGITS = re.compile(r"(?<![\d:])(\d{1,3}):([0-5]\d)(?::([0-5]\d))?(?::([0-5]\d))?(?![\d:])")
_DURATION = (
    rf"{_PART.pattern}(?:\.?[,:]? ?(?:: |[CKV]+ ?)?(?:{_PART.pattern}|{_DIGITS.pattern})){{0,5}}"
    rf"|{_DIGITS.pattern}|(?<!U)U+"
)
_RELATIVE_TIME = re.compile(
    r"(?P<phrase>J+)"
    r"|(?:(?<!Q)Q+\.? ?)?(?:(?<![PFGW])(?P<before>P+|F+|G+|W+):? ?)?(?:(?<!Q)Q+\.? ?)?"
    rf"(?P<duration>{_DURATION})(?:\.? ?(?P<after>A+|L+))?"
)
# Every relative time holds one of these, which are far quicker to search for.
_ANCHOR = re.compile(
    r"[JUXV:](?:(?<=J)|(?<=\d:)[0-5]\d"  # A phrase, or a colon between digits.
    r"|(?<!:)(?:(?<=[\d+A-TV-Z].)|(?<=[\d+A-Z:.] .)|(?<=[A-Z][:.].)"  # A unit after a number or a known word.
    r"|\.? ?[AL]))"  # A unit before a particle.
)
# Once it is tagged, a relative time has no other characters.
_ALPHABET = f"{ascii_uppercase}{digits} .,:+"
_RUN = re.compile(f"[{_ALPHABET}]+")


class _Template(NamedTuple):
    """One language's wording around a number, such as "{0} hours ago"."""

    before: str
    after: str
    tense: Tense
    unit: int


def _templates() -> dict[str, list[_Template]]:
    """By the first token after the number."""
    templates = defaultdict(list)
    for group, tense in (("past", Tense.PAST), ("future", Tense.FUTURE)):
        for name, unit in _SECONDS.items():
            for wording in lexicon.words(f"time.{group}.{name}"):
                before, _, after = wording.partition("{0}")
                token = TOKEN.findall(after)[0]
                # "Om 18 u" is 18:00 in Dutch. As a Danish 18 weeks, it would seem to count down.
                if tense is Tense.PAST or SHORT_UNITS.get(token, unit) == unit:
                    templates[token].append(_Template(before, after, tense, unit))
    return templates


_TEMPLATES = _templates()
_NUMBER_AND_TOKEN = re.compile(rf"(\d(?<![a-z\d.,:].)\d{{0,3}}) ?({LETTER}+|[^\x00-\x7f])")


def find_relative_times(source: TokenizedText) -> list[RelativeTime]:
    """The relative times of a text. A span that reads two ways is there twice."""
    found = list(_composed(source.text, _tag(source)))
    by_end = {each.end: each for each in found}
    for each in _from_templates(source.text):
        same = by_end.get(each.end)
        if not same or same.tense is not each.tense or (same.parts == 1 and same.unit != each.unit):
            found.append(each)
    return found


def _composed(text: str, tagged: str) -> Iterator[RelativeTime]:
    """Those that are made of amounts, units and particles, which may be of different languages."""
    read_run = cache(_read_run)  # The hashes in a script are full of "3d" and the like.
    for start, end in _runs(tagged):
        for each in read_run(text[start:end], tagged[start:end]):
            yield RelativeTime(start + each.start, start + each.end, *each[2:])


def _runs(tagged: str) -> Iterator[tuple[int, int]]:
    """The spans that can hold a relative time."""
    end = 0
    while (anchor := _ANCHOR.search(tagged, end)) and (run := _RUN.match(tagged, anchor.start())):
        yield end + len(tagged[end : run.start()].rstrip(_ALPHABET)), run.end()
        end = run.end()


def _read_run(text: str, tagged: str) -> list[RelativeTime]:
    return [each for match in _RELATIVE_TIME.finditer(tagged) if (each := _read(text, match))]


def _from_templates(text: str) -> Iterator[RelativeTime]:
    """Those in one language's exact wording. There, words that are too short to stand alone are safe."""
    for match in _NUMBER_AND_TOKEN.finditer(text):
        for before, after, tense, unit in _TEMPLATES.get(match[2], ()):
            if text.endswith(before, 0, match.start()) and text.startswith(after, match.end(1)):
                span = match.start() - len(before), match.end(1) + len(after)
                if is_whole(text, *span):
                    yield _bounded(span, tense, [(int(match[1]), unit)])


def _read(text: str, match: re.Match[str]) -> RelativeTime | None:
    if match["phrase"]:
        unit, shortest, longest = _PHRASE_BOUNDS.get(_PHRASES.get(text[slice(*match.span())], ""), (1, 0, 0))
        stated = 0 if unit == 1 else (shortest + longest) / 2 * unit
        return RelativeTime(*match.span(), Tense.PAST, stated, shortest * unit, longest * unit, unit)
    before, after = match["before"] or "", match["after"] or ""
    start, end = match.span("duration")
    tense, word = _tense(before, after, text[slice(*match.span("before"))]), text[start:end]
    is_within_last = before.startswith("W")
    if word in _COUNTED and tense is not Tense.UNSTATED:
        parts: list[tuple[float, int]] = [_COUNTED[word]]
    elif word in _UNITS and word not in SHORT_UNITS and (after or is_within_last):
        parts = [(1, _UNITS[word])]  # "Час назад", "in the last hour".
    elif not (parts := list(_parts(text, match.string, start, end))):
        return None
    relative_time = _bounded((start, end) if tense is Tense.UNSTATED else match.span(), tense, parts)
    return relative_time._replace(shortest=0, is_window=True) if is_within_last else relative_time


def _bounded(span: tuple[int, int], tense: Tense, parts: list[tuple[float, int]]) -> RelativeTime:
    """The relative time of these amounts and units, with the bounds that rounding leaves."""
    units = [unit for _, unit in parts]
    stated, precision = sum([amount * unit for amount, unit in parts]), min(units)
    # Days and longer are often counted by the calendar, and a countdown may round up.
    shortest = stated - (precision if precision >= DAY or tense is not Tense.PAST else precision / 2)
    longest = stated + precision
    if precision == 1 and tense is Tense.PAST:
        longest = max(longest, MINUTE)  # "A few seconds ago".
    return RelativeTime(*span, tense, stated, max(shortest, 0), longest, max(units), len(parts))


def _tense(before: str, after: str, word_before: str) -> Tense:
    if after:
        return Tense.PAST if after[0] == "A" else Tense.FUTURE
    if not before or word_before in _OPENERS:
        return Tense.UNSTATED
    return Tense.PAST if before[0] in "PW" else Tense.FUTURE


def _parts(text: str, tagged: str, start: int, end: int) -> Iterator[tuple[float, int]]:
    """Each amount, and its unit."""
    for part in _PART.finditer(tagged, start, end):
        amount, unit = text[slice(*part.span(1))], _UNITS.get(text[slice(*part.span(2))])
        if unit and amount[0].isdigit():
            yield float(amount.rstrip("+").replace(",", ".")), unit
        elif unit and amount in _AMOUNTS:
            yield int(_AMOUNTS[amount]), unit
    if clock := _DIGITS.search(tagged, start, end):
        amounts = [int(amount) for amount in clock.groups() if amount]
        yield from zip(amounts, (DAY, HOUR, MINUTE, 1)[len(amounts) < 4 :], strict=False)

"""Tell a page's stamp ("Last updated 3 May") from a date that it states ("Entries close on 3 May")."""

import re
from functools import cache

from sitesift import lexicon
from sitesift.diffing.importance.cues import Cue, cues_in, words_of
from sitesift.diffing.importance.edits import Edit
from sitesift.document.text import count_words
from sitesift.lexicon.folding import fold, lacks_word_edges

_NUMERIC_DATE = re.compile(
    r"\d{4} ?[-/.年] ?\d\d? ?[-/.月] ?\d\d?|\d\d? ?[-/.] ?\d\d? ?[-/.] ?\d{4}"
    r"|\d\d?/\d\d?/\d\d|\d\d\.\d\d\.\d\d|\d\d?月\d\d?日|© ?(?:\d{4} ?[-–] ?)?\d{4}"
)
_DAY, _YEAR = r"\d\d?(?:<time.ordinal>|\.)?", r"(?:,? (?:<time.before_year> )?\d{4})?"
_MONTH = r"(?P<month>[^\W\d]{3,})\.?"
_WITH_A_MONTH = (
    rf"\b{_DAY} (?:<time.before_month> )?{_MONTH}{_YEAR}",
    rf"\b{_MONTH} (?:\d{{4}}|{_DAY}{_YEAR})\b",
)
_TIME_OF_DAY = re.compile(r"\d\d?:\d\d(?::\d\d)?")
_STAMP = "<time.cue.revised>|<time.cue.copyright>|<clause.stamp>"
_ANY_STAMP = f"{_STAMP}|<clause.effective>"
_DEADLINE = "<time.cue.binding>|<time.cue.countdown>"
_NEWS = f"{_DEADLINE}|<clause.effective>|<clause.future>"
_AROUND_FIGURES = re.compile(r"(\D*)(?:.*\d)?(\D*)", re.DOTALL)
_NEAR = 24  # Characters on each side of an edit, in which the rest of its date may lie.
_MAX_LABEL_CHARACTERS = 40
_MAX_LABEL_WORDS = 3
_MIN_STATEMENT_WORDS = 9


def is_of_a_date(edit: Edit) -> bool:
    """Whether the edit touches a date and nothing else. In "As of 3 May: 12 cases", the 12 is none of it."""
    differing = set(words_of(edit.was)) ^ set(words_of(edit.now))
    before, after = edit.before[-_NEAR:], edit.after[:_NEAR]
    sides = (_touches_a_date(before, side, after) for side in (edit.was, edit.now))
    return all(map(_is_part_of_a_date, differing)) and all(sides)


def _touches_a_date(before: str, edited: str, after: str) -> bool:
    text, start = before + edited + after, len(before)
    spans = [found.span() for found in _NUMERIC_DATE.finditer(text)]
    for pattern in map(lexicon.pattern, _WITH_A_MONTH):
        spans += [found.span() for found in pattern.finditer(text) if is_month(found["month"].lower())]
    spans += [found.span() for found in _TIME_OF_DAY.finditer(text) if spans]
    covered = {at for span in spans for at in range(*span)}
    figures = {start + at for at, character in enumerate(edited) if character.isdigit()}
    return figures <= covered and not covered.isdisjoint(range(start, start + len(edited)))


def has_date(text: str) -> bool:
    """A month counts only beside a figure, since "may" and "out" are months too."""
    spelled = (found for pattern in map(lexicon.pattern, _WITH_A_MONTH) for found in pattern.finditer(text))
    return bool(_NUMERIC_DATE.search(text)) or any(is_month(found["month"].lower()) for found in spelled)


def is_month(word: str) -> bool:
    return word.isalpha() and word in lexicon.meanings("time.month")


def is_stamp(line: str) -> bool:
    """Whether a line is a date with a label that says when the page was revised, or came into force."""
    return _is_a_label(line) and has_date(line) and bool(lexicon.search(_ANY_STAMP, fold(line)))


def is_in_a_stamp(edit: Edit, *, is_item: bool) -> bool:
    """Of an edit of a date. In a list, "Flood warning update, 3 May" is the title of an entry."""
    sentence = edit.before + edit.now + edit.after
    if cues_in(sentence).keys() & {Cue.OBLIGATION, Cue.PROHIBITION}:
        return False
    label = fold(edit.before[-_MAX_LABEL_CHARACTERS:])
    if lexicon.search(_NEWS, label) and not is_of_effect(edit):
        return False
    if (found := lexicon.search(_STAMP, label)) and (_is_a_label(edit.before) or not is_item):
        return _is_a_label(label[found.end() :])
    # "Effective 3 May, fees rise." is a statement.
    is_label = _is_a_label(edit.before) and not edit.after.endswith(".") and lexicon.search(_ANY_STAMP, label)
    return bool(is_label) or is_stamp(sentence)


def is_revision_stamp(line: str) -> bool:
    """Whether it is a stamp that says no more than when the page was revised."""
    return is_stamp(line) and _only_dates_a_revision(line)


def is_in_a_revision_stamp(edit: Edit, *, is_item: bool) -> bool:
    """Of an edit of a date. The day on which terms come into force is news, however it is labelled."""
    label = edit.before[-_MAX_LABEL_CHARACTERS:] + edit.now
    return is_in_a_stamp(edit, is_item=is_item) and _only_dates_a_revision(
        label if lexicon.search(_STAMP, fold(label)) else label + edit.after
    )


def _only_dates_a_revision(label: str) -> bool:
    """Unlike "Revised exam date: 3 May", "Recall published 3 May" or "Updated 3 May: sold out"."""
    folded = fold(label)
    if lexicon.search(_NEWS, folded) or cues_in(label)[Cue.STAKE]:
        return False
    if lexicon.search("<time.cue.copyright>", folded):
        return True
    cue = lexicon.search(rf".*(?:{_STAMP})[^\W\d]*", folded)
    around = _AROUND_FIGURES.match(folded, cue.end()) if cue else None
    return bool(around and len(_other_words(around[1])) <= 1 and not _other_words(around[2]))


def is_in_a_statement(edit: Edit) -> bool:
    """Of an edit of a date. One with only a label beside it may be no more than the day of a table."""
    if is_in_a_stamp(edit, is_item=False):
        return False
    around = f"{edit.before} {edit.after}"
    is_sentence = around.rstrip().endswith((".", "。")) or count_words(around) >= _MIN_STATEMENT_WORDS
    return is_sentence or bool(lexicon.search(_DEADLINE, fold(around)))


def is_of_effect(edit: Edit) -> bool:
    """Of an edit of a date: whether it is the day on which something comes into force."""
    return bool(lexicon.search("<clause.effective>", fold(edit.before[-_MAX_LABEL_CHARACTERS:])))


def _is_a_label(text: str) -> bool:
    """Whether it has few words besides those of a date. Two characters of Chinese or Japanese are one."""
    words = _other_words(text)
    return len(words) - sum(map(lacks_word_edges, words)) / 2 <= _MAX_LABEL_WORDS


def _other_words(text: str) -> list[str]:
    return [word for word in words_of(text) if not _is_part_of_a_date(word)]


def _is_part_of_a_date(word: str) -> bool:
    return (
        word[0].isdigit()
        or is_month(word)
        or word in _small_words()
        or word in lexicon.meanings("time.weekday")
    )


@cache
def _small_words() -> frozenset[str]:
    listed = [
        word
        for topic in ("ordinal", "before_month", "before_year")
        for word in lexicon.words(f"time.{topic}")
    ]
    return frozenset([*listed, *lexicon.meanings("time.suffix"), "am", "pm"])

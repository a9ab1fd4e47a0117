#!/usr/bin/env python3
"""Write the lexicon's words of time from Unicode CLDR, as Babel ships it.

There is one generated file for each file of hand-kept words. Run this after adding one, or a new Babel.
"""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from babel import Locale

from sitesift import lexicon
from sitesift.lexicon.folding import fold

FOLDER = Path(lexicon.__file__).parent
UNITS = ("second", "minute", "hour", "day", "week", "month", "year")
# Regions and scripts whose words differ from those of the language's default.
VARIANTS = {
    "ar": ("ar_DZ", "ar_MA", "ar_SY"),
    "de": ("de_AT",),
    "en": ("en_AU", "en_GB"),
    "es": ("es_MX",),
    "fr": ("fr_CA",),
    "pt": ("pt_PT",),
    "zh": ("zh_Hant",),
}
PHRASES = {
    "now": ("second", 0),
    "this_week": ("week", 0),
    "last_week": ("week", -1),
    "this_month": ("month", 0),
    "last_month": ("month", -1),
    "last_year": ("year", -1),
}
PERIODS = {"am": "am", "morning": "am", "pm": "pm", "afternoon": "pm", "evening": "pm", "night": "night"}
# Many languages share the Latin and Cyrillic alphabets, so a short word of one is another's common word.
SHORT_WORD = re.compile(r"[a-zà-ɏа-џ. ]{1,3}")
# Words that more often mean something else: "15 Pro" is seldom the 15th of December.
FALSE_FRIENDS = {
    "bg": {"година", "години"},
    "cs": {"led", "pro"},
    "hu": {"este", "most"},
    "ja": {"今"},
    "ms": {"dis", "mac", "saat"},
    "nb": {"form"},
    "ro": {"acum"},
}
# "-3 h" and the Slovak "o 3 dni", which in Polish is "by 3 days", need not be relative to now.
WEAK_TEMPLATE = re.compile(r"[-+−a-z] ?\{0\}")

Entries = Iterator[tuple[str, str]]  # Each a topic and a word.


def generate(language: str) -> str:
    """The text of a language's generated file."""
    topics: dict[str, set[str]] = defaultdict(set)
    for locale in map(Locale.parse, (language, *VARIANTS.get(language, ()))):
        words = [entry for entry in single_words(locale) if not SHORT_WORD.fullmatch(entry[1])]
        for topic, word in (*months(locale), *words, *templates(locale)):
            if word not in FALSE_FRIENDS.get(language, ()):
                topics[topic].add(word)
    lists = {topic: ", ".join(sorted(words)) for topic, words in topics.items()}
    return json.dumps(lists, ensure_ascii=False, indent=2, sort_keys=True) + "\n"


def plain(text: str) -> str:
    return fold(text).strip().rstrip(".")


def months(locale: Locale) -> Entries:
    """Short names are safe here, since a month counts only beside a day."""
    prefix = re.search(r" (\w)MMMM", locale.date_formats["long"].pattern)  # Hebrew joins "in" to the month.
    for context in locale.months.values():
        for number, name in (*context["wide"].items(), *context["abbreviated"].items()):
            if not name[0].isdigit():
                yield f"month.{number}", plain(name)
                if prefix:
                    yield f"month.{number}", prefix[1] + plain(name)


def single_words(locale: Locale) -> Entries:
    for context in locale.days.values():
        for number, name in (*context["wide"].items(), *context["abbreviated"].items()):
            if len(name) > 1:  # Alone, the Japanese for Monday also means "month".
                yield f"weekday.{number + 1}", plain(name)
    for width in ("wide", "abbreviated"):
        for period, name in locale.day_periods["format"][width].items():
            if half := PERIODS.get(period.rstrip("12")):
                yield f"period.{half}", plain(name)
    yield from named_times(locale)
    yield from units(locale)


def named_times(locale: Locale) -> Entries:
    """Words such as "yesterday", "now" and "last week"."""
    fields = locale._data["date_fields"]  # Babel has no public way to these.
    days = fields["day"]["relative"]
    for offset, name in days.items():
        # The Hindi for tomorrow is also its word for yesterday, and pages speak of the past more often.
        if offset <= 0 or name != days.get(-offset):
            yield f"day.{offset}", plain(name)
    for phrase, (unit, offset) in PHRASES.items():
        name = plain(fields[unit]["relative"][offset])
        # The Vietnamese for "last week" is also the end of "3 weeks ago".
        if not name.endswith(lexicon.words("time.particle.ago_after")):
            yield f"phrase.{phrase}", name


def units(locale: Locale) -> Entries:
    """The names of the units, and those forms which count one or two of a unit without a number."""
    for unit in UNITS:
        for count, pattern in locale._data["unit_patterns"][f"duration-{unit}"]["long"].items():
            if count != "per" and pattern.startswith("{0}"):
                yield f"unit.{unit}", plain(pattern.removeprefix("{0}")).removeprefix("de ")
            elif count in ("one", "two"):
                yield from counted(count, unit, pattern)
        for _, count, pattern in relative_patterns(locale, unit):
            if count in ("one", "two") and is_counted(pattern):
                yield from counted(count, unit, pattern.partition(" ")[2])


def is_counted(pattern: str) -> bool:
    """Whether the words give the amount, as Arabic and Hebrew duals do. A number may follow in brackets."""
    return "{0}" not in pattern.removesuffix(" ({0})")


def counted(count: str, unit: str, pattern: str) -> Entries:
    if is_counted(pattern):
        yield f"{count}.{unit}", plain(pattern.format(1 if count == "one" else 2))
        yield f"{count}.{unit}", plain(pattern.removesuffix(" ({0})"))


def templates(locale: Locale) -> Entries:
    """Relative times with a place for the number: "{0} hours ago"."""
    for unit in UNITS:
        for tense, _, pattern in relative_patterns(locale, unit):
            if not is_counted(pattern) and not WEAK_TEMPLATE.match(pattern):
                yield f"{tense}.{unit}", plain(pattern)


def relative_patterns(locale: Locale, unit: str) -> Iterator[tuple[str, str, str]]:
    """Each tense, plural category and pattern, in all widths."""
    for width in ("", "-short", "-narrow"):
        for tense in ("past", "future"):
            for count, pattern in locale._data["date_fields"][unit + width][tense].items():
                yield tense, count, pattern


if __name__ == "__main__":
    for file in FOLDER.glob("languages/*.toml"):
        (FOLDER / "cldr" / f"{file.stem}.json").write_text(generate(file.stem), "utf-8", newline="\n")

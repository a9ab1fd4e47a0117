"""Clocks in each language of the lexicon, as CLDR spells them and as sites do."""

import re
from datetime import UTC, datetime, timedelta
from itertools import product
from pathlib import Path

import pytest
from babel.dates import format_date, format_time, format_timedelta

from sitesift import lexicon
from sitesift.noise.clocks import find_ticks
from sitesift.noise.clocks.ticks import apply_ticks

LANGUAGES = sorted(file.stem for file in Path(lexicon.__file__).parent.glob("languages/*.toml"))
THEN = datetime(2026, 4, 9, 14, 5, 20, tzinfo=UTC)  # A Thursday, and the 20th of Farvardin 1405.
MINUTE, HOUR, DAY = timedelta(minutes=1), timedelta(hours=1), timedelta(days=1)
UNITS = {"minute": MINUTE, "hour": HOUR, "day": DAY, "week": 7 * DAY, "month": 30 * DAY, "year": 365 * DAY}
WIDTHS = ("long", "short", "narrow")
COUNTS = [(1, 2), (2, 3), (3, 5), (5, 11), (11, 21)]  # Between them, every plural form.
# "-3 h" and the Slovak "o 3 dni" say too little to be taken for relative times.
TOO_BARE = re.compile(r"[-+−o] ?\d")


def masked(old, new, passed):
    return apply_ticks(old, find_ticks(old, new, THEN, THEN + passed))


def relative(count, unit, language, width="long"):
    options = {"granularity": unit, "threshold": 1000, "add_direction": True, "format": width}
    return format_timedelta(count * UNITS[unit], locale=language, **options)


def unmasked(edits):
    return [edit for edit in edits if not TOO_BARE.match(edit[0]) and masked(*edit) != edit[1]]


@pytest.mark.parametrize("language", LANGUAGES)
def test_an_age_that_grew_is_masked(language):
    assert not unmasked(
        (
            relative(-was, unit, language, width),
            relative(-now, unit, language, width),
            (now - was) * UNITS[unit],
        )
        for unit, width, (was, now) in product(UNITS, WIDTHS, COUNTS)
    )


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_countdown_that_fell_is_masked(language):
    assert not unmasked(
        (relative(was, unit, language), relative(now, unit, language), (was - now) * UNITS[unit])
        for unit, (now, was) in product(UNITS, COUNTS)
    )


@pytest.mark.parametrize("language", LANGUAGES)
def test_an_age_that_was_reset_or_that_jumped_is_kept(language):
    for width, (was, now) in product(WIDTHS, [(5, 2), (2, 9)]):
        old, new = (relative(-count, "hour", language, width) for count in (was, now))
        assert masked(old, new, HOUR) == old


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_date_and_time_of_the_request_are_masked_and_others_are_kept(language):
    def spelled(moment, width):
        return f"{format_date(moment, width, language)} {format_time(moment, 'short', locale=language)}"

    passed = DAY + 11 * HOUR + 7 * MINUTE
    for width in ("full", "long", "medium"):
        old, new = spelled(THEN, width), spelled(THEN + passed, width)
        assert masked(old, new, passed) == new
        assert masked(old, new, passed + 3 * DAY + HOUR / 2) == old


@pytest.mark.parametrize(
    ("old", "new", "passed"),
    [
        ("منذ ٣ ساعات", "منذ ٥ ساعات", 2 * HOUR),
        ("منذ ساعة", "منذ ساعتين", HOUR),
        ("منذ يومين", "منذ 11 يوماً", 9 * DAY),
        ("الآن", "منذ دقيقة واحدة", MINUTE),
        ("٩\u200f/٤\u200f/٢٠٢٦، ٥:٠٥ م", "١٠\u200f/٤\u200f/٢٠٢٦، ٥:٠٥ ص", 12 * HOUR),
        ("לפני שעתיים", "לפני כ-3 שעות", HOUR),
        ("פורסם לפני כשעה", "פורסם אתמול", DAY),
        ("۵ دقیقه پیش", "۲ ساعت پیش", 2 * HOUR),
        ("۳ روز قبل", "۵ روز قبل", 2 * DAY),
        ("پنج\u200cشنبه ۲۰ فروردین ۱۴۰۵", "جمعه ۲۱ فروردین ۱۴۰۵", DAY),
        ("۱۴۰۵/۰۱/۲۰ - ۱۷:۳۵", "۱۴۰۵/۰۷/۲۰ - ۱۷:۳۵", 186 * DAY),
        ("५ मिनट पहले", "एक घंटा पहले", HOUR),
        ("आज 9:41", "कल 9:41", DAY),
        ("โพสต์เมื่อ๓ชั่วโมงที่แล้วโดยแอน", "โพสต์เมื่อ๕ชั่วโมงที่แล้วโดยแอน", 2 * HOUR),
        ("9 เม.ย. 2569 21:05 น.", "10 เม.ย. 2569 21:05 น.", DAY),
        ("cách đây 3 giờ", "cách đây 1 ngày", DAY),
        ("Thứ Năm, ngày 9 tháng 04 năm 2026", "Thứ Sáu, ngày 10 tháng 04 năm 2026", DAY),
        ("Πριν 3 ώρες", "Πριν 2 μέρες", 2 * DAY),
        ("1 minggu lalu", "3 minggu lalu", 14 * DAY),
    ],
)
def test_a_clock_in_the_words_of_sites_is_masked(old, new, passed):
    assert masked(old, new, passed) == new


@pytest.mark.parametrize(
    ("old", "new", "passed"),
    [
        ("Phone 9 Pro", "Phone 10 Pro", DAY),
        ("Open om 18 u", "Open om 17 u", DAY),
        ("Wydłużono o 3 dni", "Wydłużono o 2 dni", DAY),
        ("+5 h", "+3 h", 2 * HOUR),
        ("most", "5 minutes ago", 5 * MINUTE),
        ("Room 3 m²", "Room 5 m²", 2 * MINUTE),
        ("التوصيل خلال 5 أيام", "التوصيل خلال 4 أيام", DAY),
        ("ภายใน 5 วัน", "ภายใน 4 วัน", DAY),
        ("5 दिन में डिलीवरी", "4 दिन में डिलीवरी", DAY),
        ("Παράδοση σε 5 ημέρες", "Παράδοση σε 4 ημέρες", DAY),
        ("Bảo hành 12 tháng", "Bảo hành 13 tháng", 30 * DAY),
        ("السعر ١٤ دينار", "السعر ١٥ دينار", HOUR),
        ("9 เมษายน 2560", "10 เมษายน 2560", DAY),
    ],
)
def test_an_edit_that_resembles_a_clock_of_some_language_is_kept(old, new, passed):
    assert masked(old, new, passed) == old


def test_a_day_that_became_a_word_is_masked_with_the_marks_around_it_kept():
    assert masked("\u200fמְחִיר 5, לפני 23 שעות", "\u200fמְחִיר 6, אתמול", 2 * HOUR) == "\u200fמְחִיר 5, אתמול"

from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sitesift.document import read
from sitesift.model.pages import Page
from sitesift.noise.clocks import find_ticks
from sitesift.noise.clocks.ticks import Certainty, apply_ticks

THEN = datetime(2026, 3, 9, 14, 5, 20, tzinfo=UTC)  # A Monday.
MINUTE, HOUR, DAY = timedelta(minutes=1), timedelta(hours=1), timedelta(days=1)
LATER = DAY + 3 * HOUR + 7 * MINUTE  # Tuesday 10 March, 17:12:20.


def masked(old, new, passed, then=THEN):
    return apply_ticks(old, find_ticks(old, new, then, then + passed))


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Page generated 09 Mar 2026, 16:05.", "Page generated 10 Mar 2026, 19:12."),
        ("Monday, March 9th, 2026 at 9:05 AM EST", "Tuesday, March 10th, 2026 at 12:12 PM EST"),
        ("Mon, 09 Mar 2026 14:05:19 GMT", "Tue, 10 Mar 2026 17:12:20 GMT"),
        ("Mon Mar 9 14:05:19 UTC 2026", "Tue Mar 10 17:12:20 UTC 2026"),
        ("at: 2026-03-09T14:05:19.123Z", "at: 2026-03-10T17:12:18.870Z"),
        ("2026-03-09T19:35:19+05:30", "2026-03-10T22:42:18+05:30"),
        ("time: 1773065120", "time: 1773162740"),
        ("time: 1773065120123", "time: 1773162739456"),
        ("build 20260309140520", "build 20260310171220"),
        ("3/9/26 2:05 pm", "3/10/26 5:12 pm"),
        ("It is 14:01 here", "It is 17:11 here"),
        ("Montag, 9. März 2026, 15:05 Uhr", "Dienstag, 10. März 2026, 18:12 Uhr"),
        ("Stand: 09.03.2026 15.05 Uhr", "Stand: 10.03.2026 18.12 Uhr"),
        ("Mo., 09.03.", "Di., 10.03."),
        ("lundi 9 mars 2026 à 15h05", "mardi 10 mars 2026 à 18h12"),
        ("lun, 9 de mar de 2026", "mar, 10 de mar de 2026"),
        ("segunda-feira, 9 de março de 2026", "terça-feira, 10 de março de 2026"),
        ("lunedì 9 marzo 2026, ore 15:05", "martedì 10 marzo 2026, ore 18:12"),
        ("maandag 9 maart 2026", "dinsdag 10 maart 2026"),
        ("poniedziałek, 9 marca 2026", "wtorek, 10 marca 2026"),
        ("9 марта 2026 г. в 17:05", "10 марта 2026 г. в 20:12"),
        ("9 Mart 2026 Pazartesi", "10 Mart 2026 Salı"),
        ("Klokken er 15.05", "Klokken er 18.12"),
        ("今天是2026年3月9日 星期一", "今天是2026年3月10日 星期二"),
        ("2026年3月9日（月） 23時05分", "2026年3月11日（水） 2時12分"),
        ("2026년 3월 9일 월요일 오후 11:05", "2026년 3월 11일 수요일 오전 2:12"),
        ("Today is Monday", "Today is Tuesday"),
        ("Last updated: March 9, 2026", "Last updated: March 10, 2026"),
        ("Page generated 2026-03-09 13:21", "Page generated 2026-03-10 16:50"),
        ("London 14:05, Tokyo 23:05", "London 17:12, Tokyo 02:12"),
    ],
)
def test_a_clock_is_masked(old, new):
    assert masked(old, new, LATER) == new


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Last updated 2 January 2026", "Last updated 10 March 2026"),
        ("Effective 9 March 2026", "Effective 10 March 2026"),
        ("Report of 9 March 2026 (PDF)", "Report of 10 March 2026 (PDF)"),
        ("The fair opens on 19 March", "The fair opens on 20 March"),
        ("Updated 9 March 2026, 08:41", "Updated 10 March 2026, 09:27"),
        ("Departs 14:05", "Departs 18:12"),
        ("Price 14.05 EUR", "Price 17.12 EUR"),
        ("Rated 3/9", "Rated 3/10"),
        ("Closed on Monday", "Closed on Tuesday"),
        ("Order 1773065120", "Order 1773065121"),
        ("9 March 2025", "10 March 2025"),
    ],
)
def test_a_date_that_is_no_clock_is_kept(old, new):
    assert masked(old, new, LATER) == old


@pytest.mark.parametrize(
    ("old", "new", "passed"),
    [
        ("Listed 2 hours ago.", "Listed 5 hours ago.", 3 * HOUR),
        ("59 minutes ago", "1 hour ago", 5 * MINUTE),
        ("just now", "about an hour ago", HOUR),
        ("a few seconds ago", "12 mins ago", 12 * MINUTE),
        ("Posted yesterday", "Posted 2 days ago", DAY),
        ("23 hours ago", "yesterday", 2 * HOUR),
        ("Updated yesterday", "Updated this week", DAY),
        ("Updated this week", "Updated over a week ago", DAY),
        ("Updated over 4 weeks ago", "Updated over a month ago", DAY),
        ("Updated in the last 15 minutes", "Updated in the last hour", 30 * MINUTE),
        ("Updated in the last hour", "Updated today", DAY),
        ("in 1 day", "in 6 hr.", 18 * HOUR),
        ("3 weeks ago", "last month", 9 * DAY),
        ("1 day ago", "1 day, 2 hours ago", 2 * HOUR),
        ("Today at 9:41 AM", "Yesterday at 9:41 AM", DAY),
        ("Yesterday at 9:41 AM", "Sunday at 9:41 AM", DAY),
        ("Sunday at 9:41 AM", "Mar 8, 2026", 7 * DAY),
        ("09:41 Bridge reopens", "9 Mar Bridge reopens", DAY),
        ("6 days ago", "3 March 2026", 2 * DAY),
        ("Ann · 3h", "Ann · 7h", 4 * HOUR),
        ("Ann · 23h", "Ann · Mar 8", 4 * HOUR),
        ("now", "3m", 3 * MINUTE),
        ("vor 3 Tagen", "vor einer Woche", 5 * DAY),
        ("il y a une heure", "il y a 3 heures", 2 * HOUR),
        ("il y a 11 mois", "il y a un an", 30 * DAY),
        ("hace 2 días", "hace 4 días", 2 * DAY),
        ("há 5 minutos", "há cerca de 1 hora", HOUR),
        ("un'ora fa", "3 ore fa", 2 * HOUR),
        ("een uur geleden", "4 uur geleden", 3 * HOUR),
        ("godzinę temu", "5 godz. temu", 4 * HOUR),
        ("час назад", "5 часов назад", 4 * HOUR),
        ("3 gün önce", "5 gün önce", 2 * DAY),
        ("för en timme sedan", "för 3 timmar sedan", 2 * HOUR),
        ("发布于3天前", "发布于5天前", 2 * DAY),
        ("50分前に更新", "2時間前に更新", 90 * MINUTE),
        ("방금 전", "3시간 전", 3 * HOUR),
        ("Sale ends in 02:13:09", "Sale ends in 01:13:07", HOUR),
        ("Time left: 13:09", "Time left: 08:09", 5 * MINUTE),
        ("2d 4h 13m", "1d 23h 13m", 5 * HOUR),
        ("12 days left", "9 days left", 3 * DAY),
        ("Starts in 2 days", "Starts tomorrow", DAY),
        ("noch 3 Tage", "noch 20 Stunden", 2 * DAY),
        ("Order within 3 hrs 12 mins for delivery", "Order within 2 hrs 12 mins for delivery", HOUR),
        ("up 41 days, 03:12:09", "up 42 days, 04:12:09", DAY + HOUR),
    ],
)
def test_a_relative_time_that_only_aged_is_masked(old, new, passed):
    assert masked(old, new, passed) == new


@pytest.mark.parametrize(
    ("old", "new", "passed"),
    [
        ("Updated 5 hours ago", "Updated 2 hours ago", 3 * HOUR),
        ("Updated 2 hours ago", "Updated 1 hour ago", MINUTE),
        ("Updated 2 hours ago", "Updated 3 hours ago", DAY),
        ("Updated 2 hours ago", "Updated 9 hours ago", HOUR),
        ("Updated over a week ago", "Updated this week", DAY),
        ("Updated in the last hour", "Updated in the last 15 minutes", 12 * HOUR),
        ("Updated 2 hours ago", "Updated today", 2 * DAY),
        ("Updated this week", "Updated today", HOUR),
        ("Updated yesterday", "Updated today", HOUR),
        ("Updated yesterday", "Updated 16 hours ago", HOUR),
        ("Next slot: none this month", "Next slot: Thursday", MINUTE),
        ("Closes this week", "Closes 8 March", HOUR),
        ("Posted 1 week ago", "Posted Friday", HOUR),
        ("Updated 9 March", "Updated today", 3 * DAY),
        ("Today at 9:41", "Today at 9:44", HOUR),
        ("6 days ago", "9 March 2026", 2 * DAY),
        ("Sale ends in 02:13:09", "Sale ends in 23:59:00", HOUR),
        ("Ships in 3 weeks", "Ships in 2 weeks", 7 * DAY),
        ("Returns within 30 days", "Returns within 28 days", 2 * DAY),
        ("Free for 2 months", "Free for 3 months", 30 * DAY),
        ("With a 2y warranty", "With a 3y warranty", DAY),
        ("Battery life 3h", "Battery life 5h", 2 * HOUR),
        ("Available in 1 day", "Available now", DAY),
        ("Open today", "Open tomorrow", DAY),
        ("3 left", "2 left", DAY),
        ("A test taken in the last 48 hours", "A test taken in the last 72 hours", HOUR),
        ("A test taken in the last 48 hours", "A test taken in the last 72 hours", DAY),
        (
            "Only results published in the last 48 hours count",
            "Only results published in the last 72 hours count",
            DAY,
        ),
    ],
)
def test_a_reset_or_a_plain_duration_is_kept(old, new, passed):
    assert masked(old, new, passed) == old


@pytest.mark.parametrize(
    ("old", "new", "passed", "certainty"),
    [
        ("Listed 2 hours ago.", "Listed 5 hours ago.", 3 * HOUR, "SURE"),
        ("The job was posted 2 days ago.", "The job was posted 3 days ago.", HOUR, "SURE"),
        ("Sale ends in 02:13:09", "Sale ends in 01:13:07", HOUR, "SURE"),
        (
            "Tests of over 48 hours ago are refused.",
            "Tests of over 72 hours ago are refused.",
            DAY,
            "DOUBTFUL",
        ),
        ("Refused: tests of 48 hours ago", "Refused: tests of 72 hours ago", DAY, "LIKELY"),
        ("Tests of over 2 days ago are refused.", "Tests of over 3 days ago are refused.", HOUR, "DOUBTFUL"),
        ("出発の2日前までにキャンセルできます。", "出発の3日前までにキャンセルできます。", HOUR, "DOUBTFUL"),
        ("Exam changed to 9 March", "Exam changed to 10 March", DAY, "DOUBTFUL"),
        ("Today the office closes at 14:00", "Today the office closes at 15:00", HOUR, "DOUBTFUL"),
        ("Page generated 14:05", "Page generated 15:05", HOUR, "SURE"),
        ("Today at 9:40 AM", "Yesterday at 9:40 AM", DAY, "SURE"),
        ("Last updated on 9 March 2026", "Last updated on 10 March 2026", DAY, "REVISION"),
        ("Monday, 9 March 2026", "Tuesday, 10 March 2026", DAY, "LIKELY"),
        ("Today is Monday", "Today is Tuesday", DAY, "LIKELY"),
        ("12 days left", "11 days left", DAY, "LIKELY"),
        ("London 14:05", "London 17:12", LATER, "LIKELY"),
        ("Applications close on 9 March.", "Applications close on 10 March.", DAY, "DOUBTFUL"),
        (
            "Apply today, since the list closes on 9 March",
            "Apply today, since the list closes on 10 March",
            DAY,
            "DOUBTFUL",
        ),
        ("The updated rules apply from 9 March", "The updated rules apply from 10 March", DAY, "DOUBTFUL"),
        ("The hearing is on 9 March at 14:05", "The hearing is on 10 March at 14:05", DAY, "DOUBTFUL"),
        ("Die Anmeldung endet am 9. März", "Die Anmeldung endet am 10. März", DAY, "DOUBTFUL"),
        ("会议将于3月9日举行", "会议将于3月10日举行", DAY, "DOUBTFUL"),
        ("Latest release: 2026.3.9", "Latest release: 2026.3.10", DAY, "DOUBTFUL"),
        ("Departs 14:05", "Departs 14:10", 5 * MINUTE, "DOUBTFUL"),
        ("The licence expires in 2 years.", "The licence expires in 1 year.", HOUR, "DOUBTFUL"),
        ("You must pay in 30 days.", "You must pay in 29 days.", DAY, "DOUBTFUL"),
        ("12 days left", "11 days left", HOUR, "DOUBTFUL"),
        (
            "Your dose must be at least 5 months ago.",
            "Your dose must be at least 6 months ago.",
            DAY,
            "DOUBTFUL",
        ),
    ],
)
def test_the_words_around_a_time_say_how_sure_a_clock_it_is(old, new, passed, certainty):
    assert [tick.certainty for tick in find_ticks(old, new, THEN, THEN + passed)] == [Certainty[certainty]]


def test_an_age_in_an_element_of_its_own_is_sure_whatever_stands_before_it():
    old, new = (
        f"<li><a href=/1>The bridge reopens after the storm</a> <time>{n} days ago</time>" for n in (2, 3)
    )
    [was], [now] = (read(Page.of_markup(markup)).blocks for markup in (old, new))
    [tick] = find_ticks(was.text, now.text, THEN, THEN + HOUR, now.marked)
    assert tick.certainty is Certainty.SURE


def test_a_tick_is_known_by_the_words_up_to_the_next_time():
    old, new = "On 9 March we saw it 2 hours ago, honestly", "On 10 March we saw it 1 day ago, honestly"
    places = [(tick.before, tick.after) for tick in find_ticks(old, new, THEN, THEN + DAY)]
    assert places == [("On ", " we saw it "), (" we saw it ", ", honestly")]


def test_only_the_span_is_masked():
    old, new = "19.99 EUR, listed 2 hours ago, at 14:05", "17.49 EUR, listed 5 hours ago, at 17:05"
    assert masked(old, new, 3 * HOUR) == "19.99 EUR, listed 5 hours ago, at 17:05"


def test_a_clock_is_masked_beside_a_date_that_was_added():
    old, new = "Printed at 14:05.", "Closed until 1 May. Printed at 17:05."
    assert masked(old, new, 3 * HOUR) == "Printed at 17:05."


def test_a_clock_is_followed_into_summer_time():
    assert masked("15:05 CET", "16:05 CEST", 30 * DAY) == "16:05 CEST"
    assert masked("15:05 CET", "16:05 CET", 2 * DAY) == "15:05 CET"


def test_round_hours_that_happen_to_match_the_checks_are_kept():
    on_the_hour = THEN.replace(minute=0)
    assert masked("Opens at 9:00", "Opens at 10:00", HOUR, on_the_hour) == "Opens at 9:00"
    assert masked("Local time 9:00", "Local time 10:00", HOUR, on_the_hour) == "Local time 10:00"


def test_only_a_copyright_year_follows_the_new_year():
    assert masked("© 2009–2026 Acme", "© 2009–2027 Acme", 300 * DAY) == "© 2009–2027 Acme"
    assert masked("Fees for 2026", "Fees for 2027", 300 * DAY) == "Fees for 2026"


def test_two_revisions_each_seen_on_its_own_day_are_a_change():
    old, new = "Last updated 9 March 2026", "Last updated 7 June 2026"
    assert masked(old, new, 90 * DAY) == old


def test_clocks_are_found_all_through_a_long_text():
    old, new = ("".join(f"{age} hours ago {n % 9} replies " for n in range(500)) for age in (2, 5))
    assert masked(old, new, 3 * HOUR) == new


def test_clocks_far_apart_are_masked_though_dates_were_added_between_them():
    notes = [f"note {number} was filed under lamps and shades. " for number in range(300)]
    old = f"posted 2 hours ago {''.join(notes)} posted 1 hour ago"
    notes.insert(150, "posted 9 hours ago ")
    new = f"posted 5 hours ago {''.join(notes)} posted 4 hours ago"
    assert masked(old, new, 3 * HOUR) == new.replace("posted 9 hours ago ", "")


WORDS = "0 3 12 31 2026 9999999999 : . / - , an may mar ago in h days 年 月 日 前 周一 İ ² ٣ now today"
PIECES = st.sampled_from([*WORDS.split(), " "])


@given(st.lists(PIECES).map("".join), st.lists(PIECES).map("".join), st.integers(-(10**8), 10**8))
def test_other_words_survive_whatever_stands_beside_them(old, new, seconds):
    result = masked(f"kettle {old} xyzzy", f"toaster {new} xyzzy", timedelta(seconds=seconds))
    assert result.startswith("kettle ")
    assert result.endswith(" xyzzy")

from datetime import UTC, datetime

from sitesift.check.gate import Fingerprint
from sitesift.model.options import WatchOptions
from sitesift.model.pages import FetchResult, Page


def fingerprint(token, text="Tea", **options):
    page = Page.of_markup(f"<input type=hidden value={token}><p>{text}")
    return Fingerprint(FetchResult(page, datetime(2026, 3, 2, tzinfo=UTC)), WatchOptions.from_json(options))


def test_a_new_token_is_no_news_but_a_new_text_is():
    known = fingerprint(1).hashes(is_html=True)
    assert fingerprint(2).matches(known)
    assert not fingerprint(1, "Coffee").matches(known)
    assert not fingerprint(1, "<b>Tea</b>").matches(known)


def test_an_edit_inside_a_tag_is_news():
    assert not fingerprint(1, "<a href=/2>").matches(fingerprint(1, "<a href=/1>").hashes(is_html=True))


def test_a_token_counts_outside_html_and_where_a_selector_may_pick_it():
    assert not fingerprint(2).matches(fingerprint(1).hashes(is_html=False))
    assert not fingerprint(2, select="input").matches(fingerprint(1).hashes(is_html=True))


def test_only_a_page_that_differs_between_two_fetches_is_blanked():
    steady, varying = fingerprint(1), fingerprint(1)
    assert fingerprint(1).repeats(steady, is_html=True)
    assert fingerprint(2).repeats(varying, is_html=True)
    assert list(steady.hashes(is_html=True)) == ["bytes"]
    assert "tokenless" in varying.hashes(is_html=True)

"""Work that a check leaves undone, or does only once, must not alter what it finds."""

import gc
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from itertools import permutations
from unittest.mock import patch

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sitesift.check.detect import detect
from sitesift.check.inputs import CheckInput, StoredPage
from sitesift.diffing import compare
from sitesift.diffing.importance import rated
from sitesift.diffing.markup import differing_aspects
from sitesift.diffing.words import word_spans
from sitesift.document import Document, read, read_versions
from sitesift.document.dom import parse_markup
from sitesift.document.main_content.judging import judge
from sitesift.document.segments import ASPECTS, aspects
from sitesift.model.changes import Kind
from sitesift.model.masks import Mask
from sitesift.model.options import Scope, WatchOptions
from sitesift.model.pages import FetchResult, Page
from sitesift.model.watches import PageState
from sitesift.noise.masking import FilteredDiff, Sample

THEN = datetime(2026, 3, 2, 9, 37, tzinfo=UTC)
NOW = THEN + timedelta(hours=2)
RULES = "<p>Hoses must be rolled up.<p>Hedges must be cut back."
AGES = [("1 hour ago", "3 hours ago"), ("3 hours ago", "5 hours ago"), ("23 hours ago", "1 day ago")]
CLOCK_PLACES = ["<p title='{}'>{}</p>", "<p title='Sold {}'>{}</p>", "<script>say('{}')</script><p>{}</p>"]
PLACES = [
    "{}",
    "<p>{}</p>",
    "<h2>{}</h2><p>4.00</p>",
    "<div><p>Rent</p><p>{}</p></div>",
    "<span>Tea</span><span>{}</span>",
    "<table><tr><td>Rent</td><td>{}</td></tr></table>",
    "<table><tr><td>{}<td></table>",
    "<table><tr><td><td>{}</table>",
    "<ol><li>{}</li><li>Lamp</li></ol>",
    "<nav><a href='/{}'>Home</a></nav>",
    "<p class='{0}' id='{0}'>Sheds</p>",
    "<pre>{}</pre>",
    "<p title='{}'>Sheds</p>",
    "<div class=faq hidden>{}</div>",
    "<script>say('{}')</script>",
    "<script></script>{}<script></script>",
    "<script src='/{}.js?v=1'></script>",
    "<script src='/app.js?v={}'></script>",
    "<style>p::after {{ content: '{}' }}</style>",
    '<img alt="a > {}">',
    "<!-- {} -->",
]
TEXTS = st.sampled_from(
    [
        *(
            "19.99",
            "17.49",
            "Tea",
            " pot ",
            "",
            "a\nb",
            "R&amp;D",
            "茶",
            "Lamp",
            "<p>Lamp",
            "<hr>",
            "<script></script>",
        ),
        *("<b>Tea</b> pot", "Tea <b>pot</b>", "1 hour ago", "3 hours ago", "Made 09:37", "Made 11:37"),
    ]
)
SCOPES = st.sampled_from([{}, {"main_content": True}, {"select": "p, li, script"}, {"ignore_text": "lamp"}])


@st.composite
def versions(draw):
    parts = draw(
        st.lists(st.tuples(st.sampled_from(PLACES), TEXTS, st.none() | TEXTS), min_size=1, max_size=5)
    )
    old = [place.format(was) for place, was, _ in parts]
    new = [place.format(was if now is None else now) for place, was, now in parts]
    sides = old, new[::-1] if draw(st.booleans()) else new
    return [Page.of_markup(f"<title>Plots</title><h1>Plots</h1>{''.join(side)}</html>") for side in sides]


@given(versions(), SCOPES)
def test_versions_that_are_read_together_read_as_they_do_apart(pages, scope):
    scope = Scope.from_json(scope | {"main_content": False})  # There the first version's verdicts may hold.
    for together, page in zip(read_versions(pages, scope), pages, strict=True):
        apart = read(page, scope)
        assert (together.blocks, together.identities) == (apart.blocks, apart.identities)


@given(versions(), SCOPES, st.integers(1, 9))
def test_blocks_are_the_same_in_batches_of_any_size(pages, scope, size):
    whole = read(pages[0], Scope.from_json(scope)).blocks
    with patch("sitesift.document.html.blocks._TAGS_A_BATCH", size):
        assert read(pages[0], Scope.from_json(scope)).blocks == whole


@settings(max_examples=200)
@given(versions())
def test_reading_only_the_edited_tags_tells_what_reading_all_would(pages):
    old, new = map(read, pages)
    names = *ASPECTS.values(), "shape"
    differing = {name for name in names if aspects(old.tags, name) != aspects(new.tags, name)}
    assert differing_aspects(old, new) == differing


@settings(max_examples=300)
@given(versions(), SCOPES, st.sets(st.sampled_from(Kind), min_size=1), st.none() | st.just("size >= 2 words"))
def test_a_check_without_details_decides_as_the_plain_path_does(pages, scope, kinds, rule):
    options = WatchOptions.from_json(scope | {"kinds": sorted(kinds), "when": rule, "any_page": True})
    before, after = FetchResult(pages[0], THEN), FetchResult(pages[1], NOW)
    first = CheckInput(url="", options=options, page=PageState())
    check = replace(first, page=detect(first, [before]).page, baseline=StoredPage(1, lambda _: before))
    quick, detailed = detect(check, [after]), detect(replace(check, details=True), [after])

    old, new = read_versions(pages, options)
    plain = rated(FilteredDiff(Sample(old, THEN), Sample(new, NOW), ()).changes(), old, new)
    assert detailed.changes == plain
    assert quick.news == tuple(change for change in plain if change.kind in kinds)
    assert quick.is_partial == bool(quick.hashes) == bool(plain)
    assert replace(quick, changes=plain, is_partial=False) == detailed


@given(st.lists(st.tuples(st.sampled_from(AGES), st.sampled_from(CLOCK_PLACES)), max_size=5))
def test_clocks_in_markup_are_no_change_even_where_one_takes_the_value_of_another(rows):
    def sample(side, time):
        markup = "".join(place.format(ages[side], f"Plot {n}") for n, (ages, place) in enumerate(rows))
        return Sample(read(Page.of_markup(f"<html>{markup}")), time)

    diff = FilteredDiff(sample(0, THEN), sample(1, NOW), ())
    assert bool(diff) == bool(diff.changes())


@pytest.mark.parametrize(
    ("old", "new", "first_scope"),
    [
        ("<table><tr><td>Tea<td>4<td></table>", "<table><tr><td>Tea<td><td>4</table>", {}),
        (f"{RULES}<ol><li>Tea</ol>{RULES}", f"{RULES}{RULES}<ol><li>Tea</ol>", {}),
        ("<p>Tea<aside>Closed on Monday</aside>", "<p>Tea", {"ignore": "aside"}),
    ],
)
def test_a_baseline_is_read_though_its_content_hash_is_that_of_the_new_page(old, new, first_scope):
    before, after = (FetchResult(Page.of_markup(f"<html>{markup}"), THEN) for markup in (old, new))
    first = CheckInput(
        url="", options=WatchOptions.from_json(first_scope | {"any_page": True}), page=PageState()
    )
    page, baseline = detect(first, [before]).page, StoredPage(1, lambda _: before)
    found = detect(replace(first, options=WatchOptions(any_page=True), page=page, baseline=baseline), [after])
    assert found.page.stored_content == page.stored_content
    assert found.news


@settings(max_examples=500)
@given(
    *[
        st.lists(st.sampled_from(["a", "b.", "1", ",5", "'", " ", " ", " ", "\n", "茶"]), max_size=12).map(
            "".join
        )
    ]
    * 4
)
def test_words_are_aligned_as_if_both_texts_were_split_whole(head, old, new, tail):
    spans = word_spans(head + old + tail, head + new + tail)
    with patch("sitesift.diffing.words._shared_ends", return_value=(0, 0)):
        assert spans == word_spans(head + old + tail, head + new + tail)


def test_main_content_is_judged_once_for_each_set_of_texts():
    markup = "<html><nav class={}><a href=/>{}</a></nav><h1>Plots</h1><p>Rent is {}."
    steps = [("a", "Home", 40), ("b", "Home", 40), ("b", "Start", 40), ("c", "Start", 40), ("c", "Start", 45)]
    fetches = [FetchResult(Page.of_markup(markup.format(*step)), THEN) for step in steps]
    check = CheckInput(url="", options=WatchOptions(main_content=True, any_page=True), page=PageState())
    judged, news = [], []
    with patch("sitesift.document.main_content.judge", wraps=judge) as spy:
        for fetched in fetches:
            found = detect(check, [fetched])
            check = replace(
                check,
                page=PageState.from_json(found.page.to_json()),
                baseline=StoredPage(1, lambda _: fetches[0]),
            )
            judged.append(spy.call_count)
            news += [change.new for change in found.news]
    assert (judged, news) == ([1, 1, 2, 2, 3], ["Rent is 45."])


def after_a_change_of_scripts(old, new):
    """The detection, and how many pages it parsed."""
    markup = "<html><script src='{}'></script><h1>Plots</h1>" + RULES * 40
    before, after = (
        FetchResult(Page.of_markup(markup.format(src)), at) for src, at in ((old, THEN), (new, NOW))
    )
    first = CheckInput(url="", options=WatchOptions(), page=PageState())
    check = replace(first, page=detect(first, [before]).page, baseline=StoredPage(1, lambda _: before))
    with patch("sitesift.document.parsed.parse_markup", wraps=parse_markup) as spy:
        return detect(check, [after]), spy.call_count


def test_a_renamed_script_is_a_change_without_a_parse_of_the_baseline():
    found, parses = after_a_change_of_scripts("/app.3fa9c.js", "/app.b07de.js")
    assert (found.is_partial, parses) == (True, 1)


def test_a_script_that_is_renamed_back_has_the_same_signature():
    there, back = (after_a_change_of_scripts(*names)[0] for names in permutations(["/a.js", "/b.js"]))
    assert there.signatures == back.signatures != ()


@pytest.mark.parametrize(
    ("old", "new"),
    [("/app.js?v=1", "/app.js?v=2"), ("/2026-03-02T09:37:00Z/app.js", "/2026-03-02T11:37:00Z/app.js")],
)
def test_a_cache_buster_or_a_clock_in_a_scripts_address_is_no_change(old, new):
    assert not after_a_change_of_scripts(old, new)[0].hashes


def test_markup_that_a_lapsed_mask_withheld_is_not_left_for_later():
    markup = "<html><script>plots(2)</script><p>Rent is {}"
    before, after = (FetchResult(Page.of_markup(markup.format(rent)), THEN) for rent in (40, 45))
    first = CheckInput(url="", options=WatchOptions(any_page=True), page=PageState())
    mask = Mask(
        kind=Kind.BEHAVIORAL, before="plots(", after=")", reach=9, values=("1", "2"), told="1", doubted=True
    )
    page = replace(detect(first, [before]).page, masks=(mask,))
    found = detect(replace(first, page=page, baseline=StoredPage(1, lambda _: before)), [after])
    assert [change.kind for change in found.changes] == [Kind.CONTENT, Kind.BEHAVIORAL]
    assert not found.is_partial


@given(versions())
def test_with_no_time_passed_and_no_clock_the_filtered_diff_is_the_whole_diff(pages):
    old, new = (read(page, Scope(ignore_regex=(r"\d hours? ago|Made \S+",))) for page in pages)
    filtered = rated(FilteredDiff(Sample(old, THEN), Sample(new, THEN), ()).changes(), old, new)
    assert sorted(map(repr, filtered)) == sorted(map(repr, compare(old, new).changes))


def test_a_detection_leaves_no_cycle_that_keeps_its_pages_in_memory():
    old, new = (
        FetchResult(Page.of_markup(f"<style>b {{ display: none }}</style><p>{age} ago <b>{age}</b>"), THEN)
        for age in AGES[0]
    )
    check = CheckInput(
        url="", options=WatchOptions(), page=PageState(), baseline=StoredPage(1, lambda _: old)
    )
    gc.collect()
    gc.disable()
    try:
        before = sum(isinstance(each, Document) for each in gc.get_objects())
        assert detect(check, [new]).changes
        assert sum(isinstance(each, Document) for each in gc.get_objects()) == before
    finally:
        gc.enable()

"""Regions are found again in seeded redesigns, and an ignore never hides what stood outside its region."""

from functools import partial
from pathlib import Path
from random import Random

import pytest

from sitesift.document.anchors import RegionFinder, anchor_of, label_of
from sitesift.document.dom import parse_dom
from tests.document import region_trials as trials
from tests.extract.redesigns import WAYS
from tests.extract.test_redesigns import phrase


def made_up_page(random):
    """A front page, with names on all of its boxes, on some or on none."""
    naming = random.choice((0, 0.5, 1))

    words = partial(phrase, random)

    def box(tag, name, inside):
        return f"<{tag}{f' class={name}' * (random.random() < naming)}>{inside}</{tag}>"

    def some(make):
        return "".join(make() for _ in range(random.randrange(3, 7)))

    def link():
        return f"<li><a href=/>{words(4)}</a></li>"

    def card():
        return f"<div class=card><h3>{words(3)}</h3><p>{words(8)}</p><p>€{random.randrange(5, 99)}</p></div>"

    def row():
        return f"<tr><th>{words(2)}</th><td>{random.randrange(100, 9999)} g</td></tr>"

    parts = [
        box("section", "story", f"<h2>{words(3)}</h2>" + some(lambda: f"<p>{words(12)}.</p>")),
        box("div", "goods", some(card)),
        box("div", "press", f"<h2>{words(2)}</h2><ul>{some(link)}</ul>"),
        box("table", "facts", some(row)),
        box("div", "teaser", f"<h4>{words(2)}</h4><p><a href=/>{words(5)}</a></p><p>{words(9)}</p>"),
    ]
    random.shuffle(parts)
    menu, footer = box("ul", "menu", some(link)), box("footer", "legal", f"<p>{words(7)}</p>")
    return (
        f"<title>{words(2)}</title><nav>{menu}</nav><main><h1>{words(3)}</h1>{''.join(parts)}</main>{footer}"
    )


def outcomes(count, fate, neighbour, ways):
    for seed in range(count):
        random = Random(seed)
        trial = trials.trial(made_up_page(random), random, fate, neighbour, ways)
        finder = RegionFinder(trial.page)
        yield trial, finder.to_watch(trial.anchor), finder.to_ignore(trial.anchor)


@pytest.mark.parametrize(
    ("fate", "neighbour", "ways"),
    [
        (trials.stays, trials.a_notice, WAYS),
        (trials.is_edited, trials.a_notice, WAYS),
        (trials.is_edited, trials.a_twin, ()),
        (trials.is_rewritten, trials.no_neighbour, ()),
    ],
)
def test_regions_and_ignores_keep_their_part(fate, neighbour, ways):
    found = list(outcomes(200, fate, neighbour, ways))
    assert sum(trial.is_region(watched) for trial, watched, _ in found) >= 196
    assert sum(trial.is_region(ignored) for trial, _, ignored in found) >= 196
    assert not any(trial.would_hide_more(ignored) for trial, _, ignored in found)


@pytest.mark.parametrize("ways", [(), WAYS])
@pytest.mark.parametrize(
    ("fate", "neighbour"),
    [
        (trials.is_rewritten, trials.a_notice),
        (trials.is_rewritten, trials.a_twin),
        (trials.is_removed, trials.no_neighbour),
        (trials.is_removed, trials.a_notice),
    ],
)
def test_an_ignore_in_doubt_hides_nothing_else(fate, neighbour, ways):
    found = outcomes(60, fate, neighbour, ways)
    assert not any(trial.would_hide_more(ignored) for trial, _, ignored in found)


def found_in(old, selector, new):
    dom = parse_dom(old)
    return RegionFinder(parse_dom(new)).to_ignore(anchor_of(dom.select_one(selector), dom))


def test_an_item_is_followed_down_its_list_though_the_class_first_stays_at_the_top():
    def page(*versions):
        first, *rest = (f"Release 3.{number}" for number in versions)
        return f"<h1>Releases</h1><ul><li class=first>{first}<li>{'<li>'.join(rest)}</ul><p>That is all</p>"

    assert found_in(page(2, 1, 0), ".first", page(3, 2, 1)).text == "Release 3.2"


def test_a_class_that_a_newcomer_has_too_tells_nothing():
    def page(*boxes):
        stories = "".join(f"<div class=box><h2>{text}</h2><p>More on {text}</p></div>" for text in boxes)
        return f"<h1>Tea</h1><p>Green</p>{stories}<p>Black</p>"

    assert found_in(page("kilns"), ".box", page("glazes")) is not None
    assert found_in(page("kilns"), ".box", page("the recall", "glazes")) is None


def test_a_picture_is_named_and_found_again():
    old = "<h1>Tea</h1><p>Green</p><div class=advert><img src=a.png alt='Cheap pots'></div><p>Black</p>"
    dom = parse_dom(old)
    assert label_of(anchor_of(dom.select_one(".advert"), dom)) == "(a picture: Cheap pots)"
    new = old.replace("a.png", "b.png").replace("<h1>", "<div>New</div><h1>")
    assert found_in(old, ".advert", new).attr("class") == "advert"


def test_an_anchor_stays_small_on_a_large_page():
    dom = parse_dom(
        "".join(f"<ul>{''.join(f'<li>Item {n} of {m}' for n in range(900))}</ul>" for m in range(3))
    )
    region = dom.select("ul")[1]
    assert len(anchor := anchor_of(region, dom)) < 4000
    assert RegionFinder(dom).to_ignore(anchor) == region


def test_an_empty_page_has_no_region():
    assert found_in("<p>One</p><p>Two</p>", "p", "") is None


def test_an_anchor_as_it_was_first_stored_finds_its_region_by_its_text():
    stored = (Path(__file__).parent / "fixtures" / "anchor-1.json").read_text().strip()
    tips = "<div><h2>Hint</h2><p>Rinse the cups</p></div><div><h2>Tip</h2><p>Warm the pot 2 minutes</p></div>"
    page = parse_dom(f"<h1>Tea</h1><p>Green</p>{tips}<p>Black</p>")
    assert RegionFinder(page).to_ignore(stored) == page.select("div")[1]

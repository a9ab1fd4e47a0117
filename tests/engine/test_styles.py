"""Watches on pages whose styles hide and show text."""

import itertools
import random

from sitesift.document.html.visibility import STYLE_MARK
from tests.shop import teapot
from tests.sites import Response


def notices(shown, *texts):
    return teapot(
        below="".join(f"<p class='{'' if text == shown else 'd-none'}'>{text}</p>" for text in texts)
    )


def test_a_rule_sees_only_the_text_that_is_shown(watched):
    watched.serve(notices("Sold out", "Sold out", "Order now"))
    watched.start(when="not contains 'Sold out'")

    assert watched.check(notices("Order now", "Sold out", "Order now")).alert


def test_a_rule_sees_the_text_of_a_closed_tab(watched):
    tab = "<div class='tab-pane hidden'><p>{}</div>"
    watched.serve(teapot(below=tab.format("None")))
    watched.start(when="text contains 'Tickets available'")

    assert watched.check(teapot(below=tab.format("Tickets available"))).alert


def test_a_carousel_that_opens_on_a_random_slide_is_soon_quiet(watched):
    dice, slides = (
        random.Random(1),
        [f"Teas of {place}" for place in ("Assam", "Java", "Kenya", "Nepal", "Uji")],
    )
    watched.serve(lambda _: notices(dice.choice(slides), *slides))
    watched.start()

    assert watched.alerts(15) <= 1


def test_slides_that_take_turns_at_every_fetch_are_quiet_and_a_notice_beside_them_is_not(watched):
    slides, notice = ["Spring teas", "Summer teas", "Winter teas"], "d-none"
    turns = itertools.cycle(slides)
    watched.serve(lambda _: notices(next(turns), *slides) + f"<p class='{notice}'>Closed for stocktaking")
    watched.start()
    assert watched.alerts(5) == 0

    notice = ""
    assert [change.new for change in watched.check().changes if change.kind == "content"] == [
        "Closed for stocktaking"
    ]


def test_the_browser_says_what_an_outside_sheet_hides(watched, site):
    def serve_sheet(name):
        site["/site.css"] = Response(f".{name} {{ display: none }}", headers={"Content-Type": "text/css"})

    below = "<p class='a'>Enrolment is closed<p class='b d-none'>Enrolment is open"
    watched.serve(teapot(head="<link rel=stylesheet href=/site.css>", below=below))
    serve_sheet("b")
    watched.start(browser=True)
    serve_sheet("a")

    assert [(change.old, change.new) for change in watched.check().changes] == [
        ("Enrolment is closed", None),
        (None, "Enrolment is open"),
    ]


def test_a_baseline_without_computed_styles_gives_way_in_silence(watched):
    def rendered(concealed):
        page = (
            notices(None, "Open", "Closed")
            .replace("d-none", "x")
            .replace("<html", f"<html {STYLE_MARK}=computed")
        )
        return page.replace(f">{concealed}<", f" {STYLE_MARK}=concealed>{concealed}<")

    watched.serve(notices(None, "Open", "Closed").replace("d-none", "x"))
    watched.start()

    assert watched.check(rendered("Open")).status == "unchanged"
    assert watched.check(rendered("Closed")).alert

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sitesift import diff
from sitesift.model.changes import Change
from sitesift.render.sections import by_section
from sitesift.render.summary import summarize
from tests.terms import terms


def content(old, new, **scope):
    return [change for change in diff(old, new, **scope).changes if change.kind == "content"]


def importance_of(template, old, new):
    [change] = content(*(f"<h1>Notice</h1>{template.format(side)}" for side in (old, new)), select="body")
    return change.importance


@pytest.mark.parametrize(
    ("template", "old", "new"),
    [
        ("<p>Refunds are paid within {} days.", 30, 14),
        ("<p>Give notice thirty ({}) calendar days before.", 30, 60),
        ("<p>Refunds are paid within {} days.", "thirty", "seven"),
        ("<p>Die Kündigungsfrist beträgt {} Monate.", "drei", "sechs"),
        ("<p>The fee is {} a year.", "$40", "$45"),
        ("<p>{} EUR", "19.99", "17.49"),
        ("<p>We keep {}% of each sale.", 10, 15),
        ("<p>We {} share your address with anyone.", "never", "may"),
        ("<p>Dogs are {}allowed on the plots.", "", "not "),
        ("<p>Tenants {} lock the gate at night.", "may", "must"),
        ("<p>Entries close on {} 2026.", "9 March", "16 March"),
        ("<p>Entries must be posted by {} 2026.", "9 March", "16 March"),
        ("<p>Effective {} 2026, the rent of every plot rises.", "1 May", "1 June"),
        ("<p>Updated deadline: {} 2026", "9 March", "16 March"),
        ("<p>Results will be published on {} 2026.", "9 March", "16 March"),
        ("<p>Keep the paths clear.{}", "", " Do not light fires on the plots."),
        ("<p>Die Frist endet am {}. Mai 2026.", 3, 9),
        ("<p>Die Frist beträgt {} Tage.", 30, 14),
        ("<p>Bitte Wege frei halten.{}", "", " Offenes Feuer ist auf dem Gelände verboten."),
        ("<p>Gardez les allées libres.{}", "", " Il est interdit de faire du feu."),
        ("<p>Держите дорожки свободными.{}", "", " Разводить костры на участках запрещено."),
        ("<p>请保持道路畅通，爱护公共设施。{}", "", "严禁在园内生火。"),
        ("<p>返品は商品の到着から{}日以内に受け付けます。", 30, 14),
    ],
)
def test_a_prohibition_an_obligation_a_period_or_a_price_is_major(template, old, new):
    assert importance_of(template, old, new) == "major"


@pytest.mark.parametrize(
    ("template", "old", "new", "name"),
    [
        ("<p>The {} is shared.", '"shed"', "“shed”", "Typography"),
        ("<h2>{}</h2>", "Rules Of The Site", "Rules of the site", "Typography"),
        ("<p>Bring a spade, a fork{} and gloves.", ",", "", "Typography"),
        ("<h2>1. Paths</h2><h2>{} Water and hoses</h2>", "3.", "2.", "Numbering"),
        ("<p>(i) Taps are shared.<p>{} Hoses are not.", "(iii)", "(ii)", "Numbering"),
        ("<p>{0}Taps are shared.<p>b) Hoses are not.", "a) ", "", "Numbering"),
        ("<p>Open 9{}5 on Sundays.", "-", "–", "Typography"),
        ("<p>These terms were last revised on {}.", "3 May 2025", "9 June 2026", "Date stamp"),
        ("<p>4.1 Taps are shared.<p>{} Hoses are not.", "4.3", "4.2", "Numbering"),
        ("<p>Rent is due as set out in section {} above.", 5, 4, "Numbering"),
        ("<p>Last updated: {}", "3 May 2025", "9 June 2026", "Date stamp"),
        ("<p>Zuletzt aktualisiert am {}. Mai 2026", 3, 9, "Date stamp"),
        ("<p>Stand: {}", "03.05.2025", "09.06.2026", "Date stamp"),
        ("<p>更新日期：{}", "2025年5月3日", "2026年6月9日", "Date stamp"),
        ("<p>© {} Plots Ltd", 2025, 2026, "Date stamp"),
        ("<p>{} Kommentare", 189, 194, "Counter"),
    ],
)
def test_a_change_that_says_nothing_new_is_minor_and_named(template, old, new, name):
    changes = content(template.format(old), template.format(new), select="body")
    assert {change.importance for change in changes} == {"minor"}
    assert summarize(changes).startswith(f"{name} only: ")


@pytest.mark.parametrize(
    ("template", "old", "new"),
    [
        ("<p>The tank holds {} litres.", "1.5", "15"),
        ("<p>Tonight it will be {} degrees.", "5", "-5"),
        ("<p>{} Liter Kanne", "1.5", "2.5"),
        ("<p>{} März im Vereinshaus", "3.", "4."),
        ("<p>Wheelchair access {}", "✓", "✗"),
        ("<p>Open to ages {} 16", "&lt;", "&gt;"),
        ("<ul><li>River Wend flood warning update, {} 2026</ul>", "3 May", "4 May"),
        ("<p>{} plots are free.", 12, 3),
        ("<p>As of 3 May: {} cases", 12, 15),
        ("<p>Updated May 3, 2026: {} cases", 12, 15),
        ("<p>Order article {} by post.", 20417, 20418),
        ("<p>Balance: {}", "-€50", "€50"),
        ("<p>Change: {}", "- 5%", "5%"),
        ("<p>Net income was {} this year.", "(500)", "500"),
        ("<p>Up to 100 {} a second", "Mb", "MB"),
        ("<p>One part in {}", "10²", "102"),
        ("<p>Plots {} are closed.", "1, 2", "12"),
        ("<p>Plots {} are closed.", "1 - 5", "1, 5"),
        ("<p>Rated {} (stable)", "AA-", "AA"),
        ("<p>Pay at {} today.", "pay-plots.example", "payplots.example"),
        ("<table><tr><td>Parking<td>{}</table>", "•", "–"),
        ("<p>Effective: {}", "2026-05-03", "2026-06-03"),
        ("<p>Gültig ab {}", "01.03.2025", "01.06.2025"),
        ("<p>Revised exam date: {} 2026", "1 March", "8 March"),
        ("<p>Next update: {} 2026", "1 March", "8 March"),
        ("<p>Plots{}", "", "<p>Updated 3 May 2026: sold out"),
        ("<p>Plots{}", "", "<p>Recall published 3 May 2026"),
        ("<p>{} percent is due at once.<p>1.7 percent is due later.", "1.5", "1.6"),
        ("<p>{} Stock, Zimmer links", "2.", "3."),
        ("<p>{} Smith is the treasurer.", "J.", "K."),
        ("<p>We charge per article {} euros.", 5, 9),
        ("<p>Each member may post {} comments a day.", 2, 10),
        ("<ul><li>{} views<li>Support</ul>", "1,000", "500"),
    ],
)
def test_a_change_that_only_looks_trivial_is_not_minor(template, old, new):
    assert importance_of(template, old, new) != "minor"


def test_a_date_of_effect_yields_the_headline_to_any_wording():
    page = "<p>Effective date: {} 2026<p>The gate is {}."
    changes = content(page.format("1 May", "red"), page.format("1 June", "green"), select="body")
    assert summarize(changes) == "The gate is red. → The gate is green. (and 1 more)"


def test_a_stated_date_of_effect_yields_the_headline_to_a_new_clause():
    page = "<p>This policy of the society applies from {} 2026.<p>Keep the paths clear.{}"
    changes = content(page.format("1 May", ""), page.format("1 June", "<p>You must lock the gate."))
    assert summarize(changes) == "Added “You must lock the gate.” (and 1 more)"


def test_a_clause_that_is_taken_for_frame_is_not_minor():
    clause = "<p>You must not resell the seeds that you buy from the society, or give them to a trader.</p>"
    [change] = content(terms(), terms().replace("</footer>", f"{clause}</footer>"))
    assert (change.in_frame, change.importance) == (True, "normal")


def test_an_age_is_no_period():
    assert importance_of("<p>{} hours ago", 3, 5) == "normal"
    assert importance_of("<p>{} hours ago", "three", "five") == "normal"
    assert importance_of("<p>Tenants are at least {} years old.", 16, 18) == "major"


@pytest.mark.parametrize(
    ("template", "old", "new", "summary"),
    [
        ("<ul><li><p>Stocks</p><h3>{}</h3></ul>", "$26,125", "$26,432", "Stocks: $26,125 → $26,432"),
        ("<p>{}. Mai ist Ruhetag", 3, 4, "3 → 4. Mai ist Ruhetag"),
        ("<p>Closing date: {}", "2026/11/9", "2026/11/10", "Closing date: 2026/11/9 → 2026/11/10"),
    ],
)
def test_a_figure_is_told_whole_and_by_its_name(template, old, new, summary):
    assert summarize(content(template.format(old), template.format(new), select="body")) == summary


def test_the_headline_is_the_edit_that_matters_with_its_section():
    changes = content(terms(), terms(stamp="9 June 2026", days=14, menu="Shop", shed="“shed”"))
    assert summarize(changes) == "Refunds: Rent is refunded within 30 → 14 days of the day that you leave."


def test_new_clauses_are_quoted_after_the_line_that_forbids_them():
    changes = content(terms(), terms(banned=["keep bees", "light fires"]))
    assert [change.importance for change in changes] == ["major", "major"]
    assert summarize(changes) == "Conduct: Added “You may not: keep bees”, “light fires”"


def test_every_new_item_of_a_long_list_inherits_its_prohibition():
    changes = content(terms(), terms(banned=[f"keep animal number {number}" for number in range(80)]))
    assert [change.importance for change in changes] == ["major"] * 80


def test_a_list_does_not_inherit_the_prohibition_of_an_earlier_one():
    page = "<ol><li>You may not:<ul><li>keep pigs</ul><li>Tea is served at four on Sundays.{}</ol>"
    [change] = content(page.format(""), page.format("<li>Cake is served at five on Sundays."))
    assert change.importance == "normal"


def test_a_new_section_is_told_by_its_title_and_its_weightiest_sentence():
    added = "<h2>Bees</h2><p>Bees are good for the plots. Hives must stand ten metres from a path.</p>"
    assert summarize(content(terms(), terms(end=added))) == (
        "Added “Bees”: “Bees are good for the plots. Hives must stand ten metres from a path.”"
    )


def test_the_point_of_a_long_prohibition_is_not_cut_off():
    uses = ", ".join(f"the sale of crop number {number}" for number in range(12))
    summary = summarize(
        content(terms(), terms(end=f"<p>Trade on the plots, including {uses}, is prohibited."))
    )
    assert "“Trade on the plots" in summary
    assert summary.endswith("is prohibited.”")


@pytest.mark.parametrize(
    "point", ["no later than fourteen (14) days", "with a deposit of $250", "with 15% of the sum"]
)
def test_the_figure_of_a_long_clause_is_not_cut_off(point):
    clause = (
        "You and the society agree that any claim that arises out of these terms, or out of the use of a "
        f"plot, a shed, a path or a tap, must be brought {point} after its cause became known to you."
    )
    summary = summarize(content(terms(), terms(end=f"<p>{clause}")))
    assert "“You and the society agree" in summary
    assert point in summary


def test_a_numbered_section_is_named_in_quotation_marks():
    page = "<h1>Rules</h1><h2>2. Use</h2><p>Keep the paths clear.{}"
    changes = content(page.format(""), page.format("<p>Bonfires are forbidden."))
    assert summarize(changes) == "In “2. Use”: Added “Bonfires are forbidden.”"


def test_a_bold_line_is_a_section_too():
    taps = "Taps are shared by four plots each, and are turned off from November until the spring."
    page = "<h1>Rules</h1><p><b>3. Water.</b><p>{} " + taps
    [change] = content(page.format("Hoses are allowed."), page.format("Hoses are banned."))
    assert (change.heading, change.section) == ("Rules", "3. Water.")


def test_sections_are_ranked_with_the_frame_and_then_markup_last():
    new = terms(stamp="9 June 2026", days=14, menu="Shop", end="<p>The gate is painted green.</p>")
    sections = by_section(diff(terms(), new).changes)
    assert [(each.title, each.in_frame, each.importance) for each in sections if each.kind == "content"] == [
        ("Refunds", False, "major"),
        ("Tools", False, "normal"),
        ("Terms of the plots", False, "minor"),
        (None, True, "minor"),
    ]
    assert sections[-1].kind == "structural"


def test_a_change_of_the_frame_alone_says_so():
    changes = content(terms(), terms(menu=None))
    assert summarize(changes) == "Outside the main content: Removed “News” after “Home”"


def test_a_selected_part_is_never_frame():
    changes = content(terms(), terms(menu="Shop"), select="nav")
    assert changes
    assert not any(change.in_frame for change in changes)


def test_one_short_prohibition_leads_among_many_edits():
    def page(word, end):
        return terms(
            end="".join(f"<p>Plot {name} has a {word} fence.</p>" for name in "ABCDEFGHIJKLMNOPQRST") + end
        )

    old, new = page("low", ""), page("tall", "<p>Bonfires are forbidden on all plots.</p>")
    assert "Bonfires are forbidden" in summarize(content(old, new))


def test_a_stored_change_is_still_told_by_its_edit():
    [change] = content(terms(), terms(days=14))
    assert summarize([Change.from_json(change.to_json())]).startswith("Rent is refunded within 30 → 14 days")


def test_a_change_stored_before_importance_was_known_gets_the_defaults():
    stored = {"op": "added", "kind": "content", "old": None, "new": "Tea", "words": None}
    change = Change.from_json(stored | {"heading": "Menu", "item": False})
    assert (change.importance, change.in_frame, change.section) == ("normal", False, "Menu")


PIECES = ["You may not", " ", " ", ". ", "3", "1.2 ", "May", " days", "$", "“", ":", "。", "不得", "x" * 90]
TEXTS = st.lists(st.sampled_from([*PIECES, "<p>", "<li>", "<h2>", "<b>", "<nav>"]), max_size=14).map("".join)


@settings(max_examples=300, derandomize=True, deadline=None)
@given(TEXTS, TEXTS, TEXTS, TEXTS)
def test_any_edit_has_a_short_headline_and_survives_storage(head, old, new, tail):
    changes = diff(*(f"<html><p>{head}{side}{tail}" for side in (old, new))).changes
    assert 0 < len(summarize(changes)) <= 170
    assert tuple(Change.from_json(change.to_json()) for change in changes) == changes


def test_of_very_many_changes_the_longest_are_weighed_and_none_is_taken_for_minor(monkeypatch):
    monkeypatch.setattr("sitesift.diffing.importance.rater.MAX_WEIGHED", 2)
    added = "".join(f"<p>Plot {n}</p>" for n in range(5)) + "<p>Bonfires are forbidden on all plots.</p>"
    changes = content(terms(), terms(end=added))
    assert [change.importance for change in changes] == ["normal"] * 5 + ["major"]

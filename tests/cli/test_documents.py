"""How the changes of a document look in the terminal."""

import json

import pytest

from tests.terms import terms

EDITED = {"days": 14, "menu": "Shop", "stamp": "9 June 2026"}


@pytest.fixture
def follow(cli, site):
    def follow(*pages, options=()):
        """What each check after the first prints."""
        site["/terms"] = terms()
        cli("add", site.url("/terms"), *options)
        cli("check")
        printed = []
        for site["/terms"] in pages:
            printed.append(cli("check", "--all").out)
        return printed

    return follow


@pytest.fixture
def printed(follow):
    """The text changed once, and then the markup twice."""
    return follow(*(terms(**EDITED, style=style) for style in ("", "a", "b")))


def test_a_check_names_the_site_and_leads_with_what_matters(printed):
    headline, *details = printed[0].splitlines()
    assert "Legal (127.0.0.1): Refunds: Rent is refunded within 30 → 14 days" in headline
    assert [line for line in details if line.startswith("@")] == ["@ Refunds", "@ Terms of the plots"]
    assert details[-1] == "… and 2 more: see 'sitesift compare 1'"


def test_history_folds_markup_but_not_in_json(cli, printed):
    assert "2 versions changed only markup" in cli("history", "1").out
    assert cli("history", "1", "--all").out.count("1 cosmetic change") == 2
    assert len(cli("history", "1", "--json").out.splitlines()) == 4


def test_compare_opens_on_the_last_change_of_text_but_not_in_json(cli, printed):
    shown = cli("compare", "1")
    assert "Versions 1 and 2" in shown.err
    assert "[-30-]{+14+}" in shown.out
    assert "2 content changes outside the main content: --all lists them" in shown.out
    assert "+ Shop" not in shown.out
    assert "+ Shop" in cli("compare", "1", "--all").out
    assert json.loads(cli("compare", "1", "--json").out)["kinds"] == ["cosmetic"]


def test_a_rule_on_importance_is_quiet_about_a_stamp_and_a_menu(follow):
    pages = terms(stamp="9 June 2026", menu="Shop"), terms(**EDITED)
    printed = follow(*pages, options=["--when", "importance >= normal"])
    assert [text.split()[0] for text in printed] == ["changed", "ALERT"]


def test_history_lists_new_items_with_their_links(cli, site):
    def jobs(*names):
        return "<ul>" + "".join(f"<li><a href=/{name}>{name} wanted in the town</a>" for name in names)

    site["/jobs"] = jobs("Baker", "Nurse", "Driver", "Cook")
    cli("add", site.url("/jobs"), "--items")
    site["/jobs"] = jobs("Welder", "Baker", "Nurse", "Driver")
    cli("check", "--all")
    assert cli("history", "1").out.rstrip().endswith(f"+ Welder wanted in the town {site.url('/Welder')}")

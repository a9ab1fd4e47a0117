"""Read the form of the Add screen: the choice that was made, or the values and regions that were picked."""

from collections.abc import Sequence
from decimal import Decimal

from sitesift.document.parsed import ParsedPage
from sitesift.extract.page_kinds import PageKind, PageProfile
from sitesift.lexicon.values import parse_price
from sitesift.model.options import WatchOptions
from sitesift.model.pages import Page
from sitesift.web.forms import PostedForm
from sitesift.web.picker.following import AlertCondition, rule_for, strictest, wrapper_for
from sitesift.web.picker.picking import Pick
from sitesift.web.picker.regions import region_options


def chosen_options(form: PostedForm, page: Page, options: WatchOptions) -> WatchOptions:
    """`options`, with what the form says to follow on the page, and when to alert."""
    profile = PageProfile(ParsedPage(page))
    options = options.changed(
        {kind.option: True for kind in PageKind if kind.option and kind == form.get("choice")}
    )
    if regions := form.getlist("region"):
        of_items = "items" in form.getlist("region_alert")
        options = options.changed(region_options(profile, regions, of_items=of_items))
    names = [name.strip() for name in form.getlist("value_name")]
    picks = list(map(Pick, names, form.getlist("value_text"), form.getlist("value_selector")))
    conditions = list(map(AlertCondition, names, form.getlist("value_alert"), form.getlist("value_limit")))
    if options.price:
        of_price = AlertCondition("price", form.get("price_alert", ""), form.get("price_limit", ""))
        conditions = _with_price(
            conditions, of_price, {pick.name for pick in picks if _is_price(pick, profile)}
        )
    if (rule := rule_for(conditions)) and options.when:
        rule = f"({rule}) and ({options.when})"
    return options.changed({"wrapper": wrapper_for(page, picks), "when": rule or options.when})


def _with_price(
    conditions: Sequence[AlertCondition], of_price: AlertCondition, price_names: set[str]
) -> list[AlertCondition]:
    """The price may have been picked as well, under any of these names."""
    twins = [condition for condition in conditions if condition.name in price_names]
    return [*(each for each in conditions if each not in twins), *strictest([*twins, of_price])]


def _is_price(pick: Pick, profile: PageProfile) -> bool:
    picked, offered = parse_price(pick.value), profile.offer and profile.offer["price"]
    return pick.name == "price" or bool(picked and offered and picked.amount == Decimal(str(offered)))

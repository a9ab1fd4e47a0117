"""Make the wrapper that follows picked values, and the rule that says when they alert."""

import re
from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

from sitesift import lexicon
from sitesift.document.dom import Text
from sitesift.document.parsed import ParsedPage
from sitesift.document.text import normalise
from sitesift.errors import InputError, MismatchError
from sitesift.extract import dump, learn, load, teach
from sitesift.extract.extractor import Extractor, check_field_name
from sitesift.lexicon.values import parse_price
from sitesift.model.options import WatchOptions
from sitesift.model.pages import Page
from sitesift.rules.parser import quote
from sitesift.web.picker.picking import Pick, element_at

MAX_PICKED_VALUES = 30
_OTHER_DIGITS = str.maketrans("123456789", "234567891")
_VERBS = {"drops": "drops", "rises": "rises", "below": "<", "above": ">"}


def wrapper_for(page: Page, picks: Sequence[Pick], known: str | None = None) -> str | None:
    """A wrapper that follows the picked values, and the fields of the `known` one."""
    if len(picks) > MAX_PICKED_VALUES:
        raise InputError(f"{len(picks)} values are picked: the limit is {MAX_PICKED_VALUES}")
    extractor = load(known) if known else None
    if extractor and extractor.of_records:
        raise InputError("this watch follows a list of records: add fields to its wrapper under Extract")
    source = ParsedPage(page)
    for pick in picks:
        check_field_name(pick.name)
        if extractor and pick.name in extractor.fields:
            raise InputError(f"two values are named {pick.name!r}: give each a name of its own")
        extractor = _with_pick(extractor, source, pick)
    return dump(extractor) if extractor else None


def learned_fields(options: WatchOptions) -> list[str]:
    return load(options.wrapper).fields if options.wrapper else []


def with_only_fields(options: WatchOptions, kept: Collection[str]) -> dict[str, Any]:
    """The edit that drops the wrapper's other fields."""
    names = {name: name for name in learned_fields(options) if name in kept}
    if not options.wrapper or list(names) == learned_fields(options):
        return {}
    return {"wrapper": dump(load(options.wrapper).with_fields(names)) if names else None, "fields": None}


def _with_pick(known: Extractor | None, page: ParsedPage, pick: Pick) -> Extractor:
    """The wrapper with a field for the pick.

    The same text may stand in several places. Altering the picked one shows which the wrapper follows.
    """

    def taught(example: ParsedPage, value: str) -> Extractor:
        return teach(known, example, {pick.name: value}) if known else learn([example], [{pick.name: value}])

    plain = taught(page, pick.value)
    altered = _altered(page.page, pick)
    if altered is None or _reads(plain, pick.name, *altered):
        return plain
    try:
        exact = taught(*altered)
    except InputError:
        return plain
    return exact if _reads(exact, pick.name, page, pick.value) else plain


def _altered(page: Page, pick: Pick) -> tuple[ParsedPage, str] | None:
    """The page with another value of the same form in the picked place, and that value."""
    # A parse of its own, since the shared one must not change.
    if not pick.selector or not (element := element_at(tree := ParsedPage(page).dom, pick.selector)):
        return None
    texts = [node for node in element.descendants if isinstance(node, Text)]
    other = pick.value.translate(_OTHER_DIGITS)
    if whole := next((text for text in texts if pick.value in normalise(text.data)), None):
        other += "x" * (other == pick.value)
        whole.data = re.sub(r"\s+", " ", whole.data).replace(pick.value, other, 1)
    else:  # As where a price has its cents in an element of their own.
        for text in texts:
            text.data = text.data.translate(_OTHER_DIGITS)
    return ParsedPage(Page.of_markup(tree.html, page.address)), other


def _reads(extractor: Extractor, name: str, page: ParsedPage, value: str) -> bool:
    try:
        found = extractor.read(page)[0][name].value
    except MismatchError:
        return False
    return isinstance(found, str) and found.replace(" ", "") == value.replace(" ", "")


class AlertCondition(NamedTuple):
    """When a value should alert."""

    name: str
    alert: str  # "drops", "rises", "below" or "above". Anything else means at every change.
    limit: str


def strictest(conditions: Sequence[AlertCondition]) -> list[AlertCondition]:
    """Of conditions on one value. "At every change" beside a limit would defeat it."""
    return [condition for condition in conditions if condition.alert in _VERBS] or list(conditions[:1])


def rule_for(conditions: Sequence[AlertCondition]) -> str | None:
    """The rule for these conditions, or None if every change should alert."""
    if not any(condition.alert in _VERBS for condition in conditions):
        return None
    return " or ".join(map(_clause, conditions))


def _clause(condition: AlertCondition) -> str:
    subject = condition.name if condition.name in lexicon.words("field.followed") else quote(condition.name)
    if condition.alert not in ("below", "above"):
        return f"{subject} {_VERBS.get(condition.alert, 'changes')}"
    if (limit := parse_price(condition.limit)) is None:
        given = repr(condition.limit) if condition.limit.strip() else "missing"
        raise InputError(
            f"the limit for {condition.name} is {given}: give a plain number, such as 1299 or 19.99"
        )
    return f"{subject} {_VERBS[condition.alert]} {limit.amount:f}"

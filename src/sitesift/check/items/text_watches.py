"""The items of a watch that alerts on text: one of a feed, or one whose rule speaks of items."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from sitesift.check.inputs import CheckInput, Detection
from sitesift.check.items.comparison import ItemComparison, RowDifference
from sitesift.check.items.news import list_news
from sitesift.model.changes import Change, Kind, Op, Record
from sitesift.model.items import ListState
from sitesift.render.items import NO_NEW_ITEMS
from sitesift.rules.conditions import Facts
from sitesift.rules.parser import rule_of


def with_item_news(
    detection: Detection, found: ItemComparison, check: CheckInput, state: ListState, facts: Facts
) -> Detection:
    """The text says what was edited, and the memory which items are new."""
    rule = rule_of(check.options.when)
    differences = [each for each in found.differences if not (each.old and each.new)]
    news = detection.news
    if not check.follows_list:
        news = _without_shifts(news, found, keeps_removals=bool(rule and rule.asks_for_removals))
        facts = replace(facts, changes=news or facts.changes)
    elif not (state.marks.get("main") and found.records):
        differences += _loose_items(facts.changes, found)

    listing = list_news(replace(found, differences=differences), check.options, state, facts)
    holds = not rule or rule.holds(replace(facts, items=listing.items))
    is_about_items = listing.leads and (check.follows_list or bool(listing.items.added and news))
    names = {found.columns.name_of(each.new or each.old or {}) for each in differences}
    summary = listing.summary if is_about_items and not check.pinned else ""
    if not (summary or (news and holds)) and any(each.is_back for each in found.differences):
        summary = NO_NEW_ITEMS  # By its text alone, an item that is back would be called new.
    listing = replace(
        listing,
        summary=summary,
        is_whole=is_about_items and (check.follows_list or all(_is_of(names, change) for change in news)),
    )
    news = news or (listing.changes if check.follows_list else ())
    return replace(detection, changes=detection.changes or news, news=news, listing=listing, rule_holds=holds)


def _without_shifts(
    news: Sequence[Change], found: ItemComparison, *, keeps_removals: bool
) -> tuple[Change, ...]:
    """A feed is a window on its entries. That one rolls off to make room, or comes back, is no news."""
    name_of = found.columns.name_of
    added = {name_of(each.new) for each in found.differences if each.new and each.old is None}
    back = {name_of(each.new) for each in found.differences if each.new and each.is_back} - added
    gone = {name_of(each.old) for each in found.differences if each.old and each.new is None}
    shifted = {Op.ADDED: back, Op.REMOVED: gone if (added or back) and not keeps_removals else set()}
    return tuple(change for change in news if not _is_of(shifted.get(change.op, set()), change))


def _is_of(titles: set[str], change: Change) -> bool:
    """The title of a feed's entry is the heading of its other blocks."""
    return change.kind is Kind.CONTENT and not titles.isdisjoint((change.new or change.old, change.heading))


def _loose_items(changes: Sequence[Change], found: ItemComparison) -> Iterator[RowDifference]:
    """On a page with no main list, a bullet or a row outside the list that is followed counts too."""
    records = [*found.records, *(each.old for each in found.differences if each.old)]
    names = set(filter(None, map(found.columns.name_of, records)))
    for change in changes:
        text = change.new or change.old or ""
        is_item = change.kind is Kind.CONTENT and change.item and change.op in (Op.ADDED, Op.REMOVED)
        if is_item and not any(name in text or name == change.heading for name in names):
            record: Record = {"title": text, "url": change.url or None}
            yield RowDifference(text, *((None, record) if change.new else (record, None)))

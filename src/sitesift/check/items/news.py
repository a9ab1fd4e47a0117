"""What of a list's differences alerts: apply the watch's rule, and put first what made it hold."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal
from functools import cache

from sitesift.check.inputs import ListNews
from sitesift.check.items.columns import ColumnRole
from sitesift.check.items.comparison import ItemComparison, RowDifference, item_changes
from sitesift.diffing.records import record_change, row_text, text_of
from sitesift.model.changes import Change, Importance, Record
from sitesift.model.items import ItemChanges, ListState
from sitesift.model.options import WatchOptions
from sitesift.render.items import ItemHeadline, relative_change, summarize_items
from sitesift.rules.conditions import Facts, field_key
from sitesift.rules.parser import Rule, rule_of


def list_news(
    comparison: ItemComparison, options: WatchOptions, state: ListState, facts: Facts | None = None
) -> ListNews:
    """`facts` are those of the page, where the list is one page's."""
    rule = rule_of(options.when)
    tells_removals = not options.follows_items or bool(rule and rule.asks_for_removals)
    told = [each for each in comparison.differences if each.is_news]
    told.sort(key=lambda each: -_weight(each, comparison))
    news = [each for each in told if each.new or tells_removals]
    changes = {each.key: row_change(each, comparison) for each in news}

    leading, holds = news, True
    if rule and news:
        facts = _of_list(facts, comparison, tuple(changes.values()), item_changes(news))
        leading = [each for each in news if rule.holds(_of_row(facts, each, changes[each.key], state))]
        holds = bool(leading) if rule.fields else rule.holds(facts)
        first = {each.key for each in leading}
        told.sort(key=lambda each: each.key not in first)
    alerted = values_before(rule, news) | state.alerted
    reset = {each.key for each in told if each.new is None}
    if news and holds:  # An alert that a language model may set aside leaves the other rows' small steps.
        reset.update((each.key for each in leading) if options.about else alerted)
    return ListNews(
        state=replace(
            state,
            count=len(comparison.records),
            alerted={key: values for key, values in alerted.items() if key not in reset},
        ),
        updates=comparison.updates,
        items=item_changes(told),
        changes=tuple(changes[each.key] for each in told if each.key in changes),
        rule_holds=holds,
        leads=bool(leading),
        summary=summarize_items(_headlines(leading or told, comparison, state if leading else ListState())),
    )


def values_before(rule: Rule | None, differences: Sequence[RowDifference]) -> dict[str, Record]:
    """What the rule's columns were, in each row where one of them has moved."""
    named = set(map(field_key, rule.fields if rule else ()))
    return {
        each.key: {name: value for name, value in each.old.items() if field_key(name) in named}
        for each in differences
        if each.old and not named.isdisjoint(map(field_key, each.moved))
    }


def row_change(difference: RowDifference, comparison: ItemComparison) -> Change:
    """A row that is back as it was is an addition to the page, though no new item."""
    old, new = None if difference.is_back and not difference.moved else difference.old, difference.new
    if comparison.columns.is_found:  # Its other columns come and go, and would look like edits.
        shown = {*difference.moved, "title", "url", "price", "date", *comparison.columns.naming[:1]}
        old, new = (_part(each, shown if old and new else None) for each in (old, new))
    change = record_change(old, new)
    is_of_price = ColumnRole.PRICE in map(comparison.columns.role, difference.moved)
    return replace(change, importance=Importance.MAJOR) if is_of_price else change


def _part(record: Record | None, names: set[str] | None) -> Record | None:
    wanted = (name for name in record or () if (name in names if names else name != "image"))
    return record and {name: record[name] for name in wanted if record[name]}


def _weight(difference: RowDifference, comparison: ItemComparison) -> Decimal:
    """Changed rows come before new ones, since they are ones that the user knows. The largest step leads."""
    old, new = difference.old, difference.new
    if not (old and new):
        return Decimal(-1 if new else -2)
    prices = (name for name in difference.moved if comparison.columns.role(name) is ColumnRole.PRICE)
    steps = (relative_change(text_of(old.get(name)), text_of(new.get(name))) for name in prices)
    return max((abs(step) for step in steps if step), default=Decimal(0))


def _of_list(
    of_page: Facts | None, comparison: ItemComparison, changes: tuple[Change, ...], items: ItemChanges
) -> Facts:
    text = cache(lambda: "\n".join(map(row_text, comparison.records)))
    facts = of_page or Facts(text=text, changes_since_alert=lambda: changes)
    return replace(
        facts,
        changes=facts.changes or changes,
        changes_since_alert=cache(facts.changes_since_alert),
        items=items,
    )


def _of_row(facts: Facts, difference: RowDifference, change: Change, state: ListState) -> Facts:
    row = difference.new or {}
    then = _at_last_alert(difference, state) if difference.new else None
    return replace(
        facts, fields=row, alerted_fields=then or row, changes=(change,), items=item_changes([difference])
    )


def _at_last_alert(difference: RowDifference, state: ListState) -> Record | None:
    return difference.old and difference.old | state.alerted.get(difference.key, {})


def _headlines(
    differences: Sequence[RowDifference], comparison: ItemComparison, state: ListState
) -> list[ItemHeadline]:
    columns = comparison.columns
    names = Counter(map(columns.name_of, comparison.records) if differences else ())
    headlines = []
    for each in differences:
        record = each.new or each.old or {}
        name = columns.name_of(record)
        details = (
            text_of(record.get(column))
            for column in (*columns.having(ColumnRole.DATE), *columns.naming[1:])
            if column not in each.moved
        )
        headlines.append(
            ItemHeadline(
                name,
                detail=next(filter(None, details), "") if names[name] > 1 else "",
                old=_at_last_alert(each, state),
                new=each.new,
                moved=each.moved,
                between=each.old,
            )
        )
    return headlines

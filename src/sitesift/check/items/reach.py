"""Tell a list's new rows from those that are only further down than any earlier check came. No I/O."""

from collections.abc import Callable, Collection
from dataclasses import replace

from sitesift.check.items.comparison import ItemComparison
from sitesift.model.items import ListState
from sitesift.model.pages import Page


def first_unreached(reach: int, known: Collection[int], last_count: int) -> int:
    """The position from which no row is news.

    Checks have read up to `reach` rows, the last of them `last_count`, and know the rows now at `known`.
    """
    if not (reach and known):
        return reach
    # Where items have left, others have moved up from past the reach. If most of the last check's rows are
    # gone, though, the list has been renewed, and those that are left may be pinned to its top.
    is_renewed = 2 * len(known) < min(reach, last_count or reach)
    edge = reach if is_renewed else min(reach, max(known) + 1)
    return max(edge, min(known))  # However many rows have come in above all the known ones, they are new.


def without_unreached(
    found: ItemComparison, state: ListState, page: Page, present: int, count_rows: Callable[[Page], int]
) -> tuple[ItemComparison, ListState]:
    """The comparison less the rows that were there all along, and the state with the new reach.

    `present` is how many rows the watch took the list to have.
    """
    if not page.expansion:
        return found, replace(state, is_expanded=False, reach=0)
    added = {id(each.new) for each in found.differences if each.old is None}
    edge = len(found.records)
    if not state.is_expanded:  # After an upgrade or an edit, the rows are judged the old way one last time.
        edge = count_rows(page.first_batch) if page.first_batch else edge
    elif state.reach or page.is_cut_short:
        known = [position for position, record in enumerate(found.records) if id(record) not in added]
        edge = first_unreached(state.reach or present, known, state.count) or edge
    unreached = added.intersection(map(id, found.records[edge:]))
    has_seen_end = not page.is_cut_short or (state.is_expanded and not state.reach and not unreached)
    reach = 0 if has_seen_end else max(state.reach, len(found.records))
    differences = [each for each in found.differences if id(each.new) not in unreached]
    return replace(found, differences=differences), replace(state, is_expanded=True, reach=reach)

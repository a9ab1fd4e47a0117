"""Take from the page's own lists the records that a pattern passes over."""

from collections.abc import Iterator, Sequence
from statistics import median
from typing import TYPE_CHECKING

from sitesift.document.tree import Node, text_runs_in
from sitesift.extract.records.index import RecordIndex, RecordNode
from sitesift.extract.records.locations import aside_signs
from sitesift.extract.records.patterns import FoundList, ListFinder, RecordPattern
from sitesift.extract.records.traits import own_traits, present_traits, recall, traits_of
from sitesift.extract.records.weights import RecordMatchingWeights as Weights

if TYPE_CHECKING:
    from sitesift.extract.lists.page import ListItem


def candidate_lists(page: RecordIndex, pattern: RecordPattern) -> Iterator[FoundList]:
    """The pattern's list. If that proves wrong, then the page's main list, which may be it in a new place."""
    if (found := ListFinder(pattern, page).best()) and found.records:
        yield found._replace(records=with_other_members(page, pattern, found.records))
    own = {trait for trait in pattern.traits if trait[0] == "&"}
    if pattern.joins_members and own and page.lists and (main := page.lists[0]).is_main:
        records = records_among(page, pattern, main.members)
        heads = [page.contents(record)[0] for record in records]
        if 2 * sum(not own.isdisjoint(own_traits(head)) for head in heads) > len(main.members):
            yield FoundList(records, median(recall(pattern.traits, traits_of(page, head)) for head in heads))


def with_other_members(page: RecordIndex, pattern: RecordPattern, records: list[Node]) -> list[Node]:
    """The records, and the other items of the list that they are items of, if those are much like them."""
    if not (pattern.joins_members and pattern.has_its_classes(page)):
        return records
    covered = text_runs_in(records)
    for found in page.lists:
        others = [item for item in found.members if covered.isdisjoint(range(item.start, item.end))]
        if len(records) / 2 < len(found.members) - len(others) <= len(records):
            return sorted([*records, *records_among(page, pattern, others)], key=lambda record: record.start)
    return records


def records_among(page: RecordIndex, pattern: RecordPattern, items: "Sequence[ListItem]") -> list[Node]:
    """Each item that is like the pattern's records, as the element that is most so."""
    inner = {trait: share for trait, share in present_traits(pattern.traits, page).items() if trait[0] != "&"}
    records: list[Node] = []
    for item in items:
        if len(item.nodes) > 1 or bool(aside_signs(item.head)) != pattern.place.aside:
            continue
        heads = [node for node in _with_same_text(item.head) if node.tag == pattern.tag] or [item.head]
        head = max(heads, key=lambda node: recall(pattern.traits, traits_of(page, node)))
        if recall(inner, traits_of(page, head)) >= Weights.min_member_recall:
            records.append(RecordNode([head]))
    return records


def _with_same_text(node: Node) -> Iterator[Node]:
    yield from node.with_same_text()
    while inner := [child for child in node.children if child.size == node.size]:
        yield (node := inner[0])

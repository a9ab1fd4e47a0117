"""Learn a wrapper from a page's main list with no examples: of all its fields, or of its items' links."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice, takewhile

from sitesift.document.parsed import ParsedPage
from sitesift.document.tree import Node, text_runs_in
from sitesift.errors import InputError
from sitesift.extract.extractor import Extractor
from sitesift.extract.lists.discovery import MarkupList, find_lists
from sitesift.extract.lists.page import ListItem, target_of
from sitesift.extract.records.automatic import pick_fields
from sitesift.extract.records.index import RecordIndex
from sitesift.extract.records.layouts import FieldReader
from sitesift.extract.records.learning import layout_of
from sitesift.extract.records.members import with_other_members
from sitesift.extract.records.patterns import RecordPattern
from sitesift.extract.records.proposals import Runs, complete_list, is_caption_line, pattern_of
from sitesift.extract.records.rules import ValueRule
from sitesift.extract.records.slots import Slot, sample_of, slots_of
from sitesift.extract.records.traits import resemblance, trait_shares, traits_of
from sitesift.extract.records.wrapper import RecordField, RecordsWrapper
from sitesift.extract.search import fold

_MAX_MODELS = 12
_MAX_TRIED = 5
_MAX_RECORD_SIZE = 200  # Text runs. Larger ones are sections, whose thousands of slots take minutes to weigh.
_MIN_RECORDS_UNDER_CAPTIONS = 3


def find_records(sources: Sequence[ParsedPage]) -> Extractor:
    """A wrapper for the best list of the first page that has one."""
    for source in sources:
        page = RecordIndex(source.tree, source)
        for found, pattern, records in _patterns(page, source):
            if wrapper := _wrapper_of(page, found, pattern, records):
                return wrapper
    raise InputError("found no list or table: give example values with --field, or a second, similar page")


def has_pattern(page: RecordIndex, found: MarkupList) -> bool:
    """Whether `list_wrapper` can find the list's records, which is far quicker to tell than their fields."""
    return _own_pattern(page, found) is not None


def list_wrapper(source: ParsedPage, found: MarkupList) -> Extractor | None:
    """A wrapper that reads this list of the page, and no other."""
    page = RecordIndex(source.tree, source)
    own = _own_pattern(page, found)
    wrapper = _wrapper_of(page, found, *own) if own else None
    read = text_runs_in(row.head for row in wrapper.rows(source)) if wrapper else set()
    held = sum(not read.isdisjoint(range(item.start, item.end)) for item in found.members)
    return wrapper if 2 * held >= len(found.members) else None


def _own_pattern(page: RecordIndex, found: MarkupList) -> tuple[RecordPattern, list[Node]] | None:
    if not (patterned := _pattern_of_list(page, found)):
        return None
    pattern, records = patterned
    own = text_runs_in(node for item in found.members for node in item.nodes)
    inside = [record for record in records if not own.isdisjoint(range(record.start, record.end))]
    if inside and 2 * len(inside) <= len(records) and (container := inside[0].parent):
        # Another list of the page is built alike, and only a heading tells the two apart.
        pattern = replace(pattern, section=page.heading_before(container), joins_members=False)
    if not inside or (max(record.size for record in records) > _MAX_RECORD_SIZE and not found.is_main):
        return None
    return pattern, inside if pattern.section else records


def _wrapper_of(
    page: RecordIndex, found: MarkupList, pattern: RecordPattern, records: list[Node]
) -> RecordsWrapper | None:
    captions = []
    may_have_captions = len(records) > _MIN_RECORDS_UNDER_CAPTIONS and not pattern.place.headers
    if may_have_captions and is_caption_line(page, records):
        line, *records = records
        pattern = replace(pattern, captions=(fold(page.text(line)),), joins_members=False)
        captions = [each.text for each in page.tree.text_runs_of(line)]
    slots = slots_of(page, sample_of(records), spans=True)
    if picked := pick_fields(page, slots, captions, found):
        readers = {name: pick.reader for name, pick in picked.items()}
        if (layout := layout_of(page, pattern, slots, readers)).read(page, sample=True):
            return RecordsWrapper((pick.named(name) for name, pick in picked.items()), [layout])
    return None


def find_item_links(source: ParsedPage) -> Extractor | None:
    """A wrapper with the one field `link`, of the best list whose items lead to pages of their own."""
    page = RecordIndex(source.tree, source)
    for found, pattern, records in _patterns(page, source):
        targets = set(found.targets) - {""}
        if len(targets) > max(len(found.members) / 2, 1):
            slots = slots_of(page, records, spans=True)
            if rules := tuple(_link_rules(slots, targets)):
                layout = layout_of(page, pattern, slots, {"link": FieldReader(rules)})
                return RecordsWrapper([RecordField("link")], [layout])
    return None


def _link_rules(slots: Sequence[Slot], targets: set[str]) -> Iterator[ValueRule]:
    """A rule for each slot that has items' links which no fuller one has, and hardly any others."""
    links = {
        column: [target_of(node.element) for node in slot.members.values() if node.element is not None]
        for column, slot in enumerate(slots)
        if slot.tag == "a"
    }
    missing = set(targets)
    for column in sorted(links, key=lambda each: -len(targets.intersection(links[each]))):
        if not missing.isdisjoint(links[column]) and 2 * sum(each in targets for each in links[column]) > len(
            links[column]
        ):
            missing.difference_update(links[column])
            yield ValueRule(column=column, attribute="href")


def _patterns(
    page: RecordIndex, source: ParsedPage
) -> Iterator[tuple[MarkupList, RecordPattern, list[Node]]]:
    """The page's lists, the best first. The user says that it has one, so none is too unlikely."""
    main = [found for found in page.lists[:1] if found.is_main]
    for found in chain(main, islice(find_lists(source, page.tree, thorough=True), _MAX_TRIED)):
        if patterned := _pattern_of_list(page, found):
            yield found, *patterned


def _pattern_of_list(page: RecordIndex, found: MarkupList) -> tuple[RecordPattern, list[Node]] | None:
    models = _most_typical(page, max(found.series.groups, key=len))
    pattern, records = complete_list(page, pattern_of(page, models), [run[0] for run in models])
    if len(records) < 2:
        return None
    pattern = replace(pattern, joins_members=pattern.may_join_members)
    return pattern, with_other_members(page, pattern, records)


def _most_typical(page: RecordIndex, items: list[ListItem]) -> Runs:
    sample = [_run_of(page, item) for item in items[: 2 * _MAX_MODELS]]
    traits = trait_shares(page, [run[0] for run in sample])
    return tuple(sorted(sample, key=lambda run: -resemblance(traits, traits_of(page, run[0])))[:_MAX_MODELS])


def _run_of(page: RecordIndex, item: ListItem) -> tuple[Node, ...]:
    """The item's nodes, with the loose text and the empty elements between them."""
    if item.end == item.head.end:
        return (item.head,)
    siblings = page.siblings(item.head)
    following = islice(siblings, siblings.index(item.head), None)
    return tuple(takewhile(lambda node: node.start < item.end, following))

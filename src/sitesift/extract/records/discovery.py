"""Find a page's main list with no examples, and the links from its records to pages of their own."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from math import prod
from statistics import fmean, median

from sitesift.document.html.vocabulary import names_in
from sitesift.document.parsed import ParsedPage
from sitesift.document.tree import Node, grouped
from sitesift.errors import InputError
from sitesift.extract.extractor import Extractor
from sitesift.extract.records.automatic import pick_fields
from sitesift.extract.records.index import HEADINGS, TEXT, RecordIndex, RecordNode
from sitesift.extract.records.layouts import FieldReader
from sitesift.extract.records.learning import layout_of
from sitesift.extract.records.locations import aside_signs, seems_hidden
from sitesift.extract.records.patterns import RecordPattern
from sitesift.extract.records.proposals import Runs, complete_list, is_caption_line, pattern_of
from sitesift.extract.records.rules import ValueRule
from sitesift.extract.records.slots import Slot, sample_of, slots_of
from sitesift.extract.records.traits import markup_traits, resemblance, trait_shares, traits_of
from sitesift.extract.records.wrapper import RecordField, RecordsWrapper
from sitesift.extract.search import fold

_NEVER_RECORDS = names_in("br hr dd th option meta link input col thead tbody sup")
_MAX_RUN_LENGTH = 8
_FULL_RECORD = 150  # Characters. More than this makes a node no more like a record, and more like a section.
_SAMPLE_SIZE = 12
_MAX_TRIED = 5
_NO_PAGE = ("#", "javascript:", "mailto:", "tel:")


def find_records(sources: Sequence[ParsedPage]) -> Extractor:
    """A wrapper for the main list of the first page that has one."""
    for page in (RecordIndex(source.tree) for source in sources):
        for pattern, records in main_lists(page):
            captions = []
            if len(records) > 3 and not pattern.place.headers and is_caption_line(page, records):
                line, *records = records
                pattern = replace(pattern, captions=(fold(page.text(line)),))
                captions = [each.text for each in page.tree.text_runs_of(line)]
            slots = slots_of(page, sample_of(records))
            if picked := pick_fields(page, slots, captions):
                readers = {name: FieldReader((pick.rule,)) for name, pick in picked.items()}
                if (layout := layout_of(page, pattern, slots, readers)).read(page, sample=True):
                    return RecordsWrapper((pick.named(name) for name, pick in picked.items()), [layout])
    raise InputError("found no list or table: give example values with --field, or a second, similar page")


def main_lists(page: RecordIndex, *, linked: bool = False) -> Iterator[tuple[RecordPattern, list[Node]]]:
    """The page's lists, the likeliest first. If `linked`, only those whose records have links."""
    # Embedded data such as JSON-LD is no main list, unless the whole page is data.
    nodes = (node for node in page.tree.nodes if len(node.children) > 1 and node.tag != "head")
    containers = (node for node in nodes if node.is_data == page.tree.nodes[0].is_data)
    families = grouped(series for container in containers for series in _series(page, container))
    scores = {key: _list_score(page, family, linked) for key, family in families.items()}
    for key in sorted(scores, key=lambda each: -scores[each])[:_MAX_TRIED]:
        if scores[key] > 0:
            models = _most_typical(page, max(families[key], key=len))
            pattern, records = complete_list(page, pattern_of(page, models), [run[0] for run in models])
            if len(records) > 1:
                yield pattern, records


def _series(page: RecordIndex, container: Node) -> Iterator[tuple[object, list[tuple[Node, ...]]]]:
    """Each kind of child that repeats: alone, and with the siblings that regularly follow it."""
    grid = page.grid(container)
    headers = tuple(grid.headers.values()) if grid else ()
    if headers and container.tag == "tr":  # Cells under headers are fields, not records.
        return
    children = [node for node in page.contents(container) if not (grid and grid.is_header(node))]
    for kind, indexes in _kinds(page, children).items():
        head = children[indexes[0]]
        is_field = head.tag == "td" and (head.size <= 2 or headers)
        if len(indexes) > 1 and head.tag not in _NEVER_RECORDS and not is_field:
            key = (container.path, container.classes[:1], headers, kind)
            if runs := _runs(page, children, indexes):
                yield (*key, "runs"), runs
            yield key, [(children[index],) for index in indexes]


def _runs(page: RecordIndex, children: list[Node], indexes: list[int]) -> list[tuple[Node, ...]]:
    """Each head with the siblings that follow it, if those are steady in number and unlike the head."""
    gaps = [after - before for before, after in pairwise(indexes)]
    head, length = children[indexes[0]], int(median(gaps))
    if head.tag == "dt":
        length = min(max(2, *gaps), _MAX_RUN_LENGTH)
    elif not 1 < length <= _MAX_RUN_LENGTH or fmean(abs(gap - length) <= 1 for gap in gaps) < 0.7:
        return []
    if indexes[0] >= length and head.tag not in (*HEADINGS, "dt"):
        return []
    after = children[indexes[0] + 1]
    differences = markup_traits(traits_of(page, head) ^ traits_of(page, after))
    if after.tag == head.tag and head.size > 1 and all(trait[0] == "&" for trait in differences):  # Stripes.
        return []
    ends = [*indexes[1:], indexes[-1] + length]
    return [tuple(children[start:end][: length + 1]) for start, end in zip(indexes, ends, strict=True)]


def _kinds(page: RecordIndex, siblings: Sequence[Node]) -> dict[tuple[object, ...], list[int]]:
    """Where the siblings of each kind stand. A kind is a tag and the class that most siblings share."""
    counts = Counter(name for node in siblings for name in node.classes if name not in (".odd", ".even"))
    kinds: dict[tuple[object, ...], list[int]] = {}
    for index, node in enumerate(siblings):
        if node.tag != TEXT and (node.has_text or node.children):
            name = max(node.classes, key=counts.__getitem__, default="")
            # Among many siblings a unique class is chance. Among a few, it marks a part of the page.
            is_distinctive = counts[name] > 1 or (counts[name] and len(siblings) < 5)
            cells = len(page.contents(node)) if node.tag == "tr" else 0
            kinds.setdefault((node.tag, name if is_distinctive else "", cells), []).append(index)
    return kinds


def _is_section(page: RecordIndex, record: Node, repeats: Counter[str]) -> bool:
    """Whether most of the record's text is a list in its own right, and not mere cells or lines."""

    def text_length(node: Node) -> float:
        return sum(len(each.text) / (repeats[each.text] or 1) for each in page.tree.text_runs_of(node))

    whole, node = text_length(record), record
    while node.size > 2 and (children := page.contents(node)):
        for indexes in _kinds(page, children).values():
            items = [children[index] for index in indexes]
            parts = min(item.size for item in items)
            is_list = items[0].tag == "li" or parts >= (3 if items[0].tag in ("td", "div") else 2)
            if len(items) > 1 and is_list and sum(map(text_length, items)) >= 0.7 * whole:
                return True
        node = max(children, key=lambda child: child.size)
    return False


def _list_score(page: RecordIndex, family: list[list[tuple[Node, ...]]], linked: bool) -> float:
    """How likely a series is the main list: many records, built alike, with varied text and not aside."""
    runs = [run for series in family for run in series]
    sample, head = [RecordNode(list(run)) for run in runs[:: len(runs) // _SAMPLE_SIZE + 1]], runs[0][0]
    text_runs = [page.tree.text_runs[node.start : min(node.end, node.start + 60)] for node in sample]
    repeats = Counter(text for each in text_runs for text in {text_run.text for text_run in each})
    text = fmean(min(sum(len(s.text) / repeats[s.text] for s in each), _FULL_RECORD) for each in text_runs)
    parts = median(len({text_run.node for text_run in each}) for each in text_runs)
    traits = trait_shares(page, sample)
    sizes = sorted(node.size + 1 for node in sample)
    regularity = fmean(resemblance(traits, traits_of(page, node)) for node in sample)
    regularity *= (sizes[len(sizes) // 4] / sizes[-1 - len(sizes) // 4]) ** 0.25
    content = text + 3 + 30 * traits.get("img", 0)
    score: float = (len(runs) - 1) ** 0.9 * content * regularity**2 * (min(parts, 6) + 1)
    grid = page.grid(head)
    factors = [
        (linked, max(traits.get("a", 0.0) - 0.4, 0.0)),
        (head.tag == "p" and not head.names, 0.15),  # Paragraphs are prose sooner than records.
        (parts == 1 and len(family) > 1 and len(set(map(len, family))) == 1, 0.2),  # Cells of some row.
        (head.tag == "tr" and grid and grid.headers, 2),
        (fmean(_is_section(page, node, repeats) for node in sample) >= 0.5, 0.1),
        (aside_signs(head), 0.05),
        (seems_hidden(head), 0.2),
    ]
    return score * prod(factor for applies, factor in factors if applies)


def _most_typical(page: RecordIndex, runs: list[tuple[Node, ...]]) -> Runs:
    sample = runs[: 2 * _SAMPLE_SIZE]
    traits = trait_shares(page, [run[0] for run in sample])
    return tuple(sorted(sample, key=lambda run: -resemblance(traits, traits_of(page, run[0])))[:_SAMPLE_SIZE])


def find_item_links(source: ParsedPage) -> Extractor | None:
    """A wrapper with the one field `link`."""
    page = RecordIndex(source.tree)
    for pattern, records in main_lists(page, linked=True):
        slots = slots_of(page, records)
        links = {index: _targets(slot) for index, slot in enumerate(slots) if slot.tag == "a"}
        # A link to an author or a category is shared by several records; an item's own is not.
        own = [index for index, targets in links.items() if len(targets) > max(len(records) / 2, 1)]
        if own:
            best = max(own, key=lambda index: len(links[index]) * _prominence(page, slots[index]))
            reader = FieldReader((ValueRule(column=best, attribute="href"),))
            return RecordsWrapper([RecordField("link")], [layout_of(page, pattern, slots, {"link": reader})])
    return None


def _targets(slot: Slot) -> set[str]:
    targets = (node.attribute("href") or "#" for node in slot.members.values())
    return {target.partition("#")[0] for target in targets if not target.lower().startswith(_NO_PAGE)}


def _prominence(page: RecordIndex, slot: Slot) -> float:
    """How much a slot of links looks like the items' titles: headings, or varied words that come early."""
    texts = [page.text(node) for node in slot.members.values()]
    around = [*slot.lineage(), *slot.children]
    worded = fmean(text[:1].isalpha() for text in texts) * len(set(texts)) / len(texts)
    heads = slot.lineage()[0].members
    offset = fmean(node.start - heads[number].start for number, node in slot.members.items())
    return 1 + any(each.tag in HEADINGS for each in around) + worded + 0.5 / (1 + abs(offset))

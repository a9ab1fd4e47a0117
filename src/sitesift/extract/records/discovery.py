"""Find a page's main list with no examples."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from statistics import fmean, median

from sitesift.errors import InputError
from sitesift.extract.extractor import Extractor
from sitesift.extract.outline import Box
from sitesift.extract.outlining import outline_of
from sitesift.extract.records.learning import layout_of
from sitesift.extract.records.patterns import Pattern
from sitesift.extract.records.picking import pick_fields
from sitesift.extract.records.places import aside_marks, hides
from sitesift.extract.records.proposals import Runs, is_caption_line, pattern_of, settle
from sitesift.extract.records.sheet import HEADINGS, Sheet, names_of
from sitesift.extract.records.slots import slots_of
from sitesift.extract.records.traits import resemblance, traits_of, typical
from sitesift.extract.records.wrapper import Lessons, RecordsWrapper
from sitesift.extract.spelling import fold
from sitesift.model.pages import Page

_NEVER_RECORDS = frozenset(
    {"br", "hr", "th", "option", "meta", "link", "input", "col", "thead", "tbody", "sup"}
)
_FULL_RECORD = 200  # Characters. More than this makes a box no more like a record, and more like a section.
_SAMPLED = 12
_MOST_TRIED = 5


def find_records(pages: Sequence[Page]) -> Extractor:
    """From the first of the pages that has a list."""
    for page in pages:
        sheet = Sheet(outline_of(page))
        for pattern, records in main_lists(sheet):
            captions = []
            if len(records) > 3 and not pattern.place.headers and is_caption_line(sheet, records):
                line, *records = records
                pattern = replace(pattern, captions=(fold(sheet.text(line)),))
                captions = [each.text for each in sheet.outline.segments[line.start : line.end]]
            slots = slots_of(sheet, records)
            if picked := pick_fields(sheet, slots, captions):
                readers = {field.name: reader for field, reader in picked}
                fields = tuple(field for field, _ in picked)
                return RecordsWrapper(Lessons(fields, (layout_of(sheet, pattern, slots, readers),)))
    raise InputError("found no list or table: give example values with --field, or a second, similar page")


def main_lists(sheet: Sheet, *, linked: bool = False) -> Iterator[tuple[Pattern, list[Box]]]:
    """The page's lists, the likeliest first. If `linked`, only those whose records have links."""
    families: dict[object, list[list[tuple[Box, ...]]]] = {}
    for container in sheet.outline.boxes:
        if len(container.children) > 1 and not container.path.startswith("/json/") | (
            container.tag == "head"
        ):
            for key, runs in _series(sheet, container):
                families.setdefault(key, []).append(runs)
    worths = {key: _worth(sheet, family, linked) for key, family in families.items()}
    for key in sorted(worths, key=lambda each: -worths[each])[:_MOST_TRIED]:
        if worths[key] > 0:
            models = _most_typical(sheet, max(families[key], key=len))
            pattern, records = settle(sheet, pattern_of(sheet, models), [run[0] for run in models])
            if len(records) > 1:
                yield pattern, records


def _series(sheet: Sheet, container: Box) -> Iterator[tuple[object, list[tuple[Box, ...]]]]:
    """Each kind of child that repeats: alone, and with the siblings that regularly follow it."""
    grid = sheet.grid(container)
    headers = tuple(grid.headers.values()) if grid else ()
    children = [
        box for box in sheet.contents(container) if not (grid and box.tag == "tr" and grid.is_header(box))
    ]
    counts = Counter(name for box in children for name in names_of(box))
    kinds: dict[tuple[object, ...], list[int]] = {}
    for index, box in enumerate(children):
        if (box.end > box.start and box.element is not None) or box.is_data:
            kinds.setdefault(_kind(sheet, box, counts), []).append(index)
    for kind, indexes in kinds.items():
        head = children[indexes[0]]
        if len(indexes) < 2 or head.tag in _NEVER_RECORDS or (head.tag == "td" and head.end - head.start < 3):
            continue
        key = (container.path, tuple(names_of(container)[:1]), headers, kind)
        yield key, [(children[index],) for index in indexes]
        gaps = [after - before for before, after in pairwise(indexes)]
        if (
            1 < (length := int(median(gaps))) <= 8
            and fmean(abs(gap - length) <= 1 < gap for gap in gaps) >= 0.7
        ):
            ends = [*indexes[1:], indexes[-1] + length]
            runs = [
                tuple(children[start : min(end, start + length + 1)])
                for start, end in zip(indexes, ends, strict=True)
            ]
            if indexes[0] < length or head.tag in HEADINGS or head.tag == "dt":
                yield (*key, "runs"), runs


def _kind(sheet: Sheet, box: Box, counts: Counter[str]) -> tuple[object, ...]:
    if box.tag == "tr":
        return box.tag, len(sheet.contents(box))
    shared = [name for name in names_of(box) if counts[name] > 1 and name not in (".odd", ".even")]
    return box.tag, max(shared, key=counts.__getitem__, default="")


def _worth(sheet: Sheet, family: list[list[tuple[Box, ...]]], linked: bool) -> float:
    """Much varied text, in many records of several parts that are built alike, in the main matter."""
    runs = [run for series in family for run in series]
    sample, head = runs[:: len(runs) // _SAMPLED + 1], runs[0][0]
    segments = [sheet.outline.segments[run[0].start : min(run[-1].end, run[0].start + 60)] for run in sample]
    repeats = Counter(text for each in segments for text in {segment.text for segment in each})
    text = fmean(min(sum(len(s.text) / repeats[s.text] for s in each), _FULL_RECORD) for each in segments)
    parts = median(len({segment.box for segment in each}) for each in segments)
    bundles = [sheet.bundle(list(run)) for run in sample]
    traits = typical(sheet, bundles)
    regularity = fmean(resemblance(traits, traits_of(sheet, box)) for box in bundles)
    worth: float = len(runs) ** 0.9 * text * regularity**2 * min(parts, 4) / 4
    if linked:
        worth *= max(traits.get("a", 0.0) - 0.4, 0.0)
    if head.tag == "p" and not head.names:  # Paragraphs are prose sooner than records.
        worth *= 0.3
    if head.tag == "tr" and (grid := sheet.grid(head)) and grid.headers:
        worth *= 2
    return worth * (0.05 if aside_marks(head) else 1) * (0.2 if any(map(hides, head.lineage())) else 1)


def _most_typical(sheet: Sheet, runs: list[tuple[Box, ...]]) -> Runs:
    sample = runs[: 2 * _SAMPLED]
    traits = typical(sheet, [run[0] for run in sample])
    return tuple(sorted(sample, key=lambda run: -resemblance(traits, traits_of(sheet, run[0])))[:_SAMPLED])

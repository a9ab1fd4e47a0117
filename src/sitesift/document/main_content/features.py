"""Describe each block of a page in numbers: the block itself, its place, the boxes around it, and its kin."""

from bisect import bisect
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from operator import mul
from typing import TypeAlias

from sitesift.document.main_content.layout import BESIDE, PRICED, Layout, totals
from sitesift.document.main_content.names import PartOf
from sitesift.document.main_content.trees import Feature
from sitesift.document.main_content.words import WordScores

Column: TypeAlias = Sequence[float]  # A value for each block.
Columns: TypeAlias = Iterator[tuple[str, Column]]

_NEIGHBOURS = 4
_NO_TITLE = 0.5  # A distance that no block has.
_PAGE_TYPES = {"website": 1, "article": 2, "product": 3, "product.group": 4}
_PARTS = {
    "heading": PartOf.HEADING,
    "control": PartOf.CONTROL,
    "paragraph": PartOf.PARAGRAPH,
    "landmark": BESIDE,
}
_OF_A_BOX = "blocks", "mean size", "link share", "sentences", "chance", "mass"
_OF_KIN = "blocks", "text", "chance", "mass"


def features(layout: Layout, scores: WordScores) -> dict[str, Feature]:
    """A block's *mass* is its size times its chance by its words: how much main text it seems to hold."""
    masses = list(map(mul, scores.chances, layout.sizes))
    mass = totals(masses)
    page, one_group = _of_the_page(layout, mass), [0] * len(masses)
    return {
        "names": Feature(scores.of_names),
        "chance": Feature(scores.chances),
        **{name: Feature(column) for name, column in _of_blocks(layout)},
        **{f"page's {name}": Feature([value], one_group) for name, value in page.items()},
        **{name: Feature(column) for name, column in _of_places(layout, mass)},
        **dict(_of_rings(layout, mass)),
        **dict(_of_boxes(layout, mass)),
        **dict(_of_kin(layout, masses)),
    }


def _of_blocks(layout: Layout) -> Columns:
    yield "size", layout.sizes
    yield "is hidden", [passage.hidden for passage in layout.passages]
    yield "is a repeat", layout.repeats
    yield "copies", list(map(Counter(layout.texts).__getitem__, layout.texts))
    for name, parts in _PARTS.items():
        yield f"in a {name}", list(map(int(parts).__and__, layout.parts))


def _of_the_page(layout: Layout, mass: Column) -> dict[str, float]:
    main = int(PartOf.MAIN)
    in_main = [prose for prose, parts in zip(layout.prose, layout.parts, strict=True) if parts & main]
    return {
        "type": _PAGE_TYPES.get(layout.head.type, 0),
        "prices": len(PRICED.findall("\n".join([text for text in layout.texts if len(text) < 30]))),
        "prose": layout.all_prose,
        "link share": sum(layout.linked) / layout.size_totals[-1],
        "share in main": sum(in_main) / layout.all_prose,
        "mass": mass[-1],
    }


def _of_places(layout: Layout, mass: Column) -> Columns:
    size, title, blocks, whole = layout.size_totals, layout.title, len(layout.texts), mass[-1] + 1
    yield "mass before", [total / whole for total in mass[:-1]]
    yield "prose after", [layout.all_prose - total for total in layout.prose_totals[1:]]
    unknown = [_NO_TITLE] * blocks
    yield "text from the title", unknown if title is None else [total - size[title] for total in size[:-1]]
    yield "blocks from the title", unknown if title is None else range(-title, blocks - title)
    yield "share with the title", list(map(layout.shares.__getitem__, layout.meeting(title)))
    masses, sizes = ([*[0] * _NEIGHBOURS, *run, *[run[-1]] * _NEIGHBOURS] for run in (mass, size))
    windows = zip(masses, masses[_NEIGHBOURS:], sizes, sizes[_NEIGHBOURS:], strict=False)
    chances = [(mass_to - mass_from) / (to - from_ + 1) for mass_from, mass_to, from_, to in windows]
    yield "chance above", chances[:blocks]
    yield "chance below", chances[_NEIGHBOURS + 1 :]


def _of_rings(layout: Layout, mass: Column) -> Iterator[tuple[str, Feature]]:
    """Of the elements around the middle of the text, the first that holds the block."""
    size = layout.size_totals
    rings = layout.meeting(min(bisect(mass, mass[-1] / 2), len(layout.texts)) - 1)
    measures, held = {}, 0.0
    for ring in sorted(set(rings), reverse=True):  # From the innermost.
        start, stop = layout.spans[ring]
        inside, held = held / (mass[-1] + 1), mass[stop] - mass[start]
        measures[ring] = held / (size[stop] - size[start]), inside
    return _shared(("ring's chance", "mass inside the ring"), measures, rings)


def _of_boxes(layout: Layout, mass: Column) -> Iterator[tuple[str, Feature]]:
    size, linked, whole = layout.size_totals, totals(layout.linked), mass[-1] + 1
    sentences = layout.sentence_totals
    measures = {}
    for box in set[int]().union(*layout.boxes.values()):
        start, stop = layout.spans[box]
        text, held = size[stop] - size[start], mass[stop] - mass[start]
        measures[box] = (
            stop - start,
            text / (stop - start),
            (linked[stop] - linked[start]) / text,
            (sentences[stop] - sentences[start]) / text,
            held / text,
            held / whole,
        )
    for kind, boxes in layout.boxes.items():
        yield from _shared((f"{kind}'s {name}" for name in _OF_A_BOX), measures, boxes)


def _of_kin(layout: Layout, masses: Column) -> Iterator[tuple[str, Feature]]:
    """Kin are the blocks with the same path of tags, such as all the titles of a list's cards."""
    members: defaultdict[int, list[int]] = defaultdict(list)
    for at, path in enumerate(layout.paths):
        members[path].append(at)
    whole, measures = sum(masses) + 1, {}
    for path, kin in members.items():
        size, mass = sum(map(layout.sizes.__getitem__, kin)), sum(map(masses.__getitem__, kin))
        measures[path] = len(kin), size / layout.size_totals[-1], mass / size, mass / whole
    return _shared((f"kin's {name}" for name in _OF_KIN), measures, layout.paths)


def _shared(
    names: Iterable[str], measures: Mapping[int, Sequence[float]], keys: Sequence[int]
) -> Iterator[tuple[str, Feature]]:
    """A feature for each of the measures that blocks with the same key share."""
    numbers: dict[int, int] = {}
    groups = [numbers.setdefault(key, len(numbers)) for key in keys]
    rows = [measures[key] for key in numbers]
    return ((name, Feature([row[at] for row in rows], groups)) for at, name in enumerate(names))

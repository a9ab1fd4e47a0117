"""Tell a record's first element from its neighbours, by what it is made of."""

from collections import Counter
from collections.abc import Sequence
from itertools import islice
from typing import TypeAlias

from sitesift.document.tree import Node
from sitesift.extract.records.sheet import RecordIndex, names_of
from sitesift.extract.shapes import shape_of

# Each trait, with the share of the records that have it. Names of the element itself start with "&".
Traits: TypeAlias = dict[str, float]

_MAX_INSPECTED = 150  # Elements of one record.
_RAREST = 0.25
_SHAPE = "starts "


def traits_of(sheet: RecordIndex, box: Node) -> set[str]:
    if box not in sheet.traits:
        sheet.traits[box] = _traits(sheet, box)
    return sheet.traits[box]


def own_traits(box: Node) -> set[str]:
    return {f"&{name}" for name in names_of(box)}


def _traits(sheet: RecordIndex, box: Node) -> set[str]:
    found = own_traits(box)
    found.add(_SHAPE + shape_of(sheet.opening(box))[:1])
    inside = list(islice(sheet.descendants(box), _MAX_INSPECTED))
    found.update([inner.tag for inner in inside], [n for inner in inside for n in inner.names if n[0] != "#"])
    if box.tag == "tr":
        found.add(f"{len(sheet.contents(box))} cells")
    if caption := _caption(sheet, box):
        found.add(f"says {caption}")
    return found


def _caption(sheet: RecordIndex, box: Node) -> str:
    """All that may tell one line of a record from the next."""
    if box.tag == "dd" and box.start:
        return sheet.outline.segments[box.start - 1].text[:40]
    return sheet.label(box, None) if box.tag == "tr" else sheet.lead(box)


def typical(sheet: RecordIndex, boxes: Sequence[Node]) -> Traits:
    counts = Counter(trait for box in boxes for trait in traits_of(sheet, box))
    shares = {trait: round(count / len(boxes), 2) for trait, count in sorted(counts.items())}
    return {trait: share for trait, share in shares.items() if share >= _RAREST}


def lasting(traits: Traits, sheet: RecordIndex) -> Traits:
    """Without the names that this page no longer uses."""
    return {
        trait: share for trait, share in traits.items() if not is_name(trait) or sheet.has(trait.lstrip("&"))
    }


def is_name(trait: str) -> bool:
    return trait[:1] in ("&", ".", "[")


def structure(traits: set[str]) -> set[str]:
    """Without what the text adds."""
    return {trait for trait in traits if not trait.startswith(_SHAPE)}


def recall(traits: Traits, found: set[str]) -> float:
    """How much of what records usually have is here. A rare trait counts for little, and the tag for one."""
    weights = {trait: share**2 * _weight(trait) for trait, share in traits.items()}
    return (1 + sum(weight for trait, weight in weights.items() if trait in found)) / (
        1 + sum(weights.values())
    )


def resemblance(traits: Traits, found: set[str]) -> float:
    """As `recall`, but what is here and unusual counts against."""
    shared = sum(share * _weight(trait) for trait, share in traits.items() if trait in found)
    either = sum(_weight(trait) * (1 if trait in found else traits[trait]) for trait in {*traits, *found})
    return (1 + shared) / (1 + either)


def _weight(trait: str) -> float:
    return 0.5 if trait.startswith(_SHAPE) else 2.0 if trait[0] == "&" else 1.0

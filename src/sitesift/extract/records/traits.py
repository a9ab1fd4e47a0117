"""The traits of an element (classes, inner tags, label), which tell records from their neighbours."""

from collections import Counter
from collections.abc import Sequence
from itertools import islice
from typing import TypeAlias

from sitesift.document.tree import Node
from sitesift.extract.records.index import RecordIndex
from sitesift.extract.records.weights import RecordLearningWeights
from sitesift.extract.records.weights import RecordMatchingWeights as Weights
from sitesift.extract.shapes import shape_of

# Each trait, with the share of the records that have it. Names of the element itself start with "&".
Traits: TypeAlias = dict[str, float]

_MAX_INSPECTED = 150  # Elements of one record.
_SHAPE = "starts "


def own_traits(node: Node) -> set[str]:
    return {f"&{name}" for name in node.classes}


def traits_of(page: RecordIndex, node: Node) -> set[str]:
    if node in page.traits:
        return page.traits[node]
    found = page.traits[node] = own_traits(node)
    found.add(_SHAPE + shape_of(page.opening(node))[:1])
    inside = list(islice(page.descendants(node), _MAX_INSPECTED))
    found.update([inner.tag for inner in inside], [n for inner in inside for n in inner.names if n[0] != "#"])
    if node.tag == "tr":
        found.add(f"{len(page.contents(node))} cells")
    if caption := _caption(page, node):
        found.add(f"says {caption}")
    return found


def _caption(page: RecordIndex, node: Node) -> str:
    """The label of a line, which may be all that tells one line of a record from the next."""
    if node.tag == "dd" and node.start:
        return page.tree.text_runs[node.start - 1].text[:40]
    return page.label(node, None) if node.tag == "tr" else page.lead(node)


def trait_shares(page: RecordIndex, nodes: Sequence[Node]) -> Traits:
    """The traits that are common among the nodes."""
    counts = Counter(trait for node in nodes for trait in traits_of(page, node))
    shares = {trait: round(count / len(nodes), 2) for trait, count in sorted(counts.items())}
    return {trait: share for trait, share in shares.items() if share >= RecordLearningWeights.min_trait_share}


def present_traits(traits: Traits, page: RecordIndex) -> Traits:
    """The traits, without the classes that this page no longer uses."""
    gone = {trait for trait in traits if is_name(trait) and not page.has(trait.lstrip("&"))}
    return {trait: share for trait, share in traits.items() if trait not in gone}


def is_name(trait: str) -> bool:
    return trait[:1] in ("&", ".", "[")


def markup_traits(traits: set[str]) -> set[str]:
    """The traits of the markup alone, without the shape of the text."""
    return {trait for trait in traits if not trait.startswith(_SHAPE)}


def recall(traits: Traits, found: set[str]) -> float:
    """The weighted share of the records' usual traits that are in `found`, from 0 to 1."""
    weights = {trait: share**2 * _weight(trait) for trait, share in traits.items()}
    shared = sum(weight for trait, weight in weights.items() if trait in found)
    return (1 + shared) / (1 + sum(weights.values()))


def resemblance(traits: Traits, found: set[str]) -> float:
    """As `recall`, but unusual traits in `found` lower it."""
    shared = sum(share * _weight(trait) for trait, share in traits.items() if trait in found)
    either = sum(_weight(trait) * (1 if trait in found else traits[trait]) for trait in {*traits, *found})
    return (1 + shared) / (1 + either)


def _weight(trait: str) -> float:
    return (
        Weights.trait_shape
        if trait.startswith(_SHAPE)
        else Weights.trait_own_class
        if trait[0] == "&"
        else 1.0
    )

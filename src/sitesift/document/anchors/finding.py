"""Choose among the boxes that may be an anchor's region, or none of them."""

from heapq import nlargest
from math import exp

from sitesift.document.anchors.anchor import Anchor, parse_anchor
from sitesift.document.anchors.boxes import Box, BoxedPage
from sitesift.document.anchors.evidence import Evidence
from sitesift.document.anchors.weights import NewTextWeights, OldTextWeights
from sitesift.document.dom import Dom, Element
from sitesift.scoring import jaccard, weighted_sum

# A wrong ignore hides a change for good, while a missing one costs an alert.
_MIN_CHANCE_TO_IGNORE = 0.9
_MIN_CHANCE_OF_INNER = 0.2
_MIN_CHANCE_TO_WATCH = 0.5


class RegionFinder:
    def __init__(self, dom: Dom) -> None:
        self._page = BoxedPage(dom)

    def to_watch(self, anchor: str) -> Element | None:
        """The likeliest element, unless the region is probably gone."""
        chances = _chances(Evidence(parsed := parse_anchor(anchor), self._page))
        if sum(chances.values()) < _MIN_CHANCE_TO_WATCH:
            return None
        return _element_in(max(chances, key=chances.__getitem__), parsed)

    def to_ignore(self, anchor: str) -> Element | None:
        """The likeliest element, if it is all but certain to be the region or to lie in it."""
        evidence = Evidence(parsed := parse_anchor(anchor), self._page)
        chances = _chances(evidence)
        for box in nlargest(2, chances, key=chances.__getitem__):  # Of two that nest, the inner is safe.
            certainty = sum(chance for other, chance in chances.items() if other.holds(box))
            needed = _MIN_CHANCE_TO_WATCH if evidence.is_unchanged(box) else _MIN_CHANCE_TO_IGNORE
            is_likely = chances[box] >= _MIN_CHANCE_OF_INNER and certainty >= needed
            if is_likely and not (evidence.may_be_a_newcomer(box) or evidence.is_named_elsewhere(box)):
                return _element_in(box, parsed)
        return None


def weights_for(box: Box, evidence: Evidence) -> type:
    return OldTextWeights if evidence.has_its_text(box) else NewTextWeights


def _chances(evidence: Evidence) -> dict[Box, float]:
    """What they leave of 1 is the chance that the region is gone."""
    boxes = evidence.candidates()
    odds = [exp(weighted_sum(weights_for(box, evidence), evidence.features(box))) for box in boxes]
    total = 1 + sum(odds)
    return {box: each / total for box, each in zip(boxes, odds, strict=True)}


def _element_in(box: Box, anchor: Anchor) -> Element | None:
    """They hold the same text, but not the same pictures and attributes."""
    names = set(anchor.own_names)
    return max(box.nodes, key=lambda node: (node.tag == anchor.tag, jaccard(set(node.names), names))).element

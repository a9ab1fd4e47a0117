"""What is remembered of a region: its text, what stands around it, and how it is made."""

import json
from collections.abc import Iterable
from dataclasses import asdict, dataclass, fields
from functools import lru_cache

from sitesift.document.anchors.boxes import Box, BoxedPage, without_numbers
from sitesift.document.dom import Dom, Element, lineage
from sitesift.document.html.vocabulary import POSITION_CLASS, SUBDOCUMENTS, UNSEEN
from sitesift.document.text import shorten
from sitesift.errors import InputError

WITHOUT_TEXT = "(a part without text)"
_MAX_LABEL_CHARACTERS = 90
_MAX_TEXT_RUNS = 90  # Of those before the region, in it and after it.
_MAX_NAMES = 30
_MAX_NAME_CHARACTERS = 80
_DAMAGED = "a region is damaged: remove it, and pick it again in the web app"


@dataclass(frozen=True, slots=True, kw_only=True)
class Anchor:
    """Stored as JSON, so a new field needs a default."""

    label: str
    # Fingerprints of text runs. Of a long region, `inside` has its ends and a sample of its middle.
    before: list[str]
    inside: list[str]
    after: list[str]
    shared: list[str]  # Those that stand both in the region and outside it.
    copies: int  # How many text runs of the whole page are among `inside`.
    size: int  # In text runs.
    length: int  # In characters.
    tag: str
    own_names: list[str]  # Of the very element. All that follows is of its `Box`.
    names: list[str]
    unique_names: list[str]  # No other box had them,
    numbered_names: list[str]  # or only with another number, which may be a position.
    names_around: list[str]
    tags: list[str]
    path: list[str]
    part_tags: dict[str, int]
    part_classes: list[str]
    layers: int  # Its nodes.
    lookalikes: int
    twins: int
    place: int  # Among the twins.


def can_be_anchored(element: Element) -> bool:
    """Scripts, frames and drawings are in no box."""
    return not any(each.tag in UNSEEN or each.tag in SUBDOCUMENTS for each in lineage(element))


def anchor_of(element: Element, dom: Dom) -> str:
    """The value for the options `regions` and `ignore_regions`."""
    page = BoxedPage(dom)
    node = page.tree.node(next(page.tree.kept(lineage(element))))
    box = page.box_of[node]
    before, inside, after = (
        page.fingerprints[: box.start],
        page.fingerprints[box.start : box.end],
        page.fingerprints[box.end :],
    )
    shared = set(inside).intersection(before + after)
    before, inside, after = before[-_MAX_TEXT_RUNS:], _sample(inside), after[:_MAX_TEXT_RUNS]
    names, twins = _short(sorted(box.names)), page.twins_of(box)
    alone = [name for name in names if len(page.named[name]) == 1 and not POSITION_CLASS.search(name)]
    anchor = Anchor(
        label=shorten(page.tree.text_of(node), _MAX_LABEL_CHARACTERS) or _described(box),
        before=before,
        inside=inside,
        after=after,
        shared=sorted(shared.intersection(before + inside + after)),
        copies=sum(len(page.places[each]) for each in set(inside)),
        size=box.size,
        length=page.length_of(box),
        tag=node.tag,
        own_names=_short(node.names),
        names=names,
        unique_names=[name for name in alone if page.name_forms[without_numbers(name)] == 1],
        numbered_names=[name for name in alone if page.name_forms[without_numbers(name)] > 1],
        names_around=_short(sorted(box.names_around)),
        tags=box.tags,
        path=box.path,
        part_tags=dict(box.part_tags.most_common(_MAX_NAMES)),
        part_classes=_short(box.part_classes),
        layers=len(box.nodes),
        lookalikes=page.count_like(box),
        twins=len(twins),
        place=twins.index(box),
    )
    return json.dumps(asdict(anchor), separators=(",", ":"))


@lru_cache(maxsize=256)
def parse_anchor(text: str) -> Anchor:
    try:
        anchor = Anchor(**json.loads(text))
    except (ValueError, TypeError, RecursionError):
        raise InputError(_DAMAGED) from None
    if not all(_is_a(getattr(anchor, field.name), field.type) for field in fields(Anchor)):
        raise InputError(_DAMAGED)
    return anchor


def label_of(anchor: str) -> str:
    """How the region's text began when it was picked."""
    return parse_anchor(anchor).label


def _is_a(value: object, wanted: object) -> bool:
    if wanted == list[str]:
        return isinstance(value, list) and all(isinstance(each, str) for each in value)
    if wanted == dict[str, int]:
        return isinstance(value, dict) and all(_is_a(each, int) for each in value.values())
    return type(value) is wanted and not (isinstance(value, int) and not 0 <= value < 2**32)


def _sample(fingerprints: list[str]) -> list[str]:
    if len(fingerprints) <= _MAX_TEXT_RUNS:
        return fingerprints
    third = _MAX_TEXT_RUNS // 3
    middle = fingerprints[third:-third]
    spread = [middle[number * len(middle) // third] for number in range(third)]
    return [*fingerprints[:third], *spread, *fingerprints[-third:]]


def _short(names: Iterable[str]) -> list[str]:
    return [name for name in names if len(name) <= _MAX_NAME_CHARACTERS][:_MAX_NAMES]


def _described(box: Box) -> str:
    """Words for a region that has none."""
    image = next((node for node in (*box.nodes, *box.parts) if node.tag == "img"), None)
    if image is None:
        return WITHOUT_TEXT
    alt = image.attribute("alt")
    return shorten(f"(a picture: {alt})", _MAX_LABEL_CHARACTERS) if alt else "(a picture)"

"""Align the records of one list with each other, so that nodes which play the same part share a slot."""

import math
from collections import Counter
from collections.abc import Collection, Hashable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from sitesift.document.tree import Node, grouped
from sitesift.extract.records.index import HEADINGS, TEXT, RecordIndex
from sitesift.extract.records.locations import words_of
from sitesift.extract.records.weights import RecordMatchingWeights as Weights
from sitesift.extract.shapes import shape_of
from sitesift.scoring import jaccard

# Tags that stand in for each other from record to record: a name with no link, a first title that is larger.
_INTERCHANGEABLE = (frozenset({TEXT, "a", "b", "strong", "em", "i", "span", "font"}), HEADINGS)
_MAX_SAMPLE_SIZE = 2000  # Records.
_MAX_CHILDREN = 120  # Alignment is quadratic, and a node with more children than this holds prose.
_MAX_SIGNATURES = 8  # A slot is compared by the first few kinds of node that joined it.


class NodeSignature(NamedTuple):
    """The features by which nodes are aligned."""

    tag: str
    names: frozenset[str]
    label: str
    shape: str
    inner: frozenset[str]
    hidden: bool


@dataclass(eq=False)
class Slot:
    """The nodes that play the same part in the records of a list, at most one from each."""

    parent: "Slot | None" = None
    members: dict[int, Node] = field(default_factory=dict)  # By the number of the record.
    children: list["Slot"] = field(default_factory=list)
    signatures: list[NodeSignature] = field(default_factory=list)
    header: str = ""
    label: str = ""

    @cached_property
    def tag(self) -> str:
        """The commonest tag of its members. It is cached, so it must not be read before all have joined."""
        return Counter(node.tag for node in self.members.values()).most_common(1)[0][0]

    @property
    def first(self) -> Node:
        return next(iter(self.members.values()))

    @property
    def looks_hidden(self) -> bool:
        return all(node.looks_hidden and not node.path.startswith("/xml") for node in self.members.values())

    def lineage(self) -> list["Slot"]:
        """From the outermost element of the record down to this slot."""
        slots, slot = [], self
        while slot.parent:
            slots.append(slot)
            slot = slot.parent
        return slots[::-1]


def sample_of(records: list[Node], needed: Collection[int] = ()) -> list[Node]:
    """Enough of a long list to learn from: its start, records from all over it, and those `needed`."""
    if len(records) <= _MAX_SAMPLE_SIZE:
        return records
    half = _MAX_SAMPLE_SIZE // 2
    spread = range(len(records) - 1, half, -math.ceil(len(records) / half))
    return [records[number] for number in sorted({*range(half), *spread, *needed})]


def slots_of(
    page: RecordIndex, records: Sequence[Node], unread: Collection[str] = (), *, spans: bool
) -> list[Slot]:
    """The slot of the whole records, then all within it, except inside cells under the headers `unread`.

    With `spans`, a cell that spans columns is in the slot of each.
    """
    slots, waiting = [], [Slot(members=dict(enumerate(records)))]
    while waiting:
        slots.append(slot := waiting.pop())
        if slot.header in unread:
            continue
        if slot.parent is None or any(node.children for node in slot.members.values()):
            rows = {number: page.contents(node)[:_MAX_CHILDREN] for number, node in slot.members.items()}
            slot.children = _by_column(page, slot, rows, spans) or _by_alignment(page, slot, rows)
            waiting += reversed(slot.children)
    return slots


def _by_column(page: RecordIndex, parent: Slot, rows: dict[int, list[Node]], spans: bool) -> list[Slot]:
    """A slot for each column of table rows; for each header, where tables of several widths make one list."""
    table_rows = {number: row for number, row in parent.members.items() if row.tag == "tr"}
    grids = {number: grid for number, row in table_rows.items() if (grid := page.grid(row))}
    if len(grids) < len(rows):
        return []
    widths = {len(grid.headers) for grid in grids.values()}
    spanning = (cell.attribute("colspan") for cells in rows.values() for cell in cells)
    if widths == {0} and len(set(map(len, rows.values()))) > 1 and not any(spanning):
        return []  # Rows lack cells, and nothing says in which columns.
    slots: dict[Hashable, Slot] = {}
    for number, grid in grids.items():
        cells = grid.spread if spans else grid.cells
        for column, cell in islice(cells(parent.members[number]), _MAX_CHILDREN):
            header = grid.headers.get(column, "")
            key = header if header and len(widths) > 1 else column
            if key not in slots:
                slots[key] = Slot(parent, header=header)
            slots[key].members.setdefault(number, cell)
    return list(slots.values())


def _by_alignment(page: RecordIndex, parent: Slot, rows: dict[int, list[Node]]) -> list[Slot]:
    layouts = _layouts(page, rows)
    in_step = _have_same_children(list(layouts))
    slots: list[Slot] = []
    # The fullest layouts go first, so that each part has its own slot before a sparser record must choose.
    for signatures in sorted(layouts, key=lambda each: (-len(each), -len(layouts[each]))):
        chosen: list[Slot | None] = list(slots) if in_step and slots else _aligned(signatures, slots)
        if parent.parent is None and slots:  # The heads were already found to be alike.
            chosen = [slots[0], *_aligned(signatures[1:], slots[1:])]
        at = 0
        for index, (signature, slot) in enumerate(zip(signatures, chosen, strict=True)):
            if slot is None:
                slots.insert(at, slot := Slot(parent, label=signature.label))
            at = slots.index(slot) + 1
            if signature not in slot.signatures and len(slot.signatures) < _MAX_SIGNATURES:
                slot.signatures.append(signature)
            slot.members.update((number, rows[number][index]) for number in layouts[signatures])
    for slot in slots:
        slot.members = dict(sorted(slot.members.items()))
    return slots


def _layouts(page: RecordIndex, rows: dict[int, list[Node]]) -> dict[tuple[NodeSignature, ...], list[int]]:
    """Each sequence of children that occurs, with the numbers of the records that have it."""
    labels = _labels(page, rows)
    return grouped(
        (tuple([_signature(page, node, labels.get(node, "")) for node in nodes]), number)
        for number, nodes in rows.items()
    )


def _signature(page: RecordIndex, node: Node, label: str) -> NodeSignature:
    inner = frozenset([name for child in node.children for name in child.kind])
    shape = shape_of(page.opening(node))[:6]
    return NodeSignature(node.tag, _own_names(page, node), label, shape, inner, page.tree.is_hidden(node))


def _labels(page: RecordIndex, rows: dict[int, list[Node]]) -> dict[Node, str]:
    """The caption of each node. A caption must recur between records, or else it is data."""
    sorts: dict[Hashable, dict[Node, str]] = {}
    for nodes in rows.values():
        for before, node in zip([None, *nodes], nodes, strict=False):
            if node.has_text:
                label = page.label(node, before) or page.lead(node)
                sorts.setdefault(node.kind, {})[node] = label
    believed: dict[Node, str] = {}
    for labels in sorts.values():
        if len(labels) == len(rows) and all(node.children for node in labels):
            continue  # Every record has one such block, whichever caption happens to open it.
        counts = Counter(filter(None, labels.values()))
        shared = sum(count for count in counts.values() if count > 1)
        recur = shared >= Weights.min_shared_labels * counts.total()
        if len(rows) == 1 or (recur and counts.total() >= Weights.min_labelled_share * len(labels)):
            believed |= labels
    return believed


def _have_same_children(layouts: list[tuple[NodeSignature, ...]]) -> bool:
    """Whether all records have the same children, whose classes at most vary with the value."""
    if len({tuple((each.tag, each.label) for each in layout) for layout in layouts}) > 1:
        return False
    places = [{each.names for each in column if each.names} for column in zip(*layouts, strict=True)]
    varying = Counter(names for place in places if len(place) > 1 for names in place)
    # Two classes that take turns may be two optional parts; three are hardly that.
    return all(len(place) != 2 for place in places) and max(varying.values(), default=1) == 1


def _own_names(page: RecordIndex, node: Node) -> frozenset[str]:
    """The node's classes without BEM prefixes, and without one that repeats its text, as `sold-out` does."""
    if not (names := node.classes):
        return frozenset()
    said = words_of(page.opening(node)[:30]) if node.size == 1 else frozenset()
    return frozenset(name.rpartition("__")[2] for name in names if not (said and said <= words_of(name)))


def _aligned(signatures: Sequence[NodeSignature], slots: Sequence[Slot]) -> list[Slot | None]:
    """The slot of each signature, by the order-keeping alignment with the greatest affinity."""
    gains = [[max(_affinity(new, old) for old in slot.signatures) for slot in slots] for new in signatures]
    best = [[0.0] * (len(slots) + 1) for _ in range(len(signatures) + 1)]
    for i in reversed(range(len(signatures))):
        for j in reversed(range(len(slots))):
            best[i][j] = max(best[i + 1][j], best[i][j + 1], best[i + 1][j + 1] + gains[i][j])
    chosen: list[Slot | None] = [None] * len(signatures)
    i = j = 0
    while i < len(signatures) and j < len(slots):
        if gains[i][j] and best[i + 1][j + 1] + gains[i][j] >= best[i][j] - 1e-9:
            chosen[i] = slots[j]
            i, j = i + 1, j + 1
        elif best[i][j + 1] >= best[i + 1][j]:
            j += 1
        else:
            i += 1
    for i, signature in enumerate(signatures):  # A class or a label matches even out of order.
        if chosen[i] is None and (signature.names or signature.label):
            free = (slot for slot in slots if slot not in chosen)
            same = (slot for slot in free if any(signature[:3] == known[:3] for known in slot.signatures))
            chosen[i] = next(same, None)
    return chosen


def _affinity(signature: NodeSignature, known: NodeSignature) -> float:
    if signature.label != known.label:
        return 0.0
    shared, inner = jaccard(signature.names, known.names), jaccard(signature.inner, known.inner)
    has_same_inside = len(signature.inner) > 2 and inner > Weights.min_inner_overlap
    if signature.names and known.names and not shared and not has_same_inside:
        return 0.0
    if signature.tag == known.tag:
        score = 1.0
    elif shared or any({signature.tag, known.tag} <= tags for tags in _INTERCHANGEABLE):
        score = 0.0
    else:
        return 0.0
    is_half_named = bool(signature.names) != bool(known.names)
    score += (
        Weights.align_names * shared
        + inner
        + bool(signature.label)
        + Weights.align_half_named * is_half_named
    )
    differs_in_digits = ("9" in signature.shape) != ("9" in known.shape)
    score += (
        Weights.align_shape if signature.shape == known.shape else Weights.align_digits * differs_in_digits
    )
    if score <= Weights.min_affinity:
        return 0.0
    # A hidden copy must not displace a value.
    return score if signature.hidden == known.hidden else score / 2

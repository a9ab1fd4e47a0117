"""The signals that score how well a place on a page corresponds to a marked place on an example page.

Each gives up to 1 for agreement, less than 0 for evidence against, or None where it does not apply.
"""

from collections.abc import Callable
from functools import partial
from typing import Literal, NamedTuple, TypeAlias

from rapidfuzz import fuzz
from rapidfuzz.distance import Indel

from sitesift.extract.fields.alignment import PageAlignment
from sitesift.extract.fields.page_index import Context
from sitesift.extract.shapes import likeness

_SAME_LABEL = 85  # In percent: "Author" and "Authors".


# Where the value's label may be: in its own text run or the one before, only before, or nowhere.
LabelPosition: TypeAlias = Literal["within", "before", "never"]


class CandidatePair(NamedTuple):
    """A marked place on the sample, `old`, and a place on the page that may be its counterpart, `new`."""

    alignment: PageAlignment
    old: Context
    new: Context
    labelled: LabelPosition


def path(pair: CandidatePair) -> float:
    """The same tags lead to both. An added wrapper costs little."""
    _, old, new, _ = pair
    if old.node.path == new.node.path:
        return 1.0
    if old.node.tag == new.node.tag and old.route == new.route:
        return 0.9
    alike = Indel.normalized_similarity(old.tags, new.tags) ** 2
    if old.block_tag != new.block_tag:
        return alike - 1
    return alike * (0.8 if old.node.tag == new.node.tag else 0.5)


def names(pair: CandidatePair) -> float | None:
    """The same classes and ids stand on them and around them. Rare ones count most."""
    alignment, old, new, _ = pair
    known = alignment.sample.tree.by_name
    shared = missing = foreign = 0.0
    for name, weight in old.names.items():
        rarity = len(known[name]) ** -0.5
        both = min(weight, new.names.get(name, 0.0))
        agreed = both if name not in new.names else (both + weight) / 2
        shared += agreed * rarity
        missing += (weight - agreed) * rarity
    for name, weight in new.names.items():
        # A name that the sample lacks may be an old one renamed. One that it has elsewhere is not.
        if name not in old.names and name in known:
            foreign += weight * len(known[name]) ** -0.5
    if not shared and not any(alignment.page.tree.named(name, 1) for name in old.names):
        return -0.3 if foreign else None
    total = shared + missing + foreign
    return (shared - foreign / 2) / total if total else None


def label(pair: CandidatePair) -> float | None:
    """The same label stands before both. Another label means another row of the table."""
    alignment, old, new, labelled = pair
    if labelled == "never":
        return None
    if alignment.matches_by_name(old):
        return 1.0 if old.record_name == new.record_name else -1.0
    if labelled == "within" and old.inner_label:
        wanted, found = old.inner_label, new.inner_label or new.words_before
    elif old.label:
        wanted, found = old.label, new.words_before
    else:
        return -0.3 if new.label and new.label != old.words_before else None
    if wanted == found:
        return 1.0 if labelled == "within" or old.levels_from_previous == new.levels_from_previous else 0.5
    if not new.label and wanted == new.section_opening:
        return 0.5  # Something was inserted between the two.
    if wanted == new.inner_label or fuzz.ratio(wanted, found) >= _SAME_LABEL:
        return 0.7
    if f" {wanted} " in f" {found} " or f" {found} " in f" {wanted} ":
        return 0.0
    return -1.0 if new.label or new.inner_label else -0.3


def landmark(pair: CandidatePair, step: int) -> float | None:
    """The same text of the template comes before both (step -1), or after both (step 1)."""
    alignment, old, new, _ = pair
    wanted = alignment.landmark(alignment.sample, old.index, step)
    found = alignment.landmark(alignment.page, new.index, step)
    if wanted is None:
        return None
    if found is None or wanted[0] != found[0]:
        return 0.0
    return 1.0 if wanted[1] == found[1] else 0.5


def aligned(pair: CandidatePair) -> float:
    """Aligning the pages puts them together. Text that belongs to the template is no value."""
    alignment, old, new, _ = pair
    if alignment.counterpart(old.index) == new.index:
        return 1.0
    if alignment.is_kept(new.index) and new.text != old.text:
        return -1.0
    gap = alignment.gap_around(old.index)
    return 0.4 if gap and new.index in gap.new else 0.0


def position(pair: CandidatePair) -> float:
    """They stand at the same place among their siblings, as the cells of a column do."""
    _, old, new, _ = pair
    weights = (1, 1, 0.8, 0.6, 0.4, 0.2)
    agreed = (weight for weight, a, b in zip(weights, old.positions, new.positions, strict=False) if a == b)
    return sum(agreed) / sum(weights[: len(old.positions)])


def shape(pair: CandidatePair) -> float | None:
    """Their texts have the same form."""
    _, old, new, _ = pair
    return 2 * likeness(old.text, new.text) - 1 if old.text else None


# The cheap and heavy signals come first, so that a poor candidate is given up early.
WEIGHTS: dict[Callable[[CandidatePair], float | None], float] = {
    aligned: 1.5,
    label: 3.0,
    shape: 2.0,
    names: 3.0,
    partial(landmark, step=-1): 1.5,
    path: 2.5,
    partial(landmark, step=1): 1.0,
    position: 0.7,
}
_ALL_WEIGHTS = sum(WEIGHTS.values())
_OTHER_KIND = 0.5


def agreement(pair: CandidatePair, floor: float = -1.0, *, heeds_striking: bool = True) -> float:
    """The weighted mean of the signals that apply. It returns `floor` as soon as it cannot exceed that."""
    total, weights = _ALL_WEIGHTS, _ALL_WEIGHTS  # As if all agreed, until each is asked.
    for signal, weight in WEIGHTS.items():
        if (strength := signal(pair)) is None:
            total, weights = total - weight, weights - weight
        else:
            total -= (1 - strength) * weight
        if total <= floor * weights:
            return floor
    is_other = _is_of_other_kind(pair) or (heeds_striking and _differs_in_striking(pair))
    return total / weights * (_OTHER_KIND if is_other else 1.0)


def _differs_in_striking(pair: CandidatePair) -> bool:
    _, old, new, _ = pair
    # A sample that was stored without its styles can only be compared by tags and classes.
    return new.struck != old.struck if old.page.tree.has_styles else new.looks_struck != old.looks_struck


def _is_of_other_kind(pair: CandidatePair) -> bool:
    """Whether the candidate is a label, or stands under another label."""
    alignment, old, new, _ = pair
    if new.text.endswith(":") > old.text.endswith(":"):
        return True
    shared_names = set(old.node.names).intersection(new.node.names)
    has_own_name = any(len(alignment.sample.tree.by_name[name]) == 1 for name in shared_names)
    return not has_own_name and label(pair) == -1

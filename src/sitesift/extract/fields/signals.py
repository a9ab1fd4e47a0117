"""The signals that score how well a place on a page corresponds to a marked place on an example page.

Each gives up to 1 for agreement, less than 0 for evidence against, or None where it does not apply.
"""

from collections.abc import Callable
from functools import partial
from operator import attrgetter
from typing import Literal, NamedTuple, TypeAlias

from rapidfuzz import fuzz
from rapidfuzz.distance import Indel

from sitesift.extract.fields.alignment import PageAlignment
from sitesift.extract.fields.page_index import Context
from sitesift.extract.shapes import likeness
from sitesift.extract.weights import MatchWeights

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
        return MatchWeights.same_route
    alike: float = Indel.normalized_similarity(old.tags, new.tags) ** MatchWeights.path_exponent
    if old.block_tag != new.block_tag:
        return alike - 1
    return alike * (MatchWeights.same_tag if old.node.tag == new.node.tag else MatchWeights.other_tag)


def names(pair: CandidatePair) -> float | None:
    """The same classes and ids stand on them and around them. Rare ones count most."""
    alignment, old, new, _ = pair
    known = alignment.sample.tree.by_name
    shared = missing = foreign = 0.0
    for name, weight in old.names.items():
        rarity = len(known[name]) ** -MatchWeights.name_rarity
        both = min(weight, new.names.get(name, 0.0))
        agreed = both if name not in new.names else (both + weight) / 2
        shared += agreed * rarity
        missing += (weight - agreed) * rarity
    for name, weight in new.names.items():
        # A name that the sample lacks may be an old one renamed. One that it has elsewhere is not.
        if name not in old.names and name in known:
            foreign += weight * len(known[name]) ** -MatchWeights.name_rarity
    if not shared and not any(alignment.page.tree.named(name, 1) for name in old.names):
        return MatchWeights.only_foreign_names if foreign else None
    total = shared + missing + foreign
    return (shared - foreign * MatchWeights.foreign_name) / total if total else None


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
        return MatchWeights.unexpected_label if new.label and new.label != old.words_before else None
    if wanted == found:
        return (
            1.0
            if labelled == "within" or old.levels_from_previous == new.levels_from_previous
            else MatchWeights.label_apart
        )
    if not new.label and wanted == new.section_opening:
        return MatchWeights.label_apart  # Something was inserted between the two.
    if wanted == new.inner_label or fuzz.ratio(wanted, found) >= MatchWeights.same_label:
        return MatchWeights.label_reworded
    if f" {wanted} " in f" {found} " or f" {found} " in f" {wanted} ":
        return 0.0
    return -1.0 if new.label or new.inner_label else MatchWeights.label_missing


def landmark(pair: CandidatePair, step: int) -> float | None:
    """The same text of the template comes before both (step -1), or after both (step 1)."""
    alignment, old, new, _ = pair
    wanted = alignment.landmark(alignment.sample, old.index, step)
    found = alignment.landmark(alignment.page, new.index, step)
    if wanted is None:
        return None
    if found is None or wanted[0] != found[0]:
        return 0.0
    return 1.0 if wanted[1] == found[1] else MatchWeights.landmark_moved


def aligned(pair: CandidatePair) -> float:
    """Aligning the pages puts them together. Text that belongs to the template is no value."""
    alignment, old, new, _ = pair
    if alignment.counterpart(old.index) == new.index:
        return 1.0
    if alignment.is_kept(new.index) and new.text != old.text:
        return -1.0
    gap = alignment.gap_around(old.index)
    return MatchWeights.same_gap if gap and new.index in gap.new else 0.0


def position(pair: CandidatePair) -> float:
    """They stand at the same place among their siblings, as the cells of a column do."""
    _, old, new, _ = pair
    weights = [
        1,
        *(max(1 - level * MatchWeights.position_decay, 0) for level in range(len(old.positions) - 1)),
    ]
    agreed = (weight for weight, a, b in zip(weights, old.positions, new.positions, strict=False) if a == b)
    return sum(agreed) / sum(weights)


def shape(pair: CandidatePair) -> float | None:
    """Their texts have the same form."""
    _, old, new, _ = pair
    return 2 * likeness(old.text, new.text) - 1 if old.text else None


# By the name of its weight. The cheap and heavy come first, so that a poor candidate is given up early.
_SIGNALS: dict[str, Callable[[CandidatePair], float | None]] = {
    "aligned": aligned,
    "label": label,
    "shape": shape,
    "names": names,
    "landmark_before": partial(landmark, step=-1),
    "path": path,
    "landmark_after": partial(landmark, step=1),
    "position": position,
}
_weights_in = attrgetter(*_SIGNALS)


def agreement(pair: CandidatePair, floor: float = -1.0, *, heeds_striking: bool = True) -> float:
    """The weighted mean of the signals that apply. It returns `floor` as soon as it cannot exceed that."""
    each: tuple[float, ...] = _weights_in(MatchWeights)
    total = weights = sum(each)  # As if all agreed, until each is asked.
    for signal, weight in zip(_SIGNALS.values(), each, strict=True):
        if (strength := signal(pair)) is None:
            total, weights = total - weight, weights - weight
        else:
            total -= (1 - strength) * weight
        if total <= floor * weights:
            return floor
    is_other = _is_of_other_kind(pair) or (heeds_striking and _differs_in_striking(pair))
    return total / weights * (MatchWeights.other_kind if is_other else 1.0)


def _differs_in_striking(pair: CandidatePair) -> bool:
    _, old, new, _ = pair
    # A sample that was stored without its styles can only be compared by tags and classes.
    return new.struck != old.struck if old.page.tree.has_styles else new.looks_struck != old.looks_struck


def _colon_follows(place: Context) -> bool:
    return any(each.text[0] == ":" for each in place.page.text_runs[place.index + 1 : place.index + 2])


def _is_of_other_kind(pair: CandidatePair) -> bool:
    """Whether the candidate is a label, or stands under another label."""
    alignment, old, new, _ = pair
    if new.text.endswith(":") > old.text.endswith(":"):
        return True
    if new.text in alignment.sample.by_text and _colon_follows(new) > _colon_follows(old):
        return True
    shared_names = set(old.node.names).intersection(new.node.names)
    has_own_name = any(len(alignment.sample.tree.by_name[name]) == 1 for name in shared_names)
    return not has_own_name and label(pair) == -1

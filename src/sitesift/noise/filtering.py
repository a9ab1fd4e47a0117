"""Decide, from a baseline and the fetches so far, what changed and whether to fetch again."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from hashlib import sha256
from itertools import islice, zip_longest

from sitesift.model.changes import Change, Kind, Op
from sitesift.model.clocks import SupposedClock
from sitesift.model.masks import Mask
from sitesift.model.watches import PageState
from sitesift.noise.clocks.tracking import withheld_by
from sitesift.noise.learning import MAX_MASKS, MaskUpdate, learn
from sitesift.noise.masking import FilteredDiff, MaskedSpan, Sample
from sitesift.noise.masks import is_token

# A page that picks one of two variants at random shows the same one 8 times with odds of 1 in 128.
# A mask has to fail two such tests, so it lapses by bad luck about once in 16,000.
MAX_FETCHES = 8
FETCHES_TO_CONFIRM = 2
_MAX_SIGNATURES_A_CHECK = 8
_RESTLESS = "restless"  # Stands among the signatures of a page that has had restless blocks.
_USES_BETWEEN_TESTS = {Kind.CONTENT: 3, Kind.STRUCTURAL: 10, Kind.COSMETIC: 10, Kind.BEHAVIORAL: 10}
_SECONDS_BETWEEN_TESTS = 86_400
_SECONDS_TO_FORGET = 60 * 86_400


@dataclass(frozen=True)
class NoiseResult:
    """The filtered diff and the updated masks, provisional until `refetches` more fetches agree."""

    diff: FilteredDiff
    masks: tuple[Mask, ...]
    clocks: tuple[SupposedClock, ...]
    signatures: list[str]  # Of the first few changes, for `PageState.recent`.
    refetches: int

    def masks_once_stored(self) -> tuple[Mask, ...]:
        """The masks for when this page becomes the baseline, with the hidden values in it."""
        reported = {mask.id: old if mask.told is None else mask.told for mask, old, _ in self.diff.hidden}
        back_to_reported = {mask.id for mask, _, new in self.diff.hidden if reported[mask.id] == new}
        return tuple(
            replace(mask, told=None if mask.id in back_to_reported else reported.get(mask.id))
            for mask in self.masks
        )


def filter_noise(
    baseline: Sample, samples: Sequence[Sample], known: PageState, kinds: Collection[Kind], now: int
) -> NoiseResult:
    """`samples` were fetched back to back. `kinds` are those whose changes the caller is sure to ask for."""
    update = learn([sample.document for sample in samples], known.masks, now)
    diff = FilteredDiff(baseline, samples[-1], update.masks.values(), known.clocks, update.restless)
    fetches = len(samples) + update.fetches_to_settle

    unproven = [hidden for hidden in diff.hidden if hidden.mask.id not in update.proven]
    outgrown = any(mask.outgrown for mask in update.masks.values())
    if outgrown or any(_test_is_due(hidden, now) for hidden in unproven):
        fetches = MAX_FETCHES
    if lapsed := _age(update, unproven, now):
        diff = FilteredDiff(baseline, samples[-1], update.masks.values(), known.clocks, update.restless)
        diff.withheld = [_withheld(mask, new) for mask, old, new in lapsed if old == new]
    clocks = _follow_clocks(diff, samples[-1])

    signatures = []
    if diff:
        signatures = [_signature(*sides) for sides in islice(_sides(diff, kinds), _MAX_SIGNATURES_A_CHECK)]
        # A change that went the other way not long ago, or one among noise that is not yet known in full,
        # may be a variant that two fetches happened to share.
        has_recurred = any(signature in known.recent for signature in (*signatures, _RESTLESS))
        is_suspect = has_recurred or any(map(diff.has, update.unsure | diff.unfamiliar))
        fetches = max(fetches, MAX_FETCHES if is_suspect else FETCHES_TO_CONFIRM)
    if update.restless:
        signatures.append(_RESTLESS)
    refetches = max(0, min(fetches, MAX_FETCHES) - len(samples))
    return NoiseResult(diff, _worth_keeping(update.masks.values(), now), clocks, signatures, refetches)


def _follow_clocks(diff: FilteredDiff, latest: Sample) -> tuple[SupposedClock, ...]:
    """The clocks to remember. What stopped ones withheld is added to the diff."""
    now, was_edited = int(latest.server_time.timestamp()), diff.has(Kind.CONTENT)
    clocks, stopped = diff.tracker.follow(
        diff.ticks(), latest.document.blocks, now, page_was_edited=was_edited
    )
    # Where the baseline still has the value that the user knows, the diff shows the step by itself.
    diff.withheld += filter(None, (withheld_by(clock, diff.comparison.old.blocks) for clock in stopped))
    return clocks


def _test_is_due(hidden: MaskedSpan, now: int) -> bool:
    mask = hidden.mask
    # A mask that takes any words would take a notice beside the advert too, so it is tested at every use.
    is_wordy = mask.kind == Kind.CONTENT and not (mask.shuffled or is_token(hidden.new))
    takes_any_words = is_wordy and mask.volatile
    used_up = takes_any_words or mask.unproven_uses + 1 >= _USES_BETWEEN_TESTS[mask.kind]
    return mask.doubted or used_up or now - mask.proven_at > _SECONDS_BETWEEN_TESTS


def _age(update: MaskUpdate, unproven: list[MaskedSpan], now: int) -> list[MaskedSpan]:
    """Count a use against each mask that hid a span which did not vary. Return those that lapse."""
    for hidden in unproven:
        if (mask := hidden.mask).doubted:
            del update.masks[mask.id]
        else:
            uses = mask.unproven_uses + 1
            update.masks[mask.id] = replace(mask, unproven_uses=uses, doubted=_test_is_due(hidden, now))
    return [hidden for hidden in unproven if hidden.mask.doubted]


def _withheld(mask: Mask, value: str) -> Change:
    """A change that a mask hid. It is in the baseline, but no alert has reported it."""
    before, after = mask.before.rpartition("\n")[2], mask.after.partition("\n")[0]
    old, new = (" ".join(f"{before}{text}{after}".strip("\x03").split()) for text in (mask.told, value))
    if not old or not new:
        return Change(Op.ADDED if new else Op.REMOVED, mask.kind, old or None, new or None)
    return Change(Op.CHANGED, mask.kind, old, new)


def _sides(diff: FilteredDiff, kinds: Collection[Kind]) -> Iterator[tuple[str | None, str | None]]:
    """The old and new side of each change, from the first group of changes that has any."""
    if not (changes := diff.changes(kinds)) and diff.has_other_scripts:
        return zip_longest(diff.scripts.gone, diff.scripts.came)
    if not changes and (tags := diff.certain_changes):
        return ((old.signature if old else "", new.signature if new else "") for _, old, new in tags)
    unfiltered = diff.comparison
    return ((change.old, change.new) for change in changes or [*unfiltered.of_blocks, *unfiltered.of_tags])


def _signature(old: str | None, new: str | None) -> str:
    """The same for a change and its reverse."""
    return sha256(ascii(sorted([old or "", new or ""])).encode()).hexdigest()[:8]


def _worth_keeping(masks: Iterable[Mask], now: int) -> tuple[Mask, ...]:
    fitting = (mask for mask in masks if not mask.outgrown)
    forgotten_until = now - _SECONDS_TO_FORGET
    live = (mask for mask in fitting if mask.disabled or mask.told or mask.proven_at > forgotten_until)
    by_worth = sorted(live, key=lambda mask: (not mask.disabled, mask.kind != Kind.CONTENT, -mask.proven_at))
    return tuple(by_worth[:MAX_MASKS])

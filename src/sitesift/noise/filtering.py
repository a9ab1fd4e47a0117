"""Decide, from a baseline and the fetches so far, what changed and whether to fetch again."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from hashlib import sha256

from sitesift.diffing import word_spans
from sitesift.model.changes import Change, Kind, Op
from sitesift.model.masks import Mask
from sitesift.noise.learning import MAX_MASKS, MaskUpdate, learn
from sitesift.noise.masking import MaskedSpan, Sample, without_noise
from sitesift.noise.masks import is_token

# A page that picks one of two variants at random shows the same one 8 times with odds of 1 in 128.
# A mask has to fail two such tests, so it lapses by bad luck about once in 16,000.
MAX_FETCHES = 8
_FETCHES_TO_CONFIRM = 2
_MAX_SIGNATURES_A_CHECK = 8
_USES_BETWEEN_TESTS = {Kind.CONTENT: 3, Kind.STRUCTURAL: 10, Kind.COSMETIC: 10, Kind.BEHAVIORAL: 10}
_SECONDS_BETWEEN_TESTS = 86_400
_SECONDS_TO_FORGET = 60 * 86_400


@dataclass(frozen=True)
class NoiseResult:
    """What holds if `refetches` more fetches bring the last one's bytes again. If one does not, sift anew."""

    changes: list[Change]
    masks: tuple[Mask, ...]
    hidden: list[MaskedSpan]
    signatures: list[str]
    refetches: int

    def masks_once_stored(self) -> tuple[Mask, ...]:
        """The masks for when this page becomes the baseline, with the hidden values in it."""
        told = {mask.id: old if mask.told is None else mask.told for mask, old, _ in self.hidden}
        told_already = {mask.id for mask, _, new in self.hidden if told[mask.id] == new}
        return tuple(
            replace(mask, told=None if mask.id in told_already else told.get(mask.id)) for mask in self.masks
        )


def filter_noise(
    baseline: Sample, samples: Sequence[Sample], masks: Sequence[Mask], recent: Collection[str], now: int
) -> NoiseResult:
    update = learn([sample.document for sample in samples], masks, now)
    filtered = without_noise(baseline, samples[-1], update.masks.values())
    fetches = len(samples) + update.fetches_to_settle
    unproven = [hidden for hidden in filtered.hidden if hidden.mask.id not in update.proven]
    outgrown = any(mask.outgrown for mask in update.masks.values())
    if outgrown or any(_test_is_due(hidden, now) for hidden in unproven):
        fetches = MAX_FETCHES
    if lapsed := _age(update, unproven, now):
        filtered = without_noise(baseline, samples[-1], update.masks.values())
        filtered.changes += [_withheld(mask, new) for mask, old, new in lapsed if old == new]

    signatures = [_signature(change) for change in filtered.changes[:_MAX_SIGNATURES_A_CHECK]]
    if filtered.changes:
        # A change that went the other way not long ago, or one among noise that is not yet known in full,
        # may be a variant that two fetches happened to share.
        unsure = update.unsure | filtered.unfamiliar
        is_suspect = any(signature in recent for signature in signatures) or any(
            c.kind in unsure for c in filtered.changes
        )
        fetches = max(fetches, MAX_FETCHES if is_suspect else _FETCHES_TO_CONFIRM)
    refetches = max(0, min(fetches, MAX_FETCHES) - len(samples))
    return NoiseResult(
        filtered.changes, _worth_keeping(update.masks.values(), now), filtered.hidden, signatures, refetches
    )


def _test_is_due(hidden: MaskedSpan, now: int) -> bool:
    mask = hidden.mask
    # A mask that takes any words would take a notice beside the advert too, so it is tested at every use.
    takes_any_words = (
        mask.kind == Kind.CONTENT and mask.volatile and not (mask.shuffled or is_token(hidden.new))
    )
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
    """The change that a mask let into the baseline untold."""
    before, after = mask.before.rpartition("\n")[2], mask.after.partition("\n")[0]
    old, new = (" ".join(f"{before}{text}{after}".strip("\x03").split()) for text in (mask.told, value))
    if not old or not new:
        return Change(Op.ADDED if new else Op.REMOVED, mask.kind, old or None, new or None)
    return Change(Op.CHANGED, mask.kind, old, new, word_spans(old, new))


def _signature(change: Change) -> str:
    """The same for a change and its reverse."""
    return sha256(ascii(sorted([change.old or "", change.new or ""])).encode()).hexdigest()[:8]


def _worth_keeping(masks: Iterable[Mask], now: int) -> tuple[Mask, ...]:
    fitting = (mask for mask in masks if not mask.outgrown)
    live = (
        mask for mask in fitting if mask.disabled or mask.told or now - mask.proven_at < _SECONDS_TO_FORGET
    )
    by_worth = sorted(live, key=lambda mask: (not mask.disabled, mask.kind != Kind.CONTENT, -mask.proven_at))
    return tuple(by_worth[:MAX_MASKS])

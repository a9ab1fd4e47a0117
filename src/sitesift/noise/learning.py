"""Learn masks from back-to-back fetches, and renew the evidence for known ones."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby, pairwise, takewhile

from sitesift.document import Document
from sitesift.model.changes import Kind
from sitesift.model.masks import Mask
from sitesift.noise.masks import admits, is_token, locate, mask_at, taught
from sitesift.noise.variations import joined, variations

MAX_MASKS = 300
# A value that flips once during a check is a real change after this many identical fetches.
_FETCHES_TO_SETTLE = 3


@dataclass
class MaskUpdate:
    masks: dict[str, Mask]  # By id.
    proven: set[str] = field(default_factory=set)
    unsure: set[Kind] = field(default_factory=set)  # Where noise was found that no mask knew.
    fetches_to_settle: int = 0
    restless: set[str] = field(default_factory=set)  # The texts of blocks that are now shown, now hidden.


def learn(samples: Sequence[Document], masks: Sequence[Mask], now: int) -> MaskUpdate:
    update = MaskUpdate({mask.id: mask for mask in masks})
    if all(sample.same_as(samples[0]) for sample in samples):
        return update
    for kind in Kind:
        readings = [sample.segments(kind) for sample in samples]
        if any(reading != readings[0] for reading in readings):
            _learn_kind(update, kind, readings, now)
    _learn_styles(update, samples)
    return update


def _learn_styles(update: MaskUpdate, samples: Sequence[Document]) -> None:
    """No mask is kept for these. Each check that finds one changed fetches enough to see it change again."""
    steady = set.intersection(*({block.text for block in sample.blocks} for sample in samples))
    styled = ([sample.blocks[at] for at in sample.styled] for sample in samples)
    styles = [{block.text: block.styles for block in blocks if block.text in steady} for blocks in styled]
    if flips := _flips(styles):
        update.unsure.add(Kind.CONTENT)
    if flips < 2:
        return
    varying = {text for text in set().union(*styles) if _flips([style.get(text) for style in styles])}
    # The slide that the baseline shows may have come up in none of these fetches.
    for is_slide, run in groupby(
        samples[-1].blocks, lambda block: block.text in varying or bool(block.styles)
    ):
        if is_slide and not varying.isdisjoint(texts := [block.text for block in run]):
            update.restless.update(texts)


def _learn_kind(update: MaskUpdate, kind: Kind, readings: list[Sequence[str]], now: int) -> None:
    texts = [joined(reading) for reading in readings]
    found = list(variations(readings))[:MAX_MASKS]
    counts = [Counter(reading).items() for reading in readings]
    steady = {line for line, _ in set(counts[0]).intersection(*counts)}
    covered = []
    for mask in [mask for mask in update.masks.values() if mask.kind == kind]:
        spans = [span for text in texts if (span := locate(mask, text))]
        if len(spans) < len(texts):
            continue
        values = [text[span] for text, span in zip(texts, spans, strict=True)]
        if _fits(mask, values, any(variation.span == spans[-1] for variation in found)):
            covered.append(spans[-1])
            _update_mask(update, mask, values, _is_a_shuffle(mask, texts, steady), now)
        elif _flips(values) > 1 and admits(mask, values[-1]) and mask.volatile:
            update.masks[mask.id] = replace(mask, outgrown=True)

    begins = [0, *(variation.span.stop for variation in found)]
    ends = [*(variation.span.start for variation in found[1:]), len(texts[-1])]
    for (span, values), begin, end in zip(found, begins, ends, strict=False):
        if not any(known.start <= span.start and span.stop <= known.stop for known in covered):
            mask = mask_at(kind, texts[-1], span, slice(begin, end), values)
            _update_mask(update, mask, values, _is_a_shuffle(mask, texts, steady), now)


def _fits(mask: Mask, values: list[str], varies_throughout: bool) -> bool:
    """Text that is added next to a mask's span falls within it, and must not be taken for more noise."""
    is_familiar = all(admits(mask, value) and (is_token(value) or not mask.volatile) for value in values)
    return mask.disabled or mask.shuffled or is_familiar or varies_throughout


def _is_a_shuffle(mask: Mask, texts: list[str], steady: set[str]) -> bool:
    """Whether every block that passes through the span is on the page at every fetch."""
    lines: set[str] = set()
    for text in texts if mask.kind == Kind.CONTENT else ():
        if (span := locate(mask, text)) and text[span].strip():
            start, stop = text.rfind("\n", 0, span.start + 1) + 1, text.find("\n", span.stop - 1)
            lines.update(text[start:stop].split("\n"))
    return bool(lines) and lines <= steady


def _update_mask(update: MaskUpdate, mask: Mask, values: list[str], shuffled: bool, now: int) -> None:
    flips = _flips(values)
    mask = update.masks.get(mask.id, mask)
    if not flips or mask.disabled:
        return
    mask = replace(mask, shuffled=shuffled, outgrown=False)
    is_known = mask.id in update.masks and all(admits(mask, value) for value in values)
    if not is_known:
        update.unsure.add(mask.kind)
    if flips > 1 or is_known:
        mask = mask if flips == 1 else taught(mask, values)
        update.masks[mask.id] = replace(mask, proven_at=now, unproven_uses=0, doubted=False)
        update.proven.add(mask.id)
    else:
        stood = sum(1 for _ in takewhile(values[-1].__eq__, reversed(values)))
        update.fetches_to_settle = max(update.fetches_to_settle, _FETCHES_TO_SETTLE - stood)


def _flips(values: Sequence[object]) -> int:
    return sum(one != other for one, other in pairwise(values))

"""Learn masks from back-to-back fetches, and renew the evidence for known ones."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise, takewhile

from sitesift.compare.noise.masks import admits, locate, mask_at, taught
from sitesift.compare.noise.variations import joined, variations
from sitesift.document import Document
from sitesift.model.changes import Kind
from sitesift.model.masks import Mask

MOST_MASKS = 300
# One difference may be a real change caught in the act. It counts as such once it has stood this long.
_FETCHES_TO_SETTLE = 3


@dataclass
class Lesson:
    masks: dict[str, Mask]  # By id.
    proven: set[str] = field(default_factory=set)
    fetches_to_settle: int = 0


def learn(samples: Sequence[Document], masks: Sequence[Mask], now: int) -> Lesson:
    lesson = Lesson({mask.id: mask for mask in masks})
    if all(sample.same_as(samples[0]) for sample in samples):
        return lesson
    for kind in Kind:
        readings = [sample.segments(kind) for sample in samples]
        if any(reading != readings[0] for reading in readings):
            for mask, values in _observations(kind, readings, [mask for mask in masks if mask.kind == kind]):
                _weigh(lesson, mask, values, now)
    return lesson


def _observations(
    kind: Kind, readings: list[Sequence[str]], masks: list[Mask]
) -> Iterator[tuple[Mask, list[str]]]:
    """Each known mask, and a new one for every other span that varies, with its value in each reading."""
    texts = [joined(reading) for reading in readings]
    covered = []
    for mask in masks:
        if all(spans := [locate(mask, text) for text in texts]):
            covered.append(spans[-1])
            yield mask, [text[span] for text, span in zip(texts, spans, strict=True) if span]
    found = list(variations(readings))[:MOST_MASKS]
    begins = [0, *(variation.span.stop for variation in found)]
    ends = [*(variation.span.start for variation in found[1:]), len(texts[-1])]
    for (span, values), begin, end in zip(found, begins, ends, strict=False):
        if not any(known and known.start <= span.start and span.stop <= known.stop for known in covered):
            yield mask_at(kind, texts[-1], span, slice(begin, end), values), values


def _weigh(lesson: Lesson, mask: Mask, values: list[str], now: int) -> None:
    flips = sum(one != other for one, other in pairwise(values))
    mask = lesson.masks.get(mask.id, mask)
    if not flips or mask.disabled:
        return
    if flips > 1 or all(admits(mask, value) for value in values):
        mask = mask if flips == 1 else taught(mask, values)
        lesson.masks[mask.id] = replace(mask, proven_at=now, unproven_uses=0, doubted=False)
        lesson.proven.add(mask.id)
    else:
        stood = sum(1 for _ in takewhile(values[-1].__eq__, reversed(values)))
        lesson.fetches_to_settle = max(lesson.fetches_to_settle, _FETCHES_TO_SETTLE - stood)

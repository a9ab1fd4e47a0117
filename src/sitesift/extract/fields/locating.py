"""Find the place on a page that corresponds to a marked place on an example page."""

from collections.abc import Iterable
from typing import NamedTuple

from sitesift.extract.fields import candidates
from sitesift.extract.fields.contexts import Context
from sitesift.extract.fields.pairing import Pairing
from sitesift.extract.fields.sales import in_the_same_role, sale_pair
from sitesift.extract.fields.signals import Question, agreement
from sitesift.extract.outline import Span

# Levels of agreement, set on pages of 16 sites as they are, redesigned, and with values taken out.
_PERFECT = 0.95  # Nothing else need be looked at.
_SURE = 0.85  # A wider search is not worth its time.
_LEAST = 0.3
_RIVAL_MARGIN = 0.05


class Located(NamedTuple):
    context: Context
    agreement: float


def locate(pairing: Pairing, spans: tuple[Span, ...]) -> Located | None:
    """Where the first of the spans is on the page, if it is there at all."""
    span = spans[0]
    old = pairing.sample.start_of(span)
    if span.box.is_data:
        keyed = candidates.with_same_key(pairing, span)
        if len(keyed) == 1 == len(candidates.same_key(pairing.sample, span)) or (
            len(spans) > 1 and len(keyed) == 1
        ):
            return Located(keyed[0], _PERFECT)
        found = _best(pairing, span, keyed)
    elif span.attribute:
        found = _best(pairing, span, candidates.with_attribute(pairing, old, span.attribute))
    else:
        found = _best(pairing, span, candidates.likely(pairing, old))
        if found is None or found.agreement < _SURE:
            wider = candidates.possible(old, pairing.page, pairing.counterpart(old.index))
            found = _best(pairing, span, wider, found)
    if found is None or found.agreement < _LEAST:
        return None
    if found.agreement < _SURE and _has_rival(pairing, spans, found):
        return None
    if len(spans) > 1 or span.attribute:
        return found
    return found._replace(context=in_the_same_role(old, found.context))


def _best(
    pairing: Pairing, span: Span, places: Iterable[Context], best: Located | None = None
) -> Located | None:
    old = pairing.sample.start_of(span)
    for new in dict.fromkeys(places):
        least = best.agreement if best else -1.0
        if (score := agreement(Question(pairing, old, new, bool(span.lead)), least)) > least:
            best = Located(new, score)
        if score >= _PERFECT:
            break
    return best


def _has_rival(pairing: Pairing, spans: tuple[Span, ...], found: Located) -> bool:
    """Whether what was found is more like something else on the sample: the neighbour of a value that is gone."""
    new, span, sample = found.context, spans[0], pairing.sample
    if span.attribute:
        boxes = [
            box for box in sample.by_path.get(new.box.path, []) if all(box is not each.box for each in spans)
        ]
        rivals = [sample.context(box, box.start) for box in candidates.nearest(boxes, span.start)]
    else:
        near = (*candidates.after_same_words(new, sample), *candidates.possible(new, sample, span.start))
        rivals = [rival for rival in dict.fromkeys(near) if not span.start <= rival.index < spans[-1].end]
    if (pair := sale_pair(sample.start_of(span))) and pair[0].index == span.start:
        rivals = [
            rival for rival in rivals if rival is not pair[1]
        ]  # When a sale ends, its old price is the price.
    least = found.agreement + _RIVAL_MARGIN
    return any(agreement(Question(pairing, rival, new, bool(span.lead)), least) > least for rival in rivals)

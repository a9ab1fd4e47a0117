"""Which of the things that differ between pages a person most likely wants."""

import re

from sitesift.extract.fields.columns import Column
from sitesift.extract.fields.contexts import Survey
from sitesift.extract.fields.merit import merit
from sitesift.extract.outline import Span
from sitesift.extract.shapes import is_price

_ADDRESS = re.compile(r"https?://|/\S*$")


def prominence(sample: Survey, spans: tuple[Span, ...]) -> float:
    """How much a place looks like that of a main value, going by one page."""
    span = spans[0]
    result = merit("", sample, tuple(each._replace(lead="", tail="") for each in spans))
    if span.box.is_data:
        depth = span.box.path.count("/")
        return result * (1.2 if depth <= 3 or span.attribute else 1.0 if depth == 4 else 0.5)
    heading = next(
        (box.start for box in sample.outline.boxes if box.tag == "h1" and box.end > box.start), span.start
    )
    return result * (0.5 + 0.5 / (1 + abs(span.start - heading) / 60))


def worth(column: Column) -> float:
    if column.whole:
        own = 0.7 * worth(column.whole)
    else:
        own = (
            prominence(*column.first) * (sum(column.confidences.values()) - 1) / (len(column.confidences) - 1)
        )
        texts = column.texts()
        own *= (len(set(column.folded.values())) / len(texts)) ** 0.3
        if all(map(_ADDRESS.match, texts)):
            own *= 0.5
        if all(map(is_price, texts)):
            own *= 1.5
    return own * (1 + 0.3 * min(len(column.twins), 3))

"""When an example occurs in several places, how likely each is to hold the field on other pages too."""

import re
from itertools import islice

from sitesift.extract.fields.contexts import Context, Survey
from sitesift.extract.outline import Span
from sitesift.extract.shapes import has_words

_ASIDE_TAGS = frozenset({"nav", "footer", "aside", "option", "button"})
_ASIDE_NAME = re.compile(
    r"related|recommend|similar|carousel|breadcrumb|footer|review|comment", re.IGNORECASE
)


def merit(field: str, sample: Survey, spans: tuple[Span, ...]) -> float:
    """About 1 for a value that has an element to itself, more with good signs and less with bad ones."""
    span = spans[0]
    context = sample.start_of(span)
    result = _set_apart(span.lead[::-1]) * _set_apart(spans[-1].tail)
    if _is_named(field, context, span):
        result *= 2.5 if context.label == field.casefold().replace("_", " ") else 2.0
    if span.box.is_data:
        return result * (
            0.9 if len(spans) > 1 or len(sample.by_path[span.box.path]) == 1 or span.attribute else 0.3
        )
    if span.attribute:
        result *= 0.4
    lineage = list(span.box.lineage())
    if any(box.tag == "h1" for box in lineage):
        result *= 2.0
    elif (context.label and len(sample.by_text[sample.segments[context.previous or 0].text]) == 1) or (
        span.lead and context.inner_label
    ):
        result *= 1.5
    elif len(spans) == 1:
        result *= _alone(sample, span)
    if any(box.tag in _ASIDE_TAGS for box in lineage) or any(map(_ASIDE_NAME.search, context.names)):
        result *= 0.5
    if context.struck:
        result *= 0.5
    return result * (1.0 - 0.3 * span.start / max(len(sample.segments), 1))


def _set_apart(beside: str) -> float:
    """How clearly a value ends where the text `beside` it, read outwards, begins."""
    beside = beside.strip()
    if not has_words(beside):
        return 1.0 if not beside else 0.9
    if not beside[0].isalnum():
        return 0.6 if len(beside) < 60 else 0.3
    return 0.6 if len(beside) <= 5 else 0.35 if len(beside) < 40 else 0.1


def _is_named(field: str, context: Context, span: Span) -> bool:
    """Whether the page calls it what the user does, in its label or its markup."""
    words = [word[:6] for word in re.findall(r"[^\W\d_]{3,}", field.casefold())]
    near = [
        name for box in islice(span.box.lineage(), 3) for name in (box.tag, *box.names) if name != "title"
    ]
    called = " ".join([*near, context.label, span.lead[-30:], span.attribute]).casefold()
    return any(word in called for word in words)


def _alone(sample: Survey, span: Span) -> float:
    """One of many that are built alike, or a link amid prose, is likely to be there by chance."""
    box = span.box
    outer = box.parent.names if box.parent else ()
    alike = sum(
        other.names == box.names and (other.parent.names if other.parent else ()) == outer
        for other in sample.by_path[box.path]
    )
    neighbours = sample.segments[max(span.start - 1, 0) : span.end + 1]
    in_prose = any(len(each.text) > 60 and box.parent is each.box for each in neighbours) and box.tag != "p"
    return float(alike**-0.3) * (0.4 if in_prose else 1.0)

"""Which of the things that differ between pages a person most likely wants.

As in `priors`, the factors give the direction and the rough size of each sign.
"""

import re
from collections import Counter
from itertools import pairwise
from statistics import fmean

from sitesift.document.tree import ValueSpan
from sitesift.extract.fields.columns import CandidateField
from sitesift.extract.fields.naming import best_name, is_meaningful, naming_key
from sitesift.extract.fields.page_index import PageIndex
from sitesift.extract.fields.priors import has_own_label, place_prior
from sitesift.extract.shapes import MIN_PROSE_LENGTH, shape_of
from sitesift.lexicon.values import is_price

_FOR_MACHINES = re.compile(r"https?://\S+/\S|/\S*$|\d{4}-\d\d-\d\dT")
_LABELLED = re.compile(r"[^:\d]{1,30}:(?:$|\s.{,30}$)")
# At this many segments from the main heading, a value has lost half of what nearness to it gives.
_NEAR = 60
_SAME_KIND, _SAME_NAME = 0.87, 0.75
_MAX_PHRASE_WORDS = 30  # In words. Any two paragraphs have many little words in common.


def in_order(columns: list[CandidateField]) -> list[CandidateField]:
    """The columns, the likeliest first. One that adds little to those before it goes further back."""
    scores: dict[CandidateField, float] = {}
    seen: Counter[str] = Counter()
    names: Counter[str] = Counter()
    for column in sorted(columns, key=score, reverse=True):
        kinds, name = _kinds_of(column), best_name(column)
        echo = 0.5 ** sum(map(column.mostly_repeats, scores))
        novelty = _SAME_KIND ** sum(seen[kind] for kind in kinds) * _SAME_NAME ** names[name]
        scores[column] = score(column) * echo * novelty
        seen.update(kinds)
        names[name] += bool(name)
    return sorted(scores, key=scores.__getitem__, reverse=True)


def score(column: CandidateField) -> float:
    """How likely a column is to be wanted. Duplicates, as in the title and the heading, raise it."""
    named = 1.4 if not column.whole and is_meaningful(best_name(column)) else 1.0
    return (
        max(map(_own_score, (column, *column.duplicates)))
        * named
        * (1 + 0.25 * min(len(column.duplicates), 3))
    )


def prominence(sample: PageIndex, spans: tuple[ValueSpan, ...]) -> float:
    """How much a place looks like that of a main value, going by one page."""
    span = spans[0]
    result = place_prior(sample, spans)
    if span.node.is_data:
        depth = naming_key(span.node).depth
        return result * (1.0 if depth <= 3 or span.attribute else 0.7 if depth == 4 else 0.4)
    if len(spans) > 1:
        result *= 2.0 if sample.context_at(span.start).heading else 1.0
    else:
        value, context = span.value(sample.tree), sample.context_at(span.start)
        result *= 1.5 if context.heading and not has_own_label(context, span) else 1.0
        result *= 1.5 if len(value) > 3 and value in sample.title and span.node.tag != "title" else 1.0
        result *= 0.4 if _runs_together(sample, span) else 0.8 if span.end - span.start > 1 else 1.0
    distance = 0 if sample.main_heading is None else abs(span.start - sample.main_heading)
    return result * (0.6 + 0.4 / (1 + distance / _NEAR))


def _runs_together(sample: PageIndex, span: ValueSpan) -> bool:
    """Whether words of two elements touch. A style sheet must separate them, so they are two values."""
    segments = sample.segments[span.start : span.end]
    return any(not b.gap and a.text[-1].isalnum() and b.text[0].isalnum() for a, b in pairwise(segments))


def _own_score(column: CandidateField) -> float:
    if column.whole:
        return column.share * _own_score(column.whole)
    page, spans = column.first
    result = prominence(page, spans) * float(column.confidence**0.85)
    texts = column.texts()
    if all(map(_FOR_MACHINES.match, texts)):
        result *= 0.5
    if column.many:
        return result * _list_score(column)
    if has_own_label(page.start_of(spans[0]), spans[0]):
        result *= 1.3
    elif spans[0].attribute or not (spans[0].node.is_data or "/h1" in spans[0].node.path):
        result *= _unlabelled_score(texts)
    return result * (1.4 if all(map(is_price, texts)) else 1.0)


def _unlabelled_score(texts: list[str]) -> float:
    """Above 1 for figures of one form, such as telephone numbers, and below 1 for a stock phrase."""
    shape = shape_of(texts[0])
    if shape.count("9") > 1 and all(
        shape_of(text) == shape and len(text) < MIN_PROSE_LENGTH / 2 for text in texts
    ):
        return 1.4
    stock_words = set.intersection(*({word for word in text.split() if word.isalpha()} for text in texts))
    fewest_words = min(len(text.split()) for text in texts)
    is_stock_phrase = len(stock_words) >= 3 and fewest_words <= min(len(stock_words) * 4, _MAX_PHRASE_WORDS)
    return float((len(set(texts)) / len(texts)) ** 0.3) * (0.55 if is_stock_phrase else 1.0)


def _list_score(column: CandidateField) -> float:
    """Highest for a list of words that are each said once, and that differs between the pages."""
    everywhere = frozenset.intersection(*column.folded.values())
    values = [value for each in column.values.values() for value in each]
    word_segments = fmean(sum(map(str.isalpha, value)) * 2 > len(value) for value in values)
    distinct = sum(map(len, column.folded.values())) / len(values)
    fresh = 1 - len(everywhere) / max(map(len, column.folded.values()))
    # The rows of a table, or their labels, are no list: each row is a field of its own.
    is_table = sum(bool(_LABELLED.match(value)) for value in values) * 2 >= len(values)
    return (0.4 if is_table else 1.3) * (0.3 + 0.7 * word_segments) * distinct * (0.2 + 0.8 * fresh)


def _kinds_of(column: CandidateField) -> list[str]:
    """The kinds of value that a column has. Each further column of a kind is less likely to be wanted."""
    kinds = {
        "a list": column.many,
        "a part": column.whole is not None,
        "a price": all(map(is_price, (column.whole or column).texts())),
        "prose": not column.many and max(map(len, column.texts())) > MIN_PROSE_LENGTH,
    }
    return [kind for kind, applies in kinds.items() if applies]

"""Which of the things that differ between pages a person most likely wants."""

import re
from collections import Counter
from statistics import fmean

from sitesift.extract.fields.columns import Column
from sitesift.extract.fields.contexts import Survey
from sitesift.extract.fields.merit import merit
from sitesift.extract.fields.naming import best_name, is_meaningful
from sitesift.extract.outline import Span
from sitesift.extract.shapes import PROSE, is_price

_FOR_MACHINES = re.compile(r"https?://|/\S*$|\d{4}-\d\d-\d\dT")
# Words of two elements with no space between them: a style sheet parts them, so they are two values.
_RUN_TOGETHER = re.compile(r"\w\0\w")
# At this many segments from the main heading, a value has lost half of what nearness to it gives.
_NEAR = 60
_MORE_OF_THE_SAME = 0.88


def prominence(sample: Survey, spans: tuple[Span, ...]) -> float:
    """How much a place looks like that of a main value, going by one page."""
    span = spans[0]
    result = merit("", sample, tuple(each._replace(lead="", tail="") for each in spans))
    if span.box.is_data:
        return result * (
            1.0 if span.box.depth <= 3 or span.attribute else 0.7 if span.box.depth == 4 else 0.4
        )
    if len(spans) > 1 and sample.context_at(span.start).heading:
        result *= 1.6
    elif (
        len(spans) == 1
        and len(value := span.value(sample.outline)) > 3
        and value in sample.title
        and span.box.tag != "title"
    ):
        result *= 1.5
    if len(spans) == 1 and _RUN_TOGETHER.search(
        "".join(each.gap + each.text + "\0" for each in sample.segments[span.start : span.end])
    ):
        result *= 0.4
    title = sample.main_heading
    return result * (0.6 + 0.4 / (1 + abs(span.start - (span.start if title is None else title)) / _NEAR))


def in_order(columns: list[Column]) -> list[Column]:
    """The likeliest first. One that adds little to those before it goes further back."""
    worths: dict[Column, float] = {}
    seen: Counter[str] = Counter()
    lists = [column for column in columns if column.varies_in_length]
    for column in sorted(columns, key=worth, reverse=True):
        kinds = _kinds_of(column)
        echoes = any(map(column.mostly_repeats, worths)) or any(map(column.is_item_of, lists))
        worths[column] = (
            worth(column) * _MORE_OF_THE_SAME ** sum(map(seen.__getitem__, kinds)) * (0.5 if echoes else 1)
        )
        seen.update(kinds)
    return sorted(worths, key=worths.__getitem__, reverse=True)


def _kinds_of(column: Column) -> list[str]:
    """A page has a few main lists, prices and descriptions. The tenth is of something else."""
    texts = column.texts()
    kinds = {
        "a list": column.many,
        "a price": all(map(is_price, (column.whole or column).texts())),
        "prose": not column.many and max(map(len, texts)) > PROSE,
        best_name(column): bool(best_name(column)),
    }
    return [kind for kind, applies in kinds.items() if applies]


def worth(column: Column) -> float:
    """Places that say the same, such as the title, the heading and the data, vouch for each other."""
    own = _own_worth(column) * (1.4 if is_meaningful(best_name(column)) and not column.whole else 1.0)
    return own * (1 + 0.25 * min(len(column.twins), 3))


def _own_worth(column: Column) -> float:
    if column.whole:
        return column.share * _own_worth(column.whole)
    result = prominence(*column.first) * column.confidence**0.85
    texts = column.texts()
    if all(map(_FOR_MACHINES.match, texts)):
        result *= 0.5
    if column.many:
        return result * _list_worth(column)
    page, (span,) = column.first
    context = page.start_of(span)
    if not (context.label or context.inner_label and span.lead or span.box.is_data and not span.attribute):
        result *= _unlabelled_worth(column)
    return result * (1.4 if all(map(is_price, texts)) else 1.0)


def _unlabelled_worth(column: Column) -> float:
    """With no label to vouch for it, a text may be a stock phrase, or the page's subject put into one."""
    texts = column.texts()
    stock_words = set.intersection(*({word for word in text.split() if word.isalpha()} for text in texts))
    is_stock_phrase = len(stock_words) >= 3 and len(stock_words) * 4 >= min(
        len(text.split()) for text in texts
    )
    return float((len(set(texts)) / len(texts)) ** 0.4) * (0.55 if is_stock_phrase else 1.0)


def _list_worth(column: Column) -> float:
    """A list is worth most if it is of words, each said once, and not the same on every page."""
    everywhere = frozenset.intersection(*column.folded.values())
    values = [value for each in column.values.values() for value in each]
    worded = fmean(sum(map(str.isalpha, value)) * 2 > len(value) for value in values)
    distinct = sum(map(len, column.folded.values())) / len(values)
    fresh = 1 - len(everywhere) / max(map(len, column.folded.values()))
    return 1.3 * (0.3 + 0.7 * worded) * distinct * (0.4 + 0.6 * fresh)

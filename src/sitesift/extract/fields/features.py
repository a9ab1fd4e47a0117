"""The evidence for and against keeping a column. Each feature has the name of one of `ColumnFactors`."""

import re
from collections.abc import Mapping
from decimal import Decimal
from itertools import pairwise
from math import log2, prod
from statistics import fmean
from typing import TypeAlias

from sitesift import lexicon
from sitesift.document.html.regions import regions_named
from sitesift.document.tree import Node, ValueSpan
from sitesift.extract.fields.columns import BAR, CandidateField
from sitesift.extract.fields.naming import name_words, naming_key, own_names, stated_name
from sitesift.extract.fields.page_index import PageIndex
from sitesift.extract.fields.priors import has_own_label, place_prior
from sitesift.extract.fields.value_types import ValueType
from sitesift.extract.fields.weights import ColumnFactors, ColumnThresholds
from sitesift.extract.shapes import MIN_PROSE_LENGTH, has_digits, has_letters, shape_of
from sitesift.lexicon.values import possible_amounts

# How far each holds: mostly 0 or 1. Its factor is raised to that power.
Features: TypeAlias = dict[str, float]

_KEY_OF_A_THING = 3  # The depth of /json/Product/name.
# What schema.org data has beside the page's subject, in JSON-LD and in microdata.
_OTHER_KEYS = re.compile(
    r"/(?:BreadcrumbList|breadcrumb|reviews?|comments?|ImageObject|WebSite|video)/|/(?:image|logo)/(?!url)"
)
_OTHER_SCOPES = (
    "[itemtype*=breadcrumb i], [itemprop^=review][itemscope], [itemprop=comment],"
    " [itemprop=image][itemscope] > :not([itemprop=url])"
)
_FOR_MACHINES = re.compile(r"\d{4}-\d\d-\d\dT|PT?\d[\dDTHMS]+$|[\w/-]*_[\w/-]*$")  # Times, durations and ids.
_LABELLED = re.compile(r"[^:\d]{1,30}:(?:$|\s.{,30}$)")
_BROKEN_OFF = re.compile(r"[,;:|/&–—]|- |[(\[][^()]*[)\]]$|.*(?:\.\.\.|…)$")
_TYPES = {
    ValueType.PRICE: "price",
    ValueType.PRICE_RANGE: "price",
    ValueType.DATE: "date",
    ValueType.PHONE: "contact",
    ValueType.EMAIL: "contact",
    ValueType.WEBSITE: "contact",
    ValueType.IMAGE: "link",
    ValueType.URL: "link",
    ValueType.RATING: "rating",
    ValueType.PROSE: "prose",
}


def weighed(features: Features) -> float:
    return prod(getattr(ColumnFactors, name) ** strength for name, strength in features.items())


def prominence(page: PageIndex, spans: tuple[ValueSpan, ...]) -> float:
    """How much a place looks like that of a main value, going by one page."""
    return weighed(_place_features(page, spans, page.main_heading))


def column_features(
    column: CandidateField, title_starts: Mapping[PageIndex, int], prices: Mapping[PageIndex, Decimal | None]
) -> Features:
    """Where a value stands in several places, as in a heading and in JSON-LD, the best of them counts."""
    firsts = ((each.whole or each).first for each in (column, *column.duplicates))
    places = (_place_features(page, spans, title_starts.get(page)) for page, spans in firsts)
    features = {
        **max(places, key=weighed),
        **(_list_features(column) if column.many else _value_features(column)),
        **_name_features(column),
        "offer_price": _price_share(column, prices),
        "missing": -log2(len(column.cells) / len(column.confidences)),
        "unsure": -log2(column.confidence),
        "duplicated": log2(len({_source_of(each.node) for each in (column, *column.duplicates)})),
        **({column.cut: 1} if column.cut else {}),
    }
    return _present(features)


def repetition_features(column: CandidateField, earlier: CandidateField, earlier_name: str) -> Features:
    """How a column says again what one before it says."""
    if column.is_amount_of(earlier):
        return {}
    inside, covered = column.overlap(earlier), earlier.overlap(column)
    is_held, holds = inside >= ColumnThresholds.min_overlap, covered >= ColumnThresholds.min_overlap
    is_named = bool(own_names(column)) and stated_name(column) != earlier_name
    if (is_held and holds) or column.mostly_repeats(earlier):
        is_another_field = (
            is_named and stated_name(column) != "heading" and not (column.many and earlier.many)
        )
        return {"named_copy" if is_another_field else "copy": 1}
    if holds:
        return {"composite": inside}
    if is_held and column.is_long:
        return {"copy": 1}
    return {"fragment": 1} if is_held and not (is_named or earlier.is_long) else {}


def crowding_features(column: CandidateField, earlier: CandidateField, earlier_name: str) -> Features:
    """How a column is of a sort that the table has already."""
    name = stated_name(column)
    is_same_type = column.value_type is earlier.value_type and column.value_type in _TYPES
    return _present(
        {
            "same_name": bool(name) and name == earlier_name and not column.whole,
            "same_type": is_same_type and not (column.many or earlier.many),
            "another_list": column.many and earlier.many,
            "after_its_price": column.is_amount_of(earlier),
            "another_amount": column.cut == earlier.cut == "amount",
        }
    )


def _present(features: Features) -> Features:
    return {name: strength for name, strength in features.items() if strength}


def _source_of(node: Node) -> str:
    """Which of a page's ways of stating a value this is."""
    return node.tag if node.tag in ("meta", "title") else "data" if node.is_data else "body"


def _place_features(page: PageIndex, spans: tuple[ValueSpan, ...], title_start: int | None) -> Features:
    span = spans[0]
    features = {"prior": log2(place_prior(page, spans, label_repeats=ColumnThresholds.max_label_repeats))}
    features["of_another_thing"] = bool(_OTHER_KEYS.search(span.node.path)) or span.node.is_within(
        _OTHER_SCOPES
    )
    if span.node.is_data:
        depth = 0 if span.attribute else naming_key(span.node).depth
        return features | {"data": 1, "nested": max(depth - _KEY_OF_A_THING, 0)}
    if not span.is_in_body:
        return features | {"title_element": 1}
    context, value = page.start_of(span), span.value(page.tree)
    is_labelled = has_own_label(context, span, repeats=ColumnThresholds.max_label_repeats)
    distance = 0 if title_start is None else page.distance(title_start, span.start)
    return features | {
        "labelled": is_labelled,
        "under_heading": bool(context.heading) and not is_labelled,
        "in_title": has_letters(value) and f" {value} " in f" {page.title} ",
        "in_h1": "h1" in context.tags,
        "subheading": page.is_heading(span.start),
        "in_frame": not is_labelled and any(_is_frame(node, title_start) for node in span.node.lineage()),
        "hidden": not page.tree.is_shown(span.start, span.end),
        "run_together": len(spans) == 1 and runs_together(page, span),
        "far": log2(1 + distance / ColumnThresholds.near),
    }


def _is_frame(node: Node, title_start: int | None) -> bool:
    """Whether its names say that it is a menu or the like. What holds the title is none."""
    names = " ".join(name[1:] for name in node.names if name[0] in ".#")
    holds_the_page = node.tag in ("html", "body") or title_start in range(node.start, node.end)
    return not holds_the_page and "links" in regions_named(names)


def runs_together(page: PageIndex, span: ValueSpan) -> bool:
    """Whether words of two elements touch. A style sheet must separate them, so they are two values."""
    pairs = pairwise(page.tree.text_runs_of(span))
    return any(not b.gap and a.text[-1].isalnum() and b.text[0].isalnum() for a, b in pairs)


def _value_features(column: CandidateField) -> Features:
    texts = column.texts()
    is_short = len(texts[0]) < MIN_PROSE_LENGTH / 2
    is_figure = is_short and has_digits(texts[0]) and len(set(map(shape_of, texts))) == 1
    return {
        **({_TYPES[column.value_type]: 1} if column.value_type in _TYPES else {}),
        "figure": is_figure,
        "for_machines": all(map(_FOR_MACHINES.match, texts)),
        "compound": all(BAR.search(text) for text in texts),
        "broken_off": fmean(bool(_BROKEN_OFF.match(text)) for text in texts),
        "stock_phrase": 0 if is_figure else stock_share(texts),
        "repetitive": 1 - len(set(texts)) / len(texts),
    }


def _price_share(column: CandidateField, prices: Mapping[PageIndex, Decimal | None]) -> float:
    """On what share of the pages it is the price of what the page offers."""
    if column.many or column.whole or column.value_type not in (ValueType.PRICE, ValueType.NUMBER):
        return 0.0
    return sum(prices[page] in possible_amounts(text) for page, (text,) in column.values.items()) / len(
        prices
    )


def stock_share(texts: list[str]) -> float:
    """The share of a sentence's words that every page has, as in "Read our review of …"."""
    words = [[word for word in text.split() if word.isalpha()] for text in texts]
    stock = set(words[0]).intersection(*words)
    if len(texts) == 1 or len(stock) < ColumnThresholds.min_stock_words:
        return 0.0
    return len(stock) / fmean(len(text.split()) for text in texts)


def _list_features(column: CandidateField) -> Features:
    """A good list has words that are each said once, and differs between the pages."""
    everywhere = frozenset.intersection(*column.folded.values()) if len(column.folded) > 1 else frozenset()
    values = [value for each in column.values.values() for value in each]
    page, spans = column.first
    later_labels = sum(bool(page.start_of(span).label) for span in spans[1:])
    are_links = all("a" in page.start_of(span).tags for span in spans)
    return {
        "a_list": 1,
        "list_with_heading": bool(own_names(column))
        and not column.node.is_data
        and bool(page.start_of(spans[0]).heading),
        "list_of_figures": fmean(sum(map(str.isalpha, value)) * 2 <= len(value) for value in values),
        "list_with_repeats": 1 - sum(map(len, column.folded.values())) / len(values),
        "list_unchanged": fmean(len(everywhere) / len(each) for each in column.folded.values()),
        "list_of_rows": max(fmean(bool(_LABELLED.match(value)) for value in values), later_labels > 1),
        "list_of_links": are_links and not own_names(column),
    }


def _name_features(column: CandidateField) -> Features:
    best, *others = [*map(name_words, own_names(column))] or [[]]
    is_minor = not set(name_words(stated_name(column))).isdisjoint(lexicon.words("field.minor"))

    def is_wanted(words: list[str]) -> bool:
        return not (is_minor or {*words[:1], *words[-1:]}.isdisjoint(lexicon.words("field.wanted")))

    return {
        "nameless": not (best or column.whole or column.value_type in _TYPES),
        "wanted_name": is_wanted(best),
        "plain_name": is_wanted(best) and len(best) == 1,
        "wanted_other_name": not is_wanted(best) and any(map(is_wanted, others)),
        "minor_name": is_minor,
    }

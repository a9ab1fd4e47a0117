"""Priors for the occurrences of an example: how likely each is to hold the field on other pages too."""

import re
from itertools import islice

from sitesift.document.html.regions import ASIDE_TAGS, OTHER_ITEMS
from sitesift.document.tree import ValueSpan
from sitesift.extract.fields.page_index import Context, PageIndex
from sitesift.extract.shapes import has_words
from sitesift.extract.weights import MatchWeights

_ASIDE_TAGS = ASIDE_TAGS | {"option", "button"}
_ASIDE_NAME = re.compile(f"(?i){OTHER_ITEMS}|breadcrumb|footer|review|comment")
_MAX_LEAD = 30  # So many characters before a value may name it.


def prior(field: str, sample: PageIndex, spans: tuple[ValueSpan, ...]) -> float:
    """How likely an occurrence is to be the field: about 1 for a value that has an element to itself."""
    bounds = _boundary_prior(spans[0].lead[::-1]) * _boundary_prior(spans[-1].tail)
    return bounds * _name_prior(field, sample.start_of(spans[0]), spans[0]) * place_prior(sample, spans)


def place_prior(sample: PageIndex, spans: tuple[ValueSpan, ...], *, label_repeats: int = 1) -> float:
    """How much the place looks like that of a page's own value, rather than of a passing mention."""
    span = spans[0]
    if span.node.is_data:
        is_one_of_many = len(spans) == 1 and not span.attribute and len(sample.tree.at(span.node.path)) > 1
        return MatchWeights.in_data_array if is_one_of_many else MatchWeights.in_data
    context = sample.start_of(span)
    result = MatchWeights.in_attribute if span.attribute else 1.0
    if "h1" in context.tags:
        result *= MatchWeights.in_h1
    elif has_own_label(context, span, repeats=label_repeats):
        result *= MatchWeights.labelled
    elif len(spans) == 1:
        result *= _uniqueness_prior(sample, span)
    is_aside = not _ASIDE_TAGS.isdisjoint(context.tags) or any(map(_ASIDE_NAME.search, context.names))
    if is_aside or context.struck:
        result *= MatchWeights.aside
    return result * (1.0 - MatchWeights.far_down * span.start / max(len(sample.text_runs), 1))


def has_own_label(context: Context, span: ValueSpan, *, repeats: int = 1) -> bool:
    """Whether the value has a label that the page does not repeat, as it would in a list of offers."""
    page = context.page
    if span.lead and context.inner_label:
        return page.inner_labels[context.inner_label] <= MatchWeights.max_inner_label_repeats
    return bool(context.label) and len(page.by_text[page.text_runs[context.previous or 0].text]) <= repeats


def _boundary_prior(beside: str) -> float:
    """How clear the boundary is between a value and the text `beside` it, which is read outwards."""
    beside = beside.strip()
    if not has_words(beside):
        return MatchWeights.beside_sign if beside else 1.0
    if not beside[0].isalnum():
        return (
            MatchWeights.beside_phrase
            if len(beside) < MatchWeights.sentence_length
            else MatchWeights.beside_sentence
        )
    if len(beside) <= MatchWeights.unit_length:
        return MatchWeights.beside_unit
    return (
        MatchWeights.within_phrase
        if len(beside) < MatchWeights.sentence_length
        else MatchWeights.within_sentence
    )


def _name_prior(field: str, context: Context, span: ValueSpan) -> float:
    """Above 1 if the value's label or markup has the name that the user gave the field."""
    if context.label == field.casefold().replace("_", " "):
        return MatchWeights.labelled_as_field
    stems = [word[: MatchWeights.stem_length] for word in re.findall(r"[^\W\d_]{3,}", field.casefold())]
    names = (
        name
        for node in islice(span.node.lineage(), MatchWeights.near_levels)
        for name in (node.tag, *node.names)
    )
    near = [name for name in names if name != "title"]
    said = " ".join([*near, context.label, span.lead[-_MAX_LEAD:], span.attribute]).casefold()
    return MatchWeights.named_as_field if any(stem in said for stem in stems) else 1.0


def _uniqueness_prior(sample: PageIndex, span: ValueSpan) -> float:
    """Below 1 for one of many elements that are built alike, or for a link amid prose."""
    node = span.node
    outer = node.parent and node.parent.names
    named_alike = (each for each in sample.tree.at(node.path) if each.names == node.names)
    alike = sum((each.parent and each.parent.names) == outer for each in named_alike)
    neighbours = sample.text_runs[max(span.start - 1, 0) : span.end + 1]
    in_prose = any(
        len(each.text) > MatchWeights.sentence_length and each.node is node.parent for each in neighbours
    )
    return float(alike**-MatchWeights.one_of_many) * (MatchWeights.link_in_prose if in_prose else 1.0)

"""Find the places on an example page where a field's example stands."""

from collections import defaultdict
from collections.abc import Sequence

from sitesift.document.text import squeeze
from sitesift.document.tree import ValueSpan
from sitesift.extract.fields.lists import is_delimited, share_a_node
from sitesift.extract.fields.marks import MAX_UNLIKE_VALUES
from sitesift.extract.fields.page_index import PageIndex
from sitesift.extract.fields.priors import prior
from sitesift.extract.search import ValueFinder

_MAX_OCCURRENCES = 8
_MAX_SEEDS = 4
_AMID_PROSE = 30  # Characters around a value in its segment.


def occurrences(
    field: str, values: Sequence[str], sample: PageIndex, finder: ValueFinder
) -> list[tuple[ValueSpan, ...]]:
    """Where the values stand, the most promising first. A list counts as found if half of its values are."""
    each = [finder.find(value) for value in values]
    found = [(span,) for span in each[0]] if len(values) == 1 else _lists(sample, each)
    # Attributes such as `data-city` repeat what a page shows, for its scripts, and in many unrelated places.
    found = [spans for spans in found if spans[0].attribute in ("", "content")] or found
    # A hidden copy of a value that the page also shows may go stale.
    shown = [spans for spans in found if all(sample.tree.shows(span.start, span.end) for span in spans)]
    found = shown if any(not spans[0].node.is_data for spans in shown) else found
    priors = {spans: prior(field, sample, spans) for spans in found}
    # Where the page spells the value in several ways, the example says which is wanted.
    spelled = set(map(squeeze, values))
    misspellings = {
        spans: sum(squeeze(span.value(sample.tree)) not in spelled for span in spans) for spans in found
    }
    fewest = min(misspellings.values(), default=0)
    bar = 3 * max((priors[spans] for spans in found if misspellings[spans] == fewest), default=0)
    found = [spans for spans in found if misspellings[spans] == fewest or priors[spans] > bar]
    return sorted(found, key=lambda spans: -priors[spans])[:_MAX_OCCURRENCES]


def _lists(sample: PageIndex, each: list[list[ValueSpan]]) -> list[tuple[ValueSpan, ...]]:
    """Choose an occurrence of each value, such that the chosen ones are built alike and stand together."""
    by_path: dict[tuple[str, str], list[list[ValueSpan]]] = defaultdict(lambda: [[] for _ in each])
    for number, spans in enumerate(each):
        for span in spans:
            for node in [span.node] if span.attribute else span.node.with_same_text():
                by_path[node.path, span.attribute][number].append(span)
    lists = {
        chosen: None
        for options in by_path.values()
        for seed in next(filter(None, options))[:_MAX_SEEDS]
        if _is_a_list(sample, chosen := _chain(seed, options))
    }
    most = max(map(len, lists), default=0)
    if most < sum(map(bool, each)):
        lists = {_completed(chosen, each): None for chosen in lists if len(chosen) == most}
        most = max(map(len, lists), default=0)
    if most < len(each) <= MAX_UNLIKE_VALUES and (apart := _apart(sample, each)):
        return [apart]
    if most * 2 < len(each):
        return []
    return [chosen for chosen in lists if len(chosen) == most]


def _apart(sample: PageIndex, each: list[list[ValueSpan]]) -> tuple[ValueSpan, ...]:
    """The best occurrence of each of a few values that are all on the page, but in no list."""
    shown = [[span for span in spans if not span.attribute] for spans in each]
    if not all(shown):
        return ()
    best = {max(spans, key=lambda span: prior("", sample, (span,))) for spans in shown}
    return tuple(sorted(best, key=_place))


def _place(span: ValueSpan) -> tuple[int, int]:
    return span.start, len(span.lead)


def _chain(seed: ValueSpan, options: list[list[ValueSpan]]) -> tuple[ValueSpan, ...]:
    """From the seed on, take for each value its nearest occurrence, a bare one before one amid words."""
    chosen = [seed]
    for spans in list(filter(None, options))[1:]:
        last = chosen[-1]

        def distance(span: ValueSpan, last: ValueSpan = last) -> tuple[bool, bool, int]:
            amid_words = (
                span.node is not last.node and len(span.lead + span.tail) > len(seed.lead + seed.tail) + 3
            )
            return amid_words, _place(span) <= _place(last), abs(span.start - last.start)

        chosen.append(min(spans, key=distance))
    return tuple(sorted(dict.fromkeys(chosen), key=_place))


def _is_a_list(sample: PageIndex, spans: tuple[ValueSpan, ...]) -> bool:
    """Whether the spans form a list, rather than being mentions in prose."""
    if share_a_node(spans):
        return is_delimited(sample.tree, spans)
    return sum(len(span.lead + span.tail) > _AMID_PROSE for span in spans) * 2 <= len(spans)


def _completed(chosen: tuple[ValueSpan, ...], each: list[list[ValueSpan]]) -> tuple[ValueSpan, ...]:
    """Add the values that stand near the others in other markup, as those of a nested group do."""
    first, last = chosen[0], chosen[-1]
    reach = last.end - first.start + 20
    added = []
    for spans in each:
        if not set(spans) & set(chosen):
            near = [
                span
                for span in spans
                if first.start - reach < span.start < last.end + reach
                and not (span.lead or span.tail)
                and span.attribute == first.attribute
                and span.node.is_data == first.node.is_data
            ]
            added += near[:1]
    return tuple(sorted((*chosen, *added), key=_place))

"""Given where a value starts, find where it ends, and trim the words around it."""

import re
from collections.abc import Iterator
from itertools import accumulate, islice, product
from operator import itemgetter
from typing import NamedTuple

from sitesift.document.tree import BREAK, Node, PageTree, ValueSpan, common_ancestor
from sitesift.extract import shapes
from sitesift.extract.fields.page_index import Context
from sitesift.extract.shapes import MIN_PROSE_LENGTH
from sitesift.extract.weights import MatchWeights

_MAX_EDGES = 12
_DECIMALS = re.compile(r"\d[.,]\d\d?")
_SEPARATOR = re.compile(r" ?(?:[,/] |[·•|])")
_MAX_SEARCHED = 1_000


class TrimmedSpan(NamedTuple):
    """A value, cut out of the words around it."""

    span: ValueSpan
    fit: float  # How well the words around it agree with those around the example, from 0 to 1.


def span_at(
    sample: PageTree, example: ValueSpan, start: Context, *, open_ended: bool = False
) -> TrimmedSpan | None:
    """The value at `start`. If `open_ended`, it may have any number of lines."""
    page, value = start.page.tree, example.value(sample)
    if example.attribute:
        extents = [ValueSpan(start.node, start.index, start.index, attribute=example.attribute)]
    else:
        extents = _extents(sample, example, start, open_ended)
    options = [trimmed for extent in extents if (trimmed := trim(example, value, page, extent))]
    bias = 0.0 if shapes.has_digits(value) and len(value) < MIN_PROSE_LENGTH / 2 else MatchWeights.whole_node

    def score(option: TrimmedSpan) -> float:
        return option.fit + shapes.likeness(value, option.span.value(page)) + bias * (option is options[0])

    return max(options, key=score, default=None)


def _extents(sample: PageTree, example: ValueSpan, start: Context, open_ended: bool) -> list[ValueSpan]:
    """The runs of text runs that the value may be, the likeliest first."""
    page, node, first = start.page.tree, counterpart_node(sample, example, start), start.index
    if (example.start, example.end) == (example.node.start, example.node.end):
        if len(example.value(sample)) > MIN_PROSE_LENGTH and not open_ended:
            return [ValueSpan.of(node)]
        if not start.label and all(each.gap != BREAK for each in page.text_runs[node.start + 1 : first + 1]):
            hidden = page.hidden if sample.is_shown(example.start, example.end) else ()
            first = next((index for index in range(node.start, first) if index not in hidden), first)
    ends = (_past_decimals(page, end) for end in _ends(sample, example, page, node, first, open_ended))
    return [
        ValueSpan(common_ancestor(node, page.text_runs[end - 1].node), first, end)
        for end in dict.fromkeys(ends)
    ]


def counterpart_node(sample: PageTree, example: ValueSpan, start: Context) -> Node:
    """The node around `start` that corresponds to the example's."""
    nodes = []
    for node in start.node.lineage():
        nodes.append(node)
        if node.start < start.index:
            break
    wanted = example.node
    levels = list(sample.text_runs[example.start].node.lineage()).index(wanted)
    same_path = (node for node in nodes if node.path == wanted.path)
    same_kind = (
        node
        for node in nodes[: levels + MatchWeights.near_levels]
        if (node.tag, node.names) == (wanted.tag, wanted.names)
    )
    return next(same_path, None) or next(same_kind, None) or nodes[min(levels, len(nodes) - 1)]


def _ends(
    sample: PageTree, example: ValueSpan, page: PageTree, node: Node, start: int, open_ended: bool
) -> Iterator[int]:
    """Where the value may end, the likeliest first."""
    lines = 1 + sum(each.gap == BREAK for each in sample.text_runs[example.start + 1 : example.end])
    breaks = [index for index in range(start + 1, node.end) if page.text_runs[index].gap == BREAK]
    line_end = breaks[lines - 1] if lines <= len(breaks) else node.end
    if example.end == example.node.end:
        if example.start == example.node.start or lines > 1:
            yield node.end
        if open_ended:
            yield node.end
            return
        yield line_end
    else:
        following = sample.text_runs[example.end]
        reach = range(start + 1, node.end if open_ended or lines > 1 else line_end)
        yield from islice((index for index in reach if page.text_runs[index].text == following.text), 1)
        if following.gap == BREAK:
            yield line_end
    yield min(start + example.size, node.end)


def _past_decimals(page: PageTree, end: int) -> int:
    """Move `end` past cents that have an element of their own, which a round example lacked."""
    last = page.text_runs[end - 1].text[-1]
    for later in range(end + 1, min(end + 2, len(page.text_runs)) + 1):
        if not page.text_runs[end].gap and _DECIMALS.fullmatch(last + page.text(end, later)):
            return later
    return end


def trim(example: ValueSpan, value: str, page: PageTree, extent: ValueSpan) -> TrimmedSpan | None:
    """Align by words, and trim those that correspond to the example's lead and tail."""
    text = extent.uncut(page)
    starts = _edges(example.lead, text)
    ends = [(len(text) - edge, fit) for edge, fit in _edges(example.tail[::-1], text[::-1])]
    options = [
        (lead_fit + tail_fit + shapes.likeness(value, found), (lead_fit + tail_fit) / 2, start, end)
        for (start, lead_fit), (end, tail_fit) in product(starts, ends)
        if (found := text[start:end].strip())
    ]
    if not options:
        return None
    _, fit, start, end = max(options, key=itemgetter(0))
    if shapes.has_words(value) and not shapes.has_words(text[start:end]):
        return None
    if _SEPARATOR.match(text, start) and not _SEPARATOR.match(value):
        return None  # What stood before the separator is gone, as in "· Thai" for "€€ · Thai".
    return TrimmedSpan(extent._replace(lead=text[:start], tail=text[end:]), fit)


def _edges(lead: str, text: str) -> list[tuple[int, float]]:
    """The offsets in `text` at which a lead like the example's may end, each with its fit."""
    if not (lead := lead.rstrip()):
        return [(0, 1.0)]
    tokens = shapes.tokens_of(text[:_MAX_SEARCHED])
    ends = list(accumulate(map(len, tokens)))
    if text.startswith(lead) and (len(lead) in ends or len(lead) > _MAX_SEARCHED):
        return [(len(lead), 1.0)]
    last = shapes.tokens_of(lead[-MIN_PROSE_LENGTH:])[-1]
    edges = [
        (end, _fit(lead, text[:end], same_token=token == last))
        for token, end in zip(tokens, ends, strict=True)
        if shapes.kind_of(token) == shapes.kind_of(last)
    ]
    return [*sorted(edges, key=lambda edge: -edge[1])[:_MAX_EDGES], (0, MatchWeights.no_lead)]


def _fit(lead: str, found: str, *, same_token: bool) -> float:
    """How well `found` matches the example's `lead`, from 0 to 1. Equal last words count most."""
    alike = shapes.likeness(lead, found)
    if not same_token:
        return alike * (MatchWeights.other_word if lead[-1].isalpha() else MatchWeights.other_sign)
    same_ending = len(shapes.shared_end([lead, found]))
    return (
        1
        - MatchWeights.other_ending * max(1 - same_ending / MatchWeights.ending_length, 0)
        - MatchWeights.other_lead * (1 - alike)
    )

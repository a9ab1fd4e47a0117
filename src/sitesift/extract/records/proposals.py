"""Propose which elements are the records, from where the values of the example records occur."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from operator import itemgetter

from sitesift.document.tree import Node, ValueSpan
from sitesift.extract.records.index import TEXT, RecordIndex
from sitesift.extract.records.locations import ListLocation, is_in_plain_view
from sitesift.extract.records.patterns import ListFinder, RecordPattern
from sitesift.extract.records.traits import markup_traits, resemblance, trait_shares, traits_of
from sitesift.extract.records.weights import RecordLearningWeights as Weights
from sitesift.extract.search import fold
from sitesift.extract.shapes import has_digits

Occurrences = dict[str, list[ValueSpan]]  # Where each value of one example occurs.
Runs = tuple[tuple[Node, ...], ...]  # The siblings that make up each example.

_MAX_RUN_LENGTH = 16
_MAX_STARTS = 12
_MAX_RIVALS = 8
_ITEM_TAGS = frozenset({"li", "tr", "dt", "dd", "article", "option"})


def ranked_proposals(
    page: RecordIndex, examples: Sequence[Occurrences], anchors: Iterable[str]
) -> list[tuple[Runs, tuple[int, bool, int]]]:
    """Candidates for the example records, best first: those that hold or follow most of their values."""

    def rank(runs: Runs) -> tuple[int, bool, int]:
        values = ((run, spans) for run, each in zip(runs, examples, strict=True) for spans in each.values())
        placed = sum(
            any(_holds(run, at) or at.start <= run[0].start for at in spans) for run, spans in values
        )
        return placed, is_in_plain_view(runs[0][0]), sum(map(count_held, runs, examples))

    proposals = dict.fromkeys(runs for anchor in anchors for runs in _propose(page, examples, anchor))
    return sorted(((runs, rank(runs)) for runs in proposals), key=itemgetter(1), reverse=True)


def _propose(page: RecordIndex, examples: Sequence[Occurrences], anchor: str) -> Iterator[Runs]:
    """Candidates for the example records, around the values of the field `anchor`. The widest first."""
    first, *others = examples
    for span in sorted(first[anchor], key=_unlikeliness)[:_MAX_STARTS]:
        taken = [span]
        for occurrences in others:
            places = occurrences.get(anchor) or next(iter(occurrences.values()))
            options = (each for each in places if each not in taken)
            taken += sorted(options, key=lambda each: _distance(taken[-1], each))[:1]
        if len(taken) == len(examples):
            yield from _levels(page, examples, taken)


def _holds(run: Sequence[Node], span: ValueSpan) -> bool:
    if span.attribute:
        return any(node in run for node in span.node.lineage())
    return run[0].start <= span.start and span.end <= run[-1].end


def _holds_any(run: Sequence[Node], spans: Iterable[ValueSpan]) -> bool:
    return any(_holds(run, span) for span in spans)


def count_held(run: Sequence[Node], occurrences: Occurrences) -> int:
    """How many of an example's values stand in the run."""
    return sum(_holds_any(run, spans) for spans in occurrences.values())


def pattern_of(page: RecordIndex, runs: Runs) -> RecordPattern:
    heads = [run[0] for run in runs]
    main = Counter(head.tag for head in reversed(heads)).most_common(1)[0][0]
    head = next(head for head in heads if head.tag == main)
    container = head.parent or head
    traits, size = trait_shares(page, heads), max(each.size for each in heads)
    later = [node for run in runs for node in run[1:] if node.tag == main]
    pattern = RecordPattern(
        main, traits, ListLocation.of(page, container), size, max(map(len, runs)), spans=True
    )
    if any(markup_traits(traits_of(page, node)) == markup_traits(traits_of(page, head)) for node in later):
        stride = max(sum(node.tag == main and node.has_text for node in run) for run in runs)
        peers = [node for node in page.contents(container) if node.tag == main and node.has_text]
        if (grid := page.grid(container)) is not None:
            peers = [node for node in peers if not grid.is_header(node)]
        return replace(pattern, stride=stride, offset=peers.index(head) % stride if head in peers else 0)
    followers = {frozenset(traits_of(page, node)): trait_shares(page, [node]) for node in later}
    return replace(pattern, followers=tuple(followers.values())[:_MAX_RUN_LENGTH])


def find_list(
    page: RecordIndex, runs: Runs, occurrences: Occurrences, names: Sequence[str]
) -> tuple[RecordPattern, list[Node]]:
    """The list that these examples belong to; no records if it would leave one of them out."""
    heads, pattern = [run[0] for run in runs], pattern_of(page, runs)
    headings = (trait_shares(page, [node]) for node in _headings_among(page, runs[0], occurrences)[-1:])
    pattern, records = complete_list(page, replace(pattern, followers=(*pattern.followers, *headings)), heads)
    found = [page.contents(record)[0] for record in records]
    if not set(heads) <= set(found):
        return pattern, []
    narrow = _starting_at_examples(page, pattern, found, heads, names)
    return (pattern, records) if narrow == pattern else complete_list(page, narrow, heads)


def _headings_among(page: RecordIndex, run: Sequence[Node], occurrences: Occurrences) -> list[Node]:
    """Earlier siblings that have the head's tag, but hold a value that the record inherits."""
    head = run[0]
    inherited = [span for spans in occurrences.values() if not _holds_any(run, spans) for span in spans]
    return [
        node
        for node in page.siblings(head)
        if node.tag == head.tag != "tr"
        and node.end <= head.start
        and node.size < head.size
        and _holds_any([node], inherited)
        and markup_traits(traits_of(page, node)) != markup_traits(traits_of(page, head))
    ]


def complete_list(
    page: RecordIndex, pattern: RecordPattern, heads: Sequence[Node]
) -> tuple[RecordPattern, list[Node]]:
    """The records of the list that holds `heads`, and the pattern refitted to all of them."""
    container = heads[0].parent or heads[0]
    finder = ListFinder(pattern, page)
    runs = finder.runs(finder.parts(container))
    if not runs:
        return pattern, []
    found = [run[0] for run in runs]
    pattern = replace(
        pattern,
        traits=trait_shares(page, [*heads, *found[:: len(found) // 60 + 1]]),
        size=max(head.size for head in found),
        length=max(map(len, runs)),
    )
    finder = ListFinder(pattern, page)
    parts = finder.parts(container)
    mine = {ListLocation.of(page, node) for node in parts}
    places = dict.fromkeys(ListLocation.of(page, node) for node, _ in finder.ranked(thorough=True))
    rivals = tuple(place for place in places if place not in mine)[:_MAX_RIVALS]
    return replace(pattern, alone=len(parts) == 1, rivals=rivals), finder.records(container)


def _starting_at_examples(
    page: RecordIndex, pattern: RecordPattern, found: list[Node], heads: Sequence[Node], names: Sequence[str]
) -> RecordPattern:
    """The examples are the first records wanted, so leave out an earlier section or a header line."""
    first = min(map(found.index, heads))
    if first == 0:
        return pattern
    if len({head.parent for head in heads}) == 1 and found[first - 1].parent is not heads[0].parent:
        section = page.heading_before(heads[0].parent or heads[0])
        if section != page.heading_before(found[0].parent or found[0]) and len(heads) > 1:
            return replace(pattern, section=section)
    if first == 1 and is_caption_line(page, found, names):
        return replace(pattern, captions=(fold(page.text(found[0])),))
    return pattern


def is_caption_line(page: RecordIndex, heads: Sequence[Node], names: Sequence[str] = ()) -> bool:
    """Whether the first record is a header: it has the fields' names, or words where all have numbers."""
    first, *others = (page.text(head) for head in heads[:12])
    if has_digits(first) or not others:
        return False
    cells = {fold(each.text).rstrip(":") for each in page.tree.text_runs_of(heads[0])}
    if cells & {fold(name) for name in names}:
        return True
    linked = any(node.tag == "a" for node in page.descendants(heads[0]))
    return len(cells) > 1 and not linked and all(has_digits(text) for text in others)


def _unlikeliness(span: ValueSpan) -> tuple[bool, ...]:
    node = span.node
    return node.is_data, not is_in_plain_view(node), bool(span.attribute), bool(span.lead or span.tail)


def _distance(before: ValueSpan, span: ValueSpan) -> tuple[float, ...]:
    """A sort key for where the next example stands: most likely soon after, and in the same markup."""
    far = abs(span.start - before.start) * (1 if span.start >= before.start else 4)
    same_tree = span.node.path == before.node.path and span.attribute == before.attribute
    return span.node.is_data != before.node.is_data, not same_tree, bool(span.lead or span.tail), far


def _levels(page: RecordIndex, examples: Sequence[Occurrences], spans: Sequence[ValueSpan]) -> Iterator[Runs]:
    """Candidate records at each depth where the spans have different ancestors."""
    chains = [_chain(page, span) for span in spans]
    shared = Counter(node for chain in chains for node in chain)
    levels = zip(*([node for node in chain if shared[node] == 1] for chain in chains), strict=False)
    inside = [heads for heads in levels if heads[0].tag not in ("html", "body", "head", "")]
    if len(examples) > 1:
        chosen = inside[:1] + [heads for heads in inside[1:] if _may_repeat(page, heads[0])]
    else:  # Where nothing repeats, a lone record is the smallest element that holds all its values.
        elements = (heads for heads in inside if heads[0].tag != TEXT)
        whole = [heads for heads in elements if count_held(heads, examples[0]) == len(examples[0])]
        chosen = [heads for heads in inside if _may_repeat(page, heads[0])] or whole[-1:]
    for heads in chosen:
        runs = tuple(_run(page, head, each, heads) for head, each in zip(heads, examples, strict=True))
        yield _extended(page, runs)


def _chain(page: RecordIndex, span: ValueSpan) -> list[Node]:
    """The nodes around a span, from the outermost to its own text."""
    chain = list(span.node.lineage())[::-1]
    if not span.attribute:
        chain += [node for node in page.contents(span.node) if node.start <= span.start < node.end][:1]
    return chain


def _may_repeat(page: RecordIndex, head: Node) -> bool:
    """Whether the node is one of a series, rather than one of the parts of a record."""
    if head.parent is None or _is_captioned(page, head):
        return False
    if head.tag == TEXT:
        return sum(node.tag == "br" for node in head.parent.children) > 3
    if head.tag in _ITEM_TAGS:
        return True
    if head.tag in ("td", "th") and (head.size < 3 or ListLocation.of(page, head).headers):
        return False
    peers = [node for node in page.tree.at(head.path) if node.classes[:1] == head.classes[:1]]
    if len({node.parent for node in peers}) == len(peers):  # Spares reading a cell of every row.
        return False
    traits = trait_shares(page, [head])
    cousins = Counter(
        node.parent
        for node in peers
        if resemblance(traits, traits_of(page, node)) >= Weights.min_peer_resemblance
    )
    counts = set(cousins.values())
    return max(counts) > 1 and (len(cousins) == 1 or len(counts) > 1 or head.size > 1)


def _is_captioned(page: RecordIndex, head: Node) -> bool:
    """Whether its caption recurs on the page. If so, it is one field of a record, not a whole record."""
    siblings = head.siblings
    at = siblings.index(head) if head in siblings else 0
    label = page.label(head, siblings[at - 1] if at else None)
    return bool(label) and sum(each.text.rstrip(":： ") == label for each in page.tree.text_runs) > 2


def _run(page: RecordIndex, head: Node, occurrences: Occurrences, heads: Sequence[Node]) -> tuple[Node, ...]:
    """The head, and as many of its siblings as hold values that it lacks."""
    siblings = page.siblings(head)
    after = siblings[siblings.index(head) + 1 :][:_MAX_RUN_LENGTH] if head in siblings else []
    after = after[: next((index for index, node in enumerate(after) if node in heads), None)]
    inherited = page.contents(head) if head.tag == "tr" else []
    length = 0
    for spans in occurrences.values():
        if not any(_holds_any([node], spans) for node in (head, *inherited)):
            holders = (n for n in range(1, len(after) + 1) if _holds_any([head, *after[:n]], spans))
            length = max(length, next(holders, 0))
    return (head, *after[:length])


def _extended(page: RecordIndex, runs: Runs) -> Runs:
    """If records span several siblings, extend the first example up to the start of the second."""
    if len(runs) < 2 or max(map(len, runs)) == 1 or runs[0][0].parent is not runs[1][0].parent:
        return runs
    siblings = page.siblings(runs[0][0])
    if runs[0][0] not in siblings or runs[1][0] not in siblings:
        return runs
    between = siblings[siblings.index(runs[0][0]) : siblings.index(runs[1][0])]
    return (tuple(between), *runs[1:]) if len(runs[0]) < len(between) < 2 * max(map(len, runs)) else runs

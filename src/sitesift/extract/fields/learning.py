"""Learn fields from example values: mark where they stand, and try the marks on the other pages."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence, Set
from dataclasses import replace
from functools import cached_property
from itertools import islice
from typing import Self, TypeAlias

from sitesift.document.parsed import ParsedPage
from sitesift.document.text import shorten, squeeze
from sitesift.document.tree import Node, ValueSpan, overlaps
from sitesift.errors import InputError
from sitesift.extract.examples import listed
from sitesift.extract.extractor import check_field_name
from sitesift.extract.fields.lists import DelimitedList, share_a_node
from sitesift.extract.fields.marks import FieldMark, FieldMatch, MarkedField, TrialCounts
from sitesift.extract.fields.page_index import PageIndex
from sitesift.extract.fields.priors import prior
from sitesift.extract.fields.storage import MAX_STORED_TEXT
from sitesift.extract.fields.voting import ranked
from sitesift.extract.fields.wrapper import FieldWrapper
from sitesift.extract.search import ValueFinder, fold
from sitesift.extract.weights import MatchWeights
from sitesift.model.changes import Record

# The values of each field that is known for a page: none where the page lacks it.
KnownValues: TypeAlias = dict[str, tuple[str, ...]]

# Beyond this many example pages, one is kept only for the fields that the others get wrong on it.
_PAGES_ALWAYS_KEPT = 3
# Marks are tried out on this many pages. More cost time and teach little.
_MAX_TRIALS = 12

_MAX_OCCURRENCES = 8
_MAX_SEEDS = 4


class LabelledPage:
    """A page to learn from, with the values that are known for it."""

    def __init__(self, page: PageIndex, known: KnownValues, address: str = "") -> None:
        self.page = page
        self.known = known
        self.pointed: Node | None = None  # If set, occurrences elsewhere count only if it holds none.
        self._address = address
        self._marks: dict[str, list[FieldMark]] = {}

    @classmethod
    def of(cls, source: ParsedPage, example: Record | None, script_paths: Set[str]) -> Self:
        known = {name: tuple(filter(fold, listed(value))) for name, value in (example or {}).items()}
        return cls(PageIndex(source.tree_with_scripts(script_paths)), known, source.page.address)

    def marks(self, name: str) -> list[FieldMark]:
        """A mark for each likely occurrence of the field's value."""
        if name not in self._marks:
            values = self.known.get(name)
            found = _occurrences(name, values, self.page, self._find) if values else []
            self._marks[name] = [FieldMark(self.page, spans) for spans in found]
        return self._marks[name]

    def agrees(self, name: str, match: FieldMatch | None) -> bool:
        found, wanted = set(map(fold, match.values if match else ())), set(map(fold, self.known[name]))
        return 2 * len(found & wanted) >= MatchWeights.nearly_all * (len(found) + len(wanted))

    def error_for(self, name: str) -> InputError:
        """Why the field has no marks."""
        for value in self.known[name]:
            if not self._finder.find(value):
                return self._finder.not_found(name, value, self._address)
        return InputError(
            f"{name}: these values do not stand together on the page: give the items of one list"
        )

    def without_earlier_marks(self, field: MarkedField) -> MarkedField:
        """The field without its marks from an earlier teaching of this page, which is stored only once."""
        marks = []
        for mark in field.marks:
            if not self._is_same_page(mark.sample):
                marks.append(mark)
            elif field.name not in self.known:
                nodes = dict(zip(mark.sample.tree.nodes, self.page.tree.nodes, strict=True))
                spans = tuple(span._replace(node=nodes[span.node]) for span in mark.spans)
                moved = replace(mark, sample=self.page, spans=spans)
                marks.append(moved if moved.values == mark.values else mark)
        return replace(field, marks=tuple(marks))

    def accepting(self, field: MarkedField) -> MarkedField:
        """The field, no longer rejecting a text that this page gives as its value."""
        right = set(map(fold, self.known.get(field.name, ())))
        return replace(
            field, wrong_texts=tuple(each for each in field.wrong_texts if fold(each) not in right)
        )

    def _find(self, value: str) -> list[ValueSpan]:
        spans, pointed = self._finder.find(value), self.pointed
        return [span for span in spans if pointed and overlaps(span, pointed)] or spans

    def _is_same_page(self, stored: PageIndex) -> bool:
        pages = stored.tree, self.page.tree
        if len(stored.text_runs) != len(self.page.text_runs):
            return False
        old_nodes, new_nodes = ([(node.path, node.start, node.end) for node in page.nodes] for page in pages)
        texts = zip(stored.text_runs, self.page.text_runs, strict=True)
        same_texts = all(a.text in (b.text, shorten(b.text, MAX_STORED_TEXT)) for a, b in texts)
        return same_texts and old_nodes == new_nodes

    @cached_property
    def _finder(self) -> ValueFinder:
        return ValueFinder(self.page.tree)


def _stored_pages(fields: Iterable[MarkedField]) -> list[LabelledPage]:
    """The pages that the fields were learned from."""
    known: dict[PageIndex, KnownValues] = {}
    for field in fields:
        for mark in field.marks:
            known.setdefault(mark.sample, {}).setdefault(field.name, () if mark.decoy else mark.values)
    return [LabelledPage(sample, values) for sample, values in known.items()]


def learn_fields(
    pages: Sequence[ParsedPage],
    examples: Sequence[Record | None],
    base: FieldWrapper | None = None,
    script_paths: Set[str] = frozenset(),
) -> FieldWrapper:
    """Mark each value on its page, and try the marks on the other pages. `base` is a wrapper to add to.

    The data of the pages' scripts counts at `script_paths`, and where `base` reads it.
    """
    paths = {*script_paths, *(base.script_paths if base else ())}
    given = list(zip(pages, examples, strict=True))
    taught = [LabelledPage.of(page, example, paths) for page, example in given if example]
    others = [page for page, example in given if not example][:_MAX_TRIALS]
    fields = _declared(base.by_name.values() if base else (), filter(None, examples))
    return FieldWrapper(marked_on(fields, taught, [LabelledPage.of(page, None, paths) for page in others]))


def marked_on(
    fields: list[MarkedField], taught: Sequence[LabelledPage], others: Sequence[LabelledPage]
) -> list[MarkedField]:
    """The fields, with marks for the known values of the `taught` pages, tried on those and the `others`."""
    labelled_pages = [*taught, *others]
    for labelled in taught:
        fields = [labelled.accepting(labelled.without_earlier_marks(field)) for field in fields]
    earlier = [each for each in _stored_pages(fields) if all(each.page is not new.page for new in taught)]
    fields = _with_marks(fields, taught)
    for labelled in labelled_pages[:_MAX_TRIALS]:
        fields = _with_trials(fields, labelled, {each.page for each in (*earlier, *labelled_pages)})
    for labelled in earlier[:_MAX_TRIALS]:
        fields = _with_trials(fields, labelled, {each.page for each in taught})
    fields = [replace(field, marks=tuple(voter.mark for voter in ranked(field))) for field in fields]
    for labelled in taught:
        fields = _corrected(fields, labelled, {each.page for each in earlier})
    return fields


def _declared(known: Iterable[MarkedField], examples: Iterable[Record]) -> list[MarkedField]:
    fields = {field.name: field for field in known}
    for example in examples:
        for name, value in example.items():
            check_field_name(name)
            field = fields.get(name, MarkedField(name, ()))
            fields[name] = replace(field, many=field.many or isinstance(value, list))
    return list(fields.values())


def _with_marks(fields: list[MarkedField], labelled_pages: Sequence[LabelledPage]) -> list[MarkedField]:
    """The fields, with marks on the example pages. A value that is not found must be found on another."""
    for number, labelled in enumerate(labelled_pages):
        wanted = labelled.known if number < _PAGES_ALWAYS_KEPT else _mistakes(fields, labelled)
        added = {name: labelled.marks(name) for name in wanted}
        fields = [replace(field, marks=(*field.marks, *added.get(field.name, ()))) for field in fields]
    for field in fields:
        sources = [labelled for labelled in labelled_pages if labelled.known.get(field.name)]
        if sources and not any(labelled.marks(field.name) for labelled in sources):
            raise sources[0].error_for(field.name)
        if all(mark.decoy for mark in field.marks):
            raise InputError(
                f"{field.name}: no page has a value for it: give one as a page shows it, or leave it out"
            )
    return fields


def _mistakes(fields: list[MarkedField], labelled: LabelledPage) -> dict[str, FieldMatch | None]:
    """What the fields read on a labelled page, where that differs from its known values."""
    wrapper = FieldWrapper(field for field in fields if field.name in labelled.known)
    matches = wrapper.matches(labelled.page)
    return {name: match for name, match in matches.items() if not labelled.agrees(name, match)}


def _with_trials(
    fields: list[MarkedField], labelled: LabelledPage, samples: Collection[PageIndex]
) -> list[MarkedField]:
    """The fields, with the results of trying their marks from `samples` on a labelled page."""
    alignments = FieldWrapper(fields).alignments(labelled.page)
    tried = []
    for field in fields:
        marks = (mark for mark in field.marks if mark.sample in samples and mark.sample is not labelled.page)
        matches = {mark: mark.read(alignments[mark.sample]) for mark in marks if not mark.decoy}
        results = _trial_results(field.name, matches, labelled)
        marks = (
            replace(mark, trials=mark.trials.plus(results[mark])) if mark in results else mark
            for mark in field.marks
        )
        tried.append(replace(field, marks=tuple(marks)))
    return tried


def _trial_results(
    name: str, matches: dict[FieldMark, FieldMatch | None], labelled: LabelledPage
) -> dict[FieldMark, TrialCounts]:
    changed = {mark for mark, match in matches.items() if match and match.values != mark.values}

    def trials(mark: FieldMark, match: FieldMatch | None) -> TrialCounts:
        if name not in labelled.known:
            return TrialCounts(doubtful=int(match is None or (bool(changed) and mark not in changed)))
        if labelled.agrees(name, match):
            return TrialCounts(right=1)
        return TrialCounts(wrong=1) if match and labelled.known[name] else TrialCounts(doubtful=1)

    return {mark: trials(mark, match) for mark, match in matches.items()}


def _corrected(
    fields: list[MarkedField], labelled: LabelledPage, earlier: Collection[PageIndex]
) -> list[MarkedField]:
    """Add decoys or drop older marks, so that the fields read a labelled page correctly."""
    tested = [field for field in fields if earlier or not labelled.known.get(field.name)]
    mistakes = _mistakes(tested, labelled)

    def corrected(field: MarkedField, match: FieldMatch | None) -> MarkedField:
        if match and not labelled.known[field.name]:
            return replace(field, marks=(*field.marks, FieldMark(labelled.page, match.spans[:1], decoy=True)))
        # Earlier pages contradict this one, which is newer and so wins.
        return replace(field, marks=tuple(mark for mark in field.marks if mark.sample not in earlier))

    return [corrected(field, mistakes[field.name]) if field.name in mistakes else field for field in fields]


def _occurrences(
    field: str, values: Sequence[str], sample: PageIndex, find: Callable[[str], list[ValueSpan]]
) -> list[tuple[ValueSpan, ...]]:
    """Where the values stand, the most promising first. A list counts as found if half of its values are."""
    each = list(map(find, values))
    found = [(span,) for span in each[0]] if len(values) == 1 else _lists(sample, each)
    # What a page shows wins over its scripts. But the text of a page that is a script is only code.
    found = [
        spans for spans in found if spans[0].node.is_script_data != bool(sample.tree.at("/html"))
    ] or found
    # Attributes such as `data-city` repeat what a page shows, for its scripts, and in many unrelated places.
    found = [spans for spans in found if spans[0].attribute in ("", "content")] or found
    # A hidden copy of a value that the page also shows may go stale.
    shown = [spans for spans in found if all(sample.tree.is_shown(span.start, span.end) for span in spans)]
    found = shown if any(not spans[0].node.is_data for spans in shown) else found
    priors = {spans: prior(field, sample, spans) for spans in found}
    # Prefer the occurrences that are spelled as the example is, unless another is far likelier.
    spelled = set(map(squeeze, values))
    misspelled = {
        span for spans in found for span in spans if squeeze(span.value(sample.tree)) not in spelled
    }
    misspellings = {spans: len(misspelled.intersection(spans)) for spans in found}
    fewest = min(misspellings.values(), default=0)
    bar = MatchWeights.misspelled_odds * max(
        (priors[spans] for spans in found if misspellings[spans] == fewest), default=0
    )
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
    if most < len(each) <= MatchWeights.max_unlike_values and (apart := _scattered(sample, each)):
        return [apart]
    if most * 2 < len(each):
        return []
    return [chosen for chosen in lists if len(chosen) == most]


def _scattered(sample: PageIndex, each: list[list[ValueSpan]]) -> tuple[ValueSpan, ...]:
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

    def distance(span: ValueSpan) -> tuple[bool, bool, int]:
        last = chosen[-1]
        has_more_context = (
            len(span.lead + span.tail) > len(seed.lead + seed.tail) + MatchWeights.context_slack
        )
        amid_words = span.node is not last.node and has_more_context
        return amid_words, _place(span) <= _place(last), abs(span.start - last.start)

    for spans in list(filter(None, options))[1:]:
        chosen.append(min(spans, key=distance))
    return tuple(sorted(dict.fromkeys(chosen), key=_place))


def _is_a_list(sample: PageIndex, spans: tuple[ValueSpan, ...]) -> bool:
    """Whether the spans form a list, rather than being mentions in prose."""
    if share_a_node(spans):
        return DelimitedList.of(sample.tree, spans) is not None
    return sum(len(span.lead + span.tail) > MatchWeights.amid_prose for span in spans) * 2 <= len(spans)


def _completed(chosen: tuple[ValueSpan, ...], each: list[list[ValueSpan]]) -> tuple[ValueSpan, ...]:
    """Add the values that stand near the others in other markup, as those of a nested group do."""
    first, last = chosen[0], chosen[-1]
    reach = last.end - first.start + MatchWeights.list_reach

    def fits(span: ValueSpan) -> bool:
        is_alike = span.attribute == first.attribute and span.node.is_data == first.node.is_data
        is_near = first.start - reach < span.start < last.end + reach
        return is_alike and is_near and not (span.lead or span.tail)

    missing = (spans for spans in each if set(chosen).isdisjoint(spans))
    added = (span for spans in missing for span in islice(filter(fits, spans), 1))
    return tuple(sorted((*chosen, *added), key=_place))

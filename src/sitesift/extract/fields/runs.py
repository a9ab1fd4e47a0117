"""Many values in one node, parted by commas, line breaks or the like."""

import re
from collections.abc import Sequence
from itertools import pairwise

from sitesift.document.tree import BREAK, SPACE, PageTree, ValueSpan, common_ancestor
from sitesift.extract.fields.contexts import Context
from sitesift.extract.fields.cutting import cut_out
from sitesift.extract.shapes import has_words

_LONGEST_SEPARATOR = 6  # Such as ", and".


class Run:
    def __init__(self, sample: PageTree, spans: Sequence[ValueSpan]) -> None:
        first, last = spans[0], spans[-1]
        self._sample = sample
        self._whole = ValueSpan(
            common_ancestor(first.node, last.node),
            first.start,
            last.end,
            first.lead,
            last.tail,
            first.attribute,
        )
        separators = {_separator(sample, *pair) for pair in pairwise(spans)}
        self._parting = re.compile("|".join(map(_pattern, sorted(separators, key=len, reverse=True))))

    def collect(self, start: Context, *, shown_only: bool) -> tuple[tuple[str, ...], tuple[ValueSpan, ...]]:
        """The values, and the one span that holds them all."""
        if not (cut := cut_out(self._sample, self._whole, start, open_ended=True)):
            return (), ()
        page, span = start.page.tree, cut.span
        if shown_only and not page.shows(span.start, span.end):
            page, span = page.without_hidden, span.shown(page)
        with_breaks = "".join(each.gap + each.text for each in page.segments[span.start : span.end]).lstrip()
        text = with_breaks or span.uncut(page)
        parts = self._parting.split(text[len(span.lead) : len(text) - len(span.tail)])
        return tuple(" ".join(part.split()) for part in parts if has_words(part)), (cut.span,)


def share_a_node(spans: Sequence[ValueSpan]) -> bool:
    return len({span.node for span in spans}) < len(spans)


def can_be_parted(sample: PageTree, spans: Sequence[ValueSpan]) -> bool:
    """Not so where values are merely mentioned in prose, or where nothing tells one from the next."""
    separators = {_separator(sample, *pair) for pair in pairwise(spans)}
    if SPACE in separators and any(SPACE in span.value(sample) for span in spans):
        return False
    return all(0 < len(each) <= _LONGEST_SEPARATOR for each in separators)


def _separator(tree: PageTree, first: ValueSpan, second: ValueSpan) -> str:
    if first.attribute or first.end > second.start:
        text = second.uncut(tree) if first.attribute else tree.segments[second.start].text
        between = text[len(text) - len(first.tail) : len(second.lead) + 1].removesuffix(second.value(tree)[0])
        return between.strip() or between
    between = f"{first.tail} {tree.text(first.end, second.start)} {second.lead}".strip()
    return between or tree.segments[second.start].gap


def _pattern(separator: str) -> str:
    if separator == BREAK:
        return BREAK
    if separator == SPACE:
        return r"\s"
    if separator == ",":
        return r"(?<!\d),|,(?!\d)"  # Not the comma in 1,5.
    spaced = r"\s" if has_words(separator) or separator == "-" else ""
    return f"{spaced if separator[0] != ',' else ''}{re.escape(separator)}{spaced}"

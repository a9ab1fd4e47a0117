"""Two pages of one template, aligned: first by their texts, then by their markup where the texts differ."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Hashable, Set
from operator import attrgetter

from propcache import cached_property

from sitesift.align import Gap, Run, align, matches
from sitesift.document.tree import Node
from sitesift.extract.fields.page_index import Context, PageIndex
from sitesift.extract.weights import MatchWeights

_MAX_RECORDS = 20
_TOKENS = 4  # Of each text run, as `PageIndex.markup` gives them.


class PageAlignment:
    """An example page, `sample`, aligned with another. Its text runs `values` never count as template."""

    def __init__(self, sample: PageIndex, page: PageIndex, values: Set[int] = frozenset()) -> None:
        self.sample = sample
        self.page = page
        self.values = values
        self.readings: dict[Hashable, object] = {}  # What each mark has read, since voting may ask twice.
        self._by_name: dict[Node, bool] = {}
        self._counterparts: dict[int, int | None] = {}
        self._in_gaps: dict[int, dict[int, int]] = {}

    def kept(self) -> set[int]:
        """The template: the text runs of the sample that the page has too."""
        return {old for old, _ in matches(self._runs)}

    def is_kept(self, index: int) -> bool:
        """Whether this text run of the page is of the template."""
        run = self._runs[bisect_right(self._runs, index, key=attrgetter("new")) - 1]
        return index < run.new + run.length

    def counterpart(self, index: int) -> int | None:
        """The text run of the page that stands where this one of the sample does."""
        if index not in self._counterparts:
            self._counterparts[index] = self._counterpart(index)
        return self._counterparts[index]

    def _counterpart(self, index: int) -> int | None:
        if index >= len(self.sample.text_runs):
            return None
        if (gap := self.gap_around(index)) is None:
            run = self._runs[bisect_right(self._runs, index, key=attrgetter("old")) - 1]
            return run.new + index - run.old
        if gap.old.start not in self._in_gaps:
            self._in_gaps[gap.old.start] = self._align_markup(gap)
        return self._in_gaps[gap.old.start].get(index)

    def gap_around(self, index: int) -> Gap | None:
        """The unmatched stretch around a text run of the sample; None if the text run is of the template."""
        at = bisect_right(self._runs, index, hi=len(self._runs) - 1, key=attrgetter("old"))
        before, after = self._runs[at - 1], self._runs[at]
        old = range(before.old + before.length, after.old)
        return Gap(old, range(before.new + before.length, after.new)) if index in old else None

    def matches_by_name(self, old: Context) -> bool:
        """Whether the page has records of the same names, as the next version of a price list does."""
        if not (old.record_name and old.record):
            return False
        if old.record not in self._by_name:
            rows = (node for node in old.record.siblings[:_MAX_RECORDS] if node.tag == old.record.tag)
            names = [self.sample.name_of(row) for row in rows if row.children and row.children[0].tag != "th"]
            shared = sum(name in self.page.by_text for name in names)
            self._by_name[old.record] = old.record_name in self.page.by_text or (
                len(names) > 1 and shared >= len(names) * MatchWeights.min_shared_records
            )
        return self._by_name[old.record]

    def landmark(self, page: PageIndex, index: int, step: int) -> tuple[str, int] | None:
        """The nearest text before or after a text run that both pages have, and how far away it is."""
        other = self.page if page is self.sample else self.sample
        for distance, near in enumerate(page.word_text_runs(index, step, MatchWeights.landmark_reach)):
            text = page.text_runs[near].text
            if text in other.text_set and text not in self._value_texts:
                return text, distance
        return None

    @cached_property
    def _value_texts(self) -> set[str]:
        return {self.sample.text_runs[index].text for index in self.values}

    @cached_property
    def _runs(self) -> list[Run]:
        """The runs of equal texts, with an empty one at each end so that every gap lies between two."""
        old: list[Hashable] = list(self.sample.texts)
        for index in self.values:
            old[index] = index
        new = self.page.texts
        return [Run(0, 0, 0), *align(old, new), Run(len(old), len(new), 0)]

    def _align_markup(self, gap: Gap) -> dict[int, int]:
        if not gap.new:
            return {}
        old = [token for index in gap.old for token in self.sample.markup(index)]
        new = [token for index in gap.new for token in self.page.markup(index)]
        agreed = Counter((one // _TOKENS, other // _TOKENS) for one, other in matches(align(old, new)))
        return {gap.old[old]: gap.new[new] for (old, new), _ in reversed(agreed.most_common())}
